import { warningsIn } from '../../core/analyses/views';
import type { Constraint } from '../../core/chains/analysis';
import { indexOf } from '../../core/chains/chain';
import { describeVerdict } from '../../core/chains/convergence';
import { covarianceOf } from '../../core/chains/moments';
import { count } from '../../core/errors';
import { diagnosticsTable } from '../../core/figures/result-tables';
import { constraintsTable, TABLE_FORMATS, type TableFormat } from '../../core/figures/tables';
import { prettyJson } from '../../core/formats/documents';
import { correlationOf, sum, toRows } from '../../core/numerics/matrix';
import { chainAt } from '../destinations';
import { type ChainOptions, findRuns, loadRuns } from '../inputs';
import { under } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { checkpoint, print } from '../terminal';

export interface StatsOptions extends ChainOptions, WriteOptions {
  json?: boolean;
  params?: string[];
  table: TableFormat;
  tests?: boolean;
  export?: string;
}

/** Beyond this, the matrix would dwarf the rest of the output; --params chooses a smaller one. */
const MAX_CORRELATED = 300;

const parameterJson = (own: Constraint) => ({
  name: own.name,
  label: own.label,
  derived: own.derived,
  bounds: [own.lower, own.upper],
  periodic: own.periodic || undefined,
  mean: own.mean,
  sd: own.sd,
  median: own.median,
  limits: own.limits.map(({ level, lower, upper, type, intervals, share }) => ({
    level,
    lower,
    upper,
    type,
    intervals,
    share,
  })),
  best: own.best,
  effective_samples: own.effectiveSize,
  missing: own.missing,
});

export async function stats(path: string, options: StatsOptions): Promise<void> {
  const { export: root } = options;
  const found = await findRuns(path, true);
  const write = await reserve(root === undefined ? [] : [chainAt(root)], options, found.inputs);
  const [{ name, session, settings, info }] = await loadRuns([found], options);
  const chain = await session.chain(settings);
  const indices = options.params?.map((own) => indexOf(chain, own)) ?? [...chain.parameters.keys()];
  const all = await session.constraints(settings, checkpoint);
  const constraints = indices.map((index) => all[index]);
  const convergence = await session.convergence(settings, checkpoint);
  const tests = options.tests ? await session.diagnostics(settings, checkpoint) : undefined;
  if (root !== undefined) await write(under(root, await session.files(settings)));

  if (!options.json) {
    const format = TABLE_FORMATS[options.table];
    if (options.table !== 'text')
      return print(format(constraintsTable(constraints, [`${convergence.headline}.`, ...warningsIn(info.notices)])));
    const parts = [
      `${name}: ${info.format}, ${count(info.rows, 'row')} in ${count(info.chains, 'chain')}`,
      format(constraintsTable(constraints)),
      describeVerdict(convergence),
    ];
    return print([...parts, ...(tests ? [format(diagnosticsTable(tests))] : [])].join('\n\n'));
  }
  const correlated = indices.filter((index) => !all[index].fixed && !all[index].missing).slice(0, MAX_CORRELATED);
  return print(
    prettyJson({
      name,
      format: info.format,
      sampler: info.sampler,
      rows: info.rows,
      chains: info.chains,
      total_weight: sum(chain.weights),
      r_minus_1: convergence.rMinusOne,
      effective_samples: convergence.effectiveSize,
      convergence: {
        grade: convergence.grade,
        headline: convergence.headline,
        findings: convergence.findings,
        advice: convergence.advice,
      },
      constant_parameters: constraints.filter(({ fixed }) => fixed).map((own) => own.name),
      parameters: constraints.filter(({ fixed }) => !fixed).map(parameterJson),
      correlation: {
        names: correlated.map((index) => all[index].name),
        matrix: correlated.length ? toRows(correlationOf(covarianceOf(chain, correlated).covariance)) : [],
      },
      tests,
      notices: info.notices,
    }),
  );
}
