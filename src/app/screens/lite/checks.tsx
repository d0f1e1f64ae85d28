// The paper's checks of a lite likelihood. They centre its calibration prior on 1, as the paper does.
import { useState } from 'react';
import { warningsIn } from '../../../core/analyses/views';
import { keyOf } from '../../../core/chains/quantities';
import type { Notice } from '../../../core/errors';
import { agreementTable, mockTable } from '../../../core/figures/result-tables';
import { stampsFor } from '../../../core/figures/stamps';
import { gibbsFigure, mockFigure } from '../../../core/figures/validation-plots';
import type { Item } from '../../../core/formats/workspace';
import type { CalibrationCentre } from '../../../core/lite/likelihood';
import { FigureOf } from '../../components/FigureView';
import { Select } from '../../components/fields';
import { JobStatus } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useLite } from './use-lite';

interface Props {
  item: Item;
  notices: Notice[];
}

export const CENTRES = { unity: 'On 1, as in the paper', fitted: 'On the fitted value' };
const MOCKS = 1000;
const GIBBS_SAMPLES = 1600;

function useCentre() {
  const [centre, setCentre] = useState<CalibrationCentre>('unity');
  return [
    centre,
    <div key="centre" className="prose">
      <Select label="Calibration prior" value={centre} options={CENTRES} onChange={setCentre} />
    </div>,
  ] as const;
}

export function PosteriorsTab({ item, notices }: Props) {
  const job = useLite(item, item.lite, ['posteriors'], (worker, options, key) =>
    worker.litePosteriors(options, key, 'unity'),
  );
  return (
    <>
      <JobStatus jobs={[job]} />
      <FigureOf
        name="lite_posteriors"
        value={job.value}
        build={([full, lite]) => ({
          kind: 'posteriors',
          layout: 'triangle',
          keys: full.axes.map(({ parameter }) => keyOf(parameter)),
          layers: [
            { name: 'Multi-frequency', colour: 'muted', filled: true, dash: 'solid', densities: full },
            { name: 'Lite', colour: 1, filled: false, dash: 'dashed', densities: lite },
          ],
          stamps: stampsFor(notices),
        })}
      />
    </>
  );
}

export function ModelsTab({ item, notices }: Props) {
  const [centre, choice] = useCentre();
  const models = useLite(item, item.lite, ['models', centre], (worker, options, key) =>
    worker.liteModels(options, key, centre),
  );
  const bias = useLite(item, item.lite, models.value && ['bias', centre], (worker, options, key) =>
    worker.liteBias(options, key, centre),
  );
  return (
    <>
      {choice}
      <JobStatus jobs={[models, bias]} />
      {models.value && (
        <TableView
          caption="Lite against multi-frequency"
          table={agreementTable(models.value, ['Widths are from the Hessians.', ...warningsIn(notices)])}
        />
      )}
      {bias.value && (
        <TableView
          caption="The same, on a mock without scatter"
          table={agreementTable([bias.value], ['These band powers are simulated.'])}
        />
      )}
    </>
  );
}

export function MocksTab({ item, notices }: Props) {
  const [centre, choice] = useCentre();
  const job = useLite(item, item.lite, ['mocks', MOCKS], (worker, options, key) =>
    worker.liteMocks(options, key, MOCKS),
  );
  return (
    <>
      <JobStatus jobs={[job]} />
      {job.value && (
        <>
          <div className="tall">
            <FigureOf
              name={`mocks_${centre}`}
              value={job.value}
              build={(own) => mockFigure(own, centre, stampsFor(notices))}
            />
          </div>
          {choice}
          <TableView caption="Shifts" table={mockTable(job.value)} />
        </>
      )}
    </>
  );
}

export function GibbsTab({ item, notices }: Props) {
  const job = useLite(item, item.lite, ['gibbs', GIBBS_SAMPLES], (worker, options, key) =>
    worker.liteGibbs(options, key, GIBBS_SAMPLES),
  );
  const acceptance = job.value?.acceptance;
  return (
    <>
      <JobStatus jobs={[job]} />
      <FigureOf name="gibbs" value={job.value} build={(own) => gibbsFigure(own, stampsFor(notices))} />
      {acceptance && (
        <p className="prose hint">
          {Math.round(100 * acceptance.draws)}% of the band-power draws and {Math.round(100 * acceptance.sweeps)}% of
          the sweeps were accepted. A difference that persists means a non-Gaussian posterior, or slow mixing where a
          foreground imitates the CMB.
        </p>
      )}
    </>
  );
}
