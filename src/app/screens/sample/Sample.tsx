import { useEffect, useEffectEvent, useState } from 'react';
import type { Figure } from '../../../api/figures';
import {
  bandPowerFigure,
  chi2Table,
  describeStatus,
  describeTension,
  parameterCell,
  significant,
  stampsFor,
  traceFigure,
} from '../../../api/figures';
import type { LiveFrame } from '../../../api/parameters';
import { keyOf } from '../../../api/parameters';
import { posteriorOf } from '../../../api/workspace';
import { FigureOf } from '../../components/FigureView';
import { EmptyScreen, Screen } from '../../components/Screen';
import { Fault, JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { arrivals } from '../../workspace/intake';
import { useAnswer } from '../../workspace/queries';
import { go, useWorkspace } from '../../workspace/store';
import { startSampling, stopSampling, useSampler } from './run';
import { SampleSettings } from './SampleSettings';

const TABS = { bands: 'Band powers', posterior: 'Posterior', traces: 'Traces', best: 'Best fit' };

function posteriorFigure({ densities }: LiveFrame, stamps: string[]): Figure {
  const keys = densities.axes.map(({ parameter }) => keyOf(parameter));
  return {
    kind: 'posteriors',
    layout: 'triangle',
    titles: true,
    keys,
    layers: [{ name: 'Posterior', colour: 0, filled: true, dash: 'solid', densities }],
    stamps,
  };
}

export default function Sample() {
  const workspace = useWorkspace();
  const request = posteriorOf(workspace);
  const { controller, progress, frame, error, result } = useSampler();
  const [chosenTab, setTab] = useState<keyof typeof TABS>();
  const any = request.data.length > 0;
  const best = useAnswer(any && { kind: 'bestFit', ...request });
  const tensions = useAnswer(any && { kind: 'tensions', data: request.data });
  const report = best.error ? undefined : best.value;
  const ready = Boolean(report) && !best.pending;

  const startIfNew = useEffectEvent(() => {
    if (arrivals.unsampled) void startSampling(request);
    arrivals.unsampled = false;
  });
  useEffect(() => {
    if (ready) startIfNew();
  }, [ready, report]);
  if (!workspace.items.some(({ source }) => source.kind !== 'chain')) {
    return (
      <EmptyScreen title="Sample">
        Drop band powers, BAO distances or saved normal fits here to sample their posterior.
      </EmptyScreen>
    );
  }

  const tab = chosenTab ?? (frame ? 'posterior' : report?.bands.length === 0 ? 'best' : 'bands');
  const stamps = stampsFor(report?.notices ?? []);
  const status = frame?.status;
  const start = () => {
    setTab(tab === 'traces' ? tab : undefined);
    void startSampling(request);
  };
  const controls = (
    <div className="run-controls">
      <button
        type="button"
        className="primary"
        disabled={!ready && !controller}
        onClick={controller ? stopSampling : start}
      >
        {controller ? 'Stop' : frame ? 'Continue' : 'Sample'}
      </button>
      {controller ? (
        <progress aria-label={progress?.stage ?? 'Sampling'} value={progress?.fraction} />
      ) : (
        result &&
        workspace.items.some(({ id }) => id === result) && (
          <>
            <button type="button" onClick={() => go('explore', result)}>
              Explore it
            </button>
            <button type="button" onClick={() => go('fit', result)}>
              Fit it
            </button>
          </>
        )
      )}
    </div>
  );
  const verdict = frame?.verdict;
  const stopped = status && !status.reached ? 'Stopped before its goal. ' : '';
  const settled = controller ? `${progress?.stage ?? 'Starting'}…` : `${stopped}${verdict?.headline}:`;
  return (
    <Screen
      title="Sample"
      tabs={TABS}
      tab={tab}
      onTab={setTab}
      status={
        <>
          {(controller ?? status) && (
            <Verdict grade={controller || !verdict ? 'marginal' : verdict.grade}>
              {settled} {status && verdict && describeStatus(status, verdict)}
            </Verdict>
          )}
          {tensions.value?.map((tension) => (
            <Verdict
              key={tension.names.join()}
              grade={tension.sigma > 3 ? 'bad' : tension.sigma > 2 ? 'marginal' : 'good'}
            >
              {describeTension(tension)}
            </Verdict>
          ))}
          {error && <Fault retry={false}>{error}</Fault>}
          <JobStatus jobs={[best]} />
        </>
      }
      settings={
        <>
          {controls}
          <SampleSettings report={best.value} status={status} />
        </>
      }
    >
      {!any && <p className="prose hint">Tick the data to use.</p>}
      {tab === 'bands' &&
        report &&
        (report.bands.length ? (
          <FigureOf
            name="band_powers"
            value={report}
            build={({ bands, spectra }) => bandPowerFigure(bands, spectra, stamps)}
          />
        ) : (
          <p className="prose hint">These data have no band powers.</p>
        ))}
      {(tab === 'posterior' || tab === 'traces') && !frame && any && (
        <p className="prose hint">
          {controller ? 'The chains are tuning their steps.' : 'Press Sample to run the chains.'}
        </p>
      )}
      {tab === 'posterior' && (
        <FigureOf name="posterior" value={frame} build={(result) => posteriorFigure(result, stamps)} />
      )}
      {tab === 'traces' && <FigureOf name="traces" value={frame} build={({ traces }) => traceFigure(traces, stamps)} />}
      {tab === 'best' && report && (
        <>
          {report.chi2.some(({ points }) => points) && (
            <TableView caption="χ² at the best fit" table={chi2Table(report.chi2)} />
          )}
          <TableView
            caption="Best fit"
            table={{
              header: ['Parameter', 'Value'],
              rows: report.parameters.map((parameter) => [parameterCell(parameter), significant(parameter.value, 6)]),
            }}
          />
        </>
      )}
    </Screen>
  );
}
