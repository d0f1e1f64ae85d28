import type { RunInfo } from '../../../api/answers/runs';
import { keysToPlot } from '../../../api/choices';
import type { Convergence } from '../../../api/figures';
import { diagnosticsTable, stampsFor, traceFigure } from '../../../api/figures';
import type { Item } from '../../../api/workspace';
import { runOf } from '../../../api/workspace';
import { FigureOf } from '../../components/FigureView';
import { Result } from '../../components/Result';
import { JobStatus } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer } from '../../workspace/queries';

const MOST_TRACED = 6;

export function ConvergenceTab({
  item,
  info,
  verdict,
  keys,
}: {
  item: Item;
  info: RunInfo;
  verdict: Convergence;
  keys: string[];
}) {
  const traced = keysToPlot(keys.length ? keys : undefined, [info.parameters]).slice(0, MOST_TRACED);
  const traces = useAnswer({ kind: 'traces', run: runOf(item), keys: traced }, item.id);
  const tests = useAnswer({ kind: 'diagnostics', run: runOf(item) }, item.id);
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
      <Result old={traces.old || tests.old}>
        {traces.value && traces.value.length > 0 && (
          <div className="tall">
            <FigureOf
              name="traces"
              value={traces.value}
              build={(result) => traceFigure(result, stampsFor(info.notices))}
            />
          </div>
        )}
        {tests.value && <TableView caption="Tests" table={diagnosticsTable(tests.value)} />}
      </Result>
    </>
  );
}
