import type { TableFormat } from '../../api/figures';
import { constraintsTable, describeVerdict, diagnosticsTable, TABLE_FORMATS } from '../../api/figures';
import { count, provenanceText, warningsIn } from '../../api/notices';
import { indexOf } from '../../api/parameters';
import { chainAt } from '../destinations';
import { type ChainOptions, findRuns, loadRuns } from '../inputs';
import { constraintsJson, verdictJson } from '../json';
import { outputsOf } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { ask } from '../session';
import { print, printJson } from '../terminal';

export interface StatsOptions extends ChainOptions, WriteOptions {
  json?: boolean;
  params?: string[];
  table: TableFormat;
  tests?: boolean;
  provenance?: boolean;
  export?: string;
}

/** Beyond this, the matrix would dwarf the rest of the output; --params chooses a smaller one. */
const MAX_CORRELATED = 300;

export async function stats(path: string, options: StatsOptions): Promise<void> {
  const { export: root } = options;
  const found = await findRuns(path, true);
  const write = await reserve(root === undefined ? [] : [chainAt(root)], options, found.inputs);
  const [{ run, info }] = await loadRuns([found], options);
  const { name } = run.source;
  const indices = options.params?.map((wanted) => indexOf(info, wanted));
  const all = await ask({ kind: 'constraints', run });
  const constraints = indices?.map((index) => all[index]) ?? all;
  const convergence = await ask({ kind: 'convergence', run });
  const tests = options.tests ? await ask({ kind: 'diagnostics', run }) : undefined;
  const files = root === undefined ? undefined : await write(outputsOf(await ask({ kind: 'chainFiles', run, root })));

  const origin = options.provenance ? provenanceText(info.provenance) : [];
  const format = TABLE_FORMATS[options.table];
  if (options.json) {
    const names = constraints.filter(({ fixed, missing }) => !fixed && !missing).map((constraint) => constraint.name);
    return printJson({
      name,
      format: info.format,
      sampler: info.sampler,
      rows: info.rows,
      chains: info.chains,
      total_weight: info.totalWeight,
      ...verdictJson(convergence),
      ...constraintsJson(constraints),
      correlation: await ask({ kind: 'correlation', run, names: names.slice(0, MAX_CORRELATED) }),
      tests,
      files,
      provenance: info.provenance,
      notices: info.notices,
    });
  }
  if (options.table !== 'text')
    return print(
      format(constraintsTable(constraints, [`${convergence.headline}.`, ...warningsIn(info.notices), ...origin])),
    );
  const parts = [
    `${name}: ${info.format}, ${count(info.rows, 'row')} in ${count(info.chains, 'chain')}`,
    format(constraintsTable(constraints)),
    describeVerdict(convergence),
    tests && format(diagnosticsTable(tests)),
    origin.join('\n'),
  ];
  return print(parts.filter(Boolean).join('\n\n'));
}
