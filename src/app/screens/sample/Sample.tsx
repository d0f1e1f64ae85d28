import { useEffect } from 'react';
import type { Figure } from '../../../api/figures';
import {
  bandPowerFigure,
  chi2Table,
  describeTension,
  parameterCell,
  significant,
  stampsFor,
  traceFigure,
} from '../../../api/figures';
import { warningsIn } from '../../../api/notices';
import type { LiveFrame } from '../../../api/parameters';
import { keyOf } from '../../../api/parameters';
import { posteriorOf } from '../../../api/workspace';
import { FigureOf } from '../../components/FigureView';
import { Result } from '../../components/Result';
import { EmptyScreen, Screen } from '../../components/Screen';
import { Doubts, Fault, JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer } from '../../workspace/queries';
import { startSampling } from '../../workspace/sampling';
import { useTab, useWorkspace } from '../../workspace/store';
import { RunControls, RunVerdict, useRun } from './Run';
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
  const { data, model, recipe, priors, shared } = posteriorOf(workspace);
  const run = useRun();
  const { active, frame, failure, isWanted } = run;
  const chosenTab = useTab('sample', TABS);
  const any = data.length > 0;
  const best = useAnswer(any && { kind: 'bestFit', data, model, recipe, priors, shared });
  const tensions = useAnswer(any && { kind: 'tensions', data });
  const report = best.error ? undefined : best.value;
  const ready = Boolean(report) && !best.pending;

  useEffect(() => {
    if (ready && isWanted) void startSampling();
  }, [ready, isWanted]);
  if (!workspace.items.some(({ source }) => source.kind !== 'chain')) {
    return (
      <EmptyScreen title="Sample">
        Drop band powers, BAO distances or saved normal fits here to sample their posterior.
      </EmptyScreen>
    );
  }

  const tab = chosenTab ?? (frame || run.kept ? 'posterior' : report?.bands.length === 0 ? 'best' : 'bands');
  const isOfRun = tab === 'posterior' || tab === 'traces';
  const notices = [...(report?.notices ?? []), ...(frame?.notices ?? [])];
  const stamps = stampsFor((isOfRun ? frame : report)?.notices ?? []);
  return (
    <Screen
      screen="sample"
      title="Sample"
      tabs={TABS}
      tab={tab}
      status={
        <>
          <RunVerdict run={run} />
          <Result old={best.old}>
            <Doubts notices={notices} />
          </Result>
          <Result old={tensions.old}>
            {tensions.value?.map((tension) => (
              <Verdict
                key={tension.names.join()}
                grade={tension.sigma > 3 || tension.failed.length ? 'bad' : tension.sigma > 2 ? 'marginal' : 'good'}
              >
                {describeTension(tension)}
              </Verdict>
            ))}
          </Result>
          {failure && <Fault retry={false}>{failure}</Fault>}
          <JobStatus jobs={[best, run.job]} />
        </>
      }
      settings={
        <>
          <RunControls run={run} ready={ready} />
          <SampleSettings report={best.value} old={best.old} status={frame?.status} />
        </>
      }
    >
      <Result old={isOfRun ? run.job.old : best.old} notes={warningsIn(report?.notices ?? [])}>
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
        {isOfRun && !frame && !run.kept && any && (
          <p className="prose hint">
            {active ? 'The chains are tuning their steps.' : 'Press Sample to run the chains.'}
          </p>
        )}
        {tab === 'posterior' && (
          <FigureOf name="posterior" value={frame} build={(result) => posteriorFigure(result, stamps)} />
        )}
        {tab === 'traces' && (
          <FigureOf name="traces" value={frame} build={({ traces }) => traceFigure(traces, stamps)} />
        )}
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
      </Result>
    </Screen>
  );
}
