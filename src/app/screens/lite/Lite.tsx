import { useMemo, useState } from 'react';
import { fileName } from '../../../api/choices';
import {
  bandTable,
  correlationFigure,
  errorRatioFigure,
  foregroundFigure,
  liteFigure,
  nuisanceTable,
  shiftFigure,
  shiftsFrom,
  typesIn,
} from '../../../api/figures';
import { doubtsAmong, warningsIn } from '../../../api/notices';
import type { LiteReport } from '../../../api/parameters';
import type { Item } from '../../../api/workspace';
import { liteOf } from '../../../api/workspace';
import { FigureOf } from '../../components/FigureView';
import { Select } from '../../components/fields';
import { Result } from '../../components/Result';
import { EmptyScreen, Screen } from '../../components/Screen';
import { SeedField } from '../../components/SeedField';
import { Doubts, JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer, useDataInfo } from '../../workspace/queries';
import { currentItem, useTab, useWorkspace } from '../../workspace/store';
import { GibbsTab, MocksTab, ModelsTab, PosteriorsTab } from './checks';
import { LiteSettings } from './LiteSettings';

const TABS = {
  bands: 'Band powers',
  changes: 'Changes',
  errors: 'Errors',
  correlations: 'Correlations',
  foregrounds: 'Foregrounds',
  numbers: 'Numbers',
  validation: 'Validation',
};
const CHECKS = {
  posteriors: 'Posteriors, lite against multi-frequency',
  models: 'Best fits in three models, and the bias test',
  mocks: 'Shifts over 1000 mocks',
  gibbs: 'Gibbs sampler against the Hessian',
};

function Foregrounds({ report, stem }: { report: LiteReport; stem: string }) {
  const types = typesIn(report.bins);
  const [picked, setPicked] = useState('');
  const type = types.find((type) => type === picked) ?? types[0];
  return (
    <>
      <div className="prose">
        <Select
          label="Spectrum"
          value={type}
          options={types.map((type) => [type, type] as const)}
          onChange={setPicked}
        />
      </div>
      <FigureOf
        name={`${stem}_foregrounds_${type}`}
        value={report}
        build={(result) => foregroundFigure(result, type)}
      />
    </>
  );
}

/** The best fits come first, since they take a moment where the others take many seconds. */
function Validation({ item, report }: { item: Item; report: LiteReport }) {
  const [check, setCheck] = useState<keyof typeof CHECKS>('models');
  const Tab = { posteriors: PosteriorsTab, models: ModelsTab, mocks: MocksTab, gibbs: GibbsTab }[check];
  return (
    <>
      <div className="prose">
        <div className="buttons">
          {(Object.keys(CHECKS) as (keyof typeof CHECKS)[]).map((offered) => (
            <button
              type="button"
              key={offered}
              title={CHECKS[offered]}
              aria-pressed={offered === check}
              onClick={() => setCheck(offered)}
            >
              {{ posteriors: 'Posteriors', models: 'Best fits', mocks: '1000 mocks', gibbs: 'Gibbs sampler' }[offered]}
            </button>
          ))}
        </div>
        {check !== 'models' && <SeedField item={item} />}
      </div>
      <Tab item={item} notices={report.notices} />
    </>
  );
}

const describeShifts = (shifts: readonly { shift: number }[]) =>
  shifts.length
    ? `Largest shift from the baseline: ${Math.max(...shifts.map(({ shift }) => Math.abs(shift))).toFixed(2)}σ.`
    : 'No bin is also in the baseline, so there is no shift to measure.';

export default function Lite() {
  const item = currentItem(useWorkspace(), ({ multiFrequency }) => multiFrequency);
  const tab = useTab('lite', TABS) ?? 'bands';
  const info = useDataInfo(item && { ...item, variant: undefined });
  const lite = useAnswer(item && { kind: 'lite', lite: liteOf(item) }, item?.id);
  const changed = JSON.stringify(item?.lite) !== JSON.stringify(item?.baseline);
  const baseline = useAnswer(
    item && (changed || tab === 'changes') && { kind: 'lite', lite: liteOf(item, item.baseline) },
    item?.id,
  );
  const report = lite.error ? undefined : lite.value;
  // The curve is a guide to the eye: if no model fits, the band powers are shown without it.
  const spectra = useAnswer(
    item && report && !lite.pending && tab === 'bands' && { kind: 'liteSpectra', lite: liteOf(item) },
    item?.id,
  );
  const withSpectra = useMemo(
    () => report && ([report, spectra.old ? undefined : spectra.value] as const),
    [report, spectra.value, spectra.old],
  );
  const compared = useMemo(
    () => (report && baseline.value && !baseline.old ? ([report, baseline.value] as const) : undefined),
    [report, baseline.value, baseline.old],
  );
  if (!item)
    return (
      <EmptyScreen title="Lite">
        Drop a multi-frequency candl data set here to reconstruct its CMB-only band powers.
      </EmptyScreen>
    );

  const stem = fileName(item.name);
  const shifts = compared && shiftsFrom(...compared);
  const notes = warningsIn(report?.notices ?? []);
  return (
    <Screen
      title="Lite"
      tabs={TABS}
      tab={tab}
      screen="lite"
      status={
        <>
          <Result old={lite.old}>
            {report && (
              <Verdict grade={doubtsAmong(report.notices).length ? 'bad' : notes.length ? 'marginal' : 'good'}>
                {report.data.length} bins to {report.bins.length} in {report.seconds.toFixed(2)} s: −ln L ={' '}
                {report.negLogLike.toFixed(3)}, χ² = {report.chi2.toFixed(1)}.
                {changed && !lite.old && shifts && ` ${describeShifts(shifts)}`}
              </Verdict>
            )}
            <Doubts notices={report?.notices} />
          </Result>
          <JobStatus jobs={[info, lite, ...(tab === 'changes' ? [baseline] : [])]} />
        </>
      }
      settings={
        info.value && (
          <LiteSettings
            key={item.id}
            item={item}
            info={info.value}
            report={lite.value}
            old={lite.old}
            changed={changed}
          />
        )
      }
    >
      <Result old={lite.old} notes={notes}>
        {tab === 'bands' && (
          <FigureOf name={`${stem}_lite`} value={withSpectra} build={(result) => liteFigure(...result)} />
        )}
        {tab === 'changes' && !changed && (
          <p className="prose hint">
            This is the baseline. Change the data or the model on the right to see what moves.
          </p>
        )}
        {tab === 'changes' && shifts?.length !== 0 && (
          <FigureOf name={`${stem}_changes`} value={compared} build={(result) => shiftFigure(...result)} />
        )}
        {tab === 'errors' && <FigureOf name={`${stem}_errors`} value={report} build={errorRatioFigure} />}
        {tab === 'correlations' && <FigureOf name={`${stem}_correlations`} value={report} build={correlationFigure} />}
        {tab === 'foregrounds' && report && <Foregrounds report={report} stem={stem} />}
        {tab === 'numbers' && report && (
          <>
            <TableView caption="CMB-only band powers" table={bandTable(report, [])} />
            <TableView caption="Nuisance parameters" table={nuisanceTable(report, [])} />
          </>
        )}
        {tab === 'validation' && report && <Validation item={item} report={report} />}
      </Result>
    </Screen>
  );
}
