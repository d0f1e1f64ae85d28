// The paper's checks of a lite likelihood.

import { agreementTable, gibbsFigure, mockFigure, mockTable, stampsFor } from '../../../api/figures';
import type { Notice } from '../../../api/notices';
import { keyOf } from '../../../api/parameters';
import type { Item } from '../../../api/workspace';
import { liteOf } from '../../../api/workspace';
import { FigureOf } from '../../components/FigureView';
import { Result } from '../../components/Result';
import { JobStatus } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer } from '../../workspace/queries';

interface Props {
  item: Item;
  notices: Notice[];
}

export function PosteriorsTab({ item, notices }: Props) {
  const { id, calibration, seed } = item;
  const job = useAnswer({ kind: 'litePosteriors', lite: liteOf(item), calibration, seed }, id);
  return (
    <>
      <JobStatus jobs={[job]} />
      <Result old={job.old}>
        {' '}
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
      </Result>
    </>
  );
}

export function ModelsTab({ item }: Props) {
  const request = { lite: liteOf(item), calibration: item.calibration };
  const models = useAnswer({ kind: 'liteModels', ...request }, item.id);
  const bias = useAnswer(models.value && { kind: 'liteBias', ...request }, item.id);
  return (
    <>
      <JobStatus jobs={[models, bias]} />
      <Result old={models.old || bias.old}>
        {' '}
        {models.value && (
          <TableView
            caption="Lite against multi-frequency"
            table={agreementTable(models.value, ['Widths are from the Hessians.'])}
          />
        )}
        {bias.value && (
          <TableView
            caption="The same, on a mock without scatter"
            table={agreementTable([bias.value], ['These band powers are simulated.'])}
          />
        )}
      </Result>
    </>
  );
}

export function MocksTab({ item, notices }: Props) {
  const { id, calibration, seed } = item;
  const job = useAnswer({ kind: 'liteMocks', lite: liteOf(item), seed }, id);
  return (
    <>
      <JobStatus jobs={[job]} />
      <Result old={job.old}>
        {' '}
        {job.value && (
          <>
            <div className="tall">
              <FigureOf
                name={`mocks_${calibration}`}
                value={job.value}
                build={(result) => mockFigure(result, calibration, stampsFor(notices))}
              />
            </div>
            <TableView caption="Shifts" table={mockTable(job.value)} />
          </>
        )}
      </Result>
    </>
  );
}

export function GibbsTab({ item, notices }: Props) {
  const job = useAnswer({ kind: 'liteGibbs', lite: liteOf(item), seed: item.seed }, item.id);
  const acceptance = job.value?.acceptance;
  return (
    <>
      <JobStatus jobs={[job]} />
      <Result old={job.old}>
        {' '}
        <FigureOf name="gibbs" value={job.value} build={(result) => gibbsFigure(result, stampsFor(notices))} />
        {acceptance && (
          <p className="prose hint">
            {Math.round(100 * acceptance.draws)}% of the band-power draws and {Math.round(100 * acceptance.sweeps)}% of
            the sweeps were accepted. A difference that persists means a non-Gaussian posterior, or slow mixing where a
            foreground imitates the CMB.
          </p>
        )}
      </Result>
    </>
  );
}
