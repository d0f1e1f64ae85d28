import type { ChainInfo } from '../../../core/analyses/chain-session';
import { keysToPlot } from '../../../core/analyses/views';
import type { Convergence } from '../../../core/chains/convergence';
import { traceFigure } from '../../../core/figures/check-plots';
import { diagnosticsTable } from '../../../core/figures/result-tables';
import { stampsFor } from '../../../core/figures/stamps';
import type { Item } from '../../../core/formats/workspace';
import { FigureOf } from '../../components/FigureView';
import { JobStatus } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useRun } from '../../workspace/queries';

const MOST_TRACED = 6;

export function ConvergenceTab({
  item,
  info,
  verdict,
  keys,
}: {
  item: Item;
  info: ChainInfo;
  verdict: Convergence;
  keys: string[];
}) {
  const traced = keysToPlot(keys.length ? keys : undefined, [info.parameters]).slice(0, MOST_TRACED);
  const traces = useRun(item, ['traces', traced], (worker, options) => worker.traces(options, item.settings, traced));
  const tests = useRun(item, ['diagnostics'], (worker, options) => worker.diagnostics(options, item.settings));
  return (
    <>
      <div className="prose">
        <ul className="findings">
          {verdict.findings.map(({ grade, text }) => (
            <li key={text} className={grade}>
              {text}
            </li>
          ))}
        </ul>
        {verdict.advice && (
          <p>
            <strong>Next:</strong> {verdict.advice}
          </p>
        )}
      </div>
      <JobStatus jobs={[traces, tests]} />
      {traces.value && traces.value.length > 0 && (
        <div className="tall">
          <FigureOf name="traces" value={traces.value} build={(own) => traceFigure(own, stampsFor(info.notices))} />
        </div>
      )}
      {tests.value && <TableView caption="Tests" table={diagnosticsTable(tests.value)} />}
    </>
  );
}
