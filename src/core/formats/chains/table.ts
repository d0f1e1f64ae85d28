import { type ChainTable, parameter } from '../../chains/chain';
import { latticeOf } from '../../chains/grid';
import { identify } from '../../chains/quantities';
import { noBurnIn } from '../../chains/run';
import { fileError, info, type Notice, warning } from '../../errors';
import { range } from '../../numerics/matrix';
import { type Columns, headerOf, readColumns } from '../text/columns';
import { isProse } from '../text/dialect';
import { gridRun, isWholeGrid } from './grid';
import { fromLogWeights, regroup, scaleInPlace, unitWeights } from './rows';
import { type ChainReader, LIKELIHOOD_KINDS, type Reading, type ReadOptions, type ReadRows } from './source';

const WEIGHT = /^(weights?|sample_?weights?|mult(iplicity)?)$/i;
const LOG_WEIGHT = /^(log|ln)_?(weights?|wt?)$/i;
const CHAIN = /^\.?(chain|walker)(_?id)?$/i;
const COUNTER = /^(|unnamed: 0|index|\.?(draw|step|iter(ation)?))$/i;
const LIKELIHOODS: [RegExp, keyof typeof LIKELIHOOD_KINDS][] = [
  [/^(-|minus|neg)_?(log|ln)_?(p|l|post|posterior|like|likelihood)$/i, 'minus-log'],
  [/^(lp|(log|ln)_?(p|l|prob|post|posterior|like|likelihood))$/i, 'log'],
  [/^((d|delta)_?)?(chi|χ)[_^]?(2|²|sq|squared?)$|^-2_?(log|ln)_?(l|like)$/i, 'chi2'],
];
/** On a grid, the density itself. */
const DENSITY = /^(l|p|like|likelihood|prob|probability|post|posterior|pdf|density)$/i;

type Roles = Pick<ReadOptions, 'weight' | 'likelihood' | 'chain'>;

export function rolesFromNames(names: readonly string[]): Roles {
  const named = (pattern: RegExp) => names.find((name) => pattern.test(name.replace(/\s+/g, '_')));
  const [weight, logWeight, chain] = [WEIGHT, LOG_WEIGHT, CHAIN].map(named);
  const [likelihood] = LIKELIHOODS.flatMap(([pattern, kind]) =>
    named(pattern) ? { column: named(pattern) as string, kind } : [],
  );
  return {
    weight: weight ? { column: weight } : logWeight ? { column: logWeight, log: true } : null,
    likelihood: likelihood ?? null,
    chain: chain ? { column: chain } : null,
  };
}

/** Those that the user chose, or else those that the names state. */
export function rolesOf(names: readonly string[], options: ReadOptions): Roles {
  const guessed = rolesFromNames(names);
  const { weight = guessed.weight, likelihood = guessed.likelihood, chain = guessed.chain } = options;
  return { weight, likelihood, chain };
}

function describeRoles({ weight, likelihood, chain }: Roles, grid: boolean): Notice {
  const roles = [
    weight && `${weight.log ? 'Log-weights' : 'Weights'} are the column “${weight.column}”`,
    !weight && !grid && 'Every row has the same weight',
    likelihood &&
      `“${likelihood.column}” is ${{ 'minus-log': '−ln L', log: 'ln L', chi2: '−2 ln L' }[likelihood.kind]}`,
    chain && `“${chain.column}” tells the chains apart`,
  ];
  return info(`${roles.filter(Boolean).join('; ')}.${grid ? '' : ' A table states no prior bounds.'}`);
}

export interface NamedColumns extends Pick<Columns, 'columns' | 'lengths' | 'notices'> {
  names: string[];
  /** By name. LaTeX is between dollar signs. */
  labels?: ReadonlyMap<string, string>;
}

/** On a grid with no other likelihood, the column that is the density or, if it has negative values, its logarithm. */
function densityRole({ names, columns }: NamedColumns): Roles {
  const k = names.findIndex((name) => DENSITY.test(name));
  if (k < 0 || !isWholeGrid(latticeOf(columns.toSpliced(k, 1)))) return {};
  const column = names[k];
  return columns[k].some((value) => value < 0) ? { likelihood: { column, kind: 'log' } } : { weight: { column } };
}

/** Gives named columns their roles. */
export function tableRun({ files, options }: Reading, named: NamedColumns): ReadRows {
  const { names, columns, labels, lengths, notices } = named;
  const stated = rolesOf(names, options);
  const unstated = !stated.weight && !stated.likelihood && options.weight !== null && options.likelihood !== null;
  const roles = { ...stated, ...(unstated && densityRole(named)) };
  const { weight, likelihood, chain } = roles;
  const columnOf = ({ column }: { column: string }) => {
    if (!names.includes(column))
      throw fileError(files[0].path, `has no column “${column}”; it has ${names.join(', ')}`);
    return columns[names.indexOf(column)];
  };
  const used = [weight, likelihood, chain].map((role) => role?.column);
  const isCounter = (k: number) => COUNTER.test(names[k]) && columns[k].every(Number.isInteger);
  const indices = range(0, names.length).filter((k) => !used.includes(names[k]) && !isCounter(k));
  const describe = (k: number) => {
    const label = /^\$(.*)\$$/.exec(labels?.get(names[k]) ?? names[k])?.[1] ?? '';
    return parameter(names[k] || `p${k}`, { label });
  };
  let table: ChainTable = {
    parameters: identify(indices.map(describe), 'camb'),
    columns: indices.map((k) => columns[k]),
    weights: weight
      ? weight.log
        ? fromLogWeights(columnOf(weight))
        : columnOf(weight).slice()
      : unitWeights(columns[0].length),
    minusLogPosterior: likelihood
      ? scaleInPlace(columnOf(likelihood).slice(), LIKELIHOOD_KINDS[likelihood.kind])
      : undefined,
    lengths,
    sampler: 'mcmc',
  };
  if (chain) {
    const rowsOf = new Map<number, number[]>();
    columnOf(chain).forEach((id, row) => rowsOf.get(id)?.push(row) ?? rowsOf.set(id, [row]));
    const ids = [...rowsOf.keys()];
    const numbers = ids.every((id) => Number.isInteger(id) && id >= 0) ? ids : undefined;
    table = { ...regroup(table, [...rowsOf.values()]), numbers };
  }
  const lattice = table.lengths.length === 1 ? latticeOf(table.columns) : undefined;
  const grid = isWholeGrid(lattice) && Boolean(weight ?? likelihood);
  if (isWholeGrid(lattice) && !grid) {
    notices.push(
      warning(
        'The rows lie on a grid, but no column is known to be its likelihood, so every node counts equally. Choose one.',
      ),
    );
  }
  notices.push(describeRoles(roles, grid));
  const run = grid
    ? gridRun(table, lattice, Boolean(weight), notices)
    : { table, burnIn: noBurnIn('a table is taken to hold finished samples'), notices };
  return { ...run, roles: { columns: names, ...roles } };
}

export const namesColumns = (names: string[], columns: number) => names.length === columns && !isProse(names);

export const readPlainTable: ChainReader = async (reading) => {
  const { files, options, skipped, checkpoint } = reading;
  const text = await readColumns(files, { stride: options.every, skipped, remarks: true }, checkpoint);
  let { columns, lengths } = text;
  const last = text.scans[0].preamble.findLast((line) => !line.trimStart().startsWith('#'));
  let names = headerOf(text, (own) => namesColumns(own, columns.length));
  if (!names && last !== undefined && !options.format) {
    throw fileError(
      files[0].path,
      `its rows have ${columns.length} values, but the header “${last.slice(0, 60)}” does not name that many columns`,
    );
  }
  // pandas heads nameless columns 0, 1, 2, …, after a blank for the index.
  const offset = Number.isNaN(columns[0][0]) ? 1 : 0;
  if (
    !names &&
    columns.length > 2 &&
    lengths.length === 1 &&
    columns.slice(offset).every((column, k) => skipped?.has(k + offset) || column[0] === k)
  ) {
    names = columns.map((_, k) => (k < offset ? '' : `p${k - offset}`));
    columns = columns.map((column) => column.subarray(1));
    lengths = [lengths[0] - 1];
  }
  const all = names ?? columns.map((_, k) => `p${k}`);
  const isRemark = (_: unknown, k: number) => text.scans[0].remarks.has(k) && columns[k].every(Number.isNaN);
  const notices = all.filter(isRemark).map((name) => info(`The column “${name}” holds words, and is left out.`));
  return tableRun(reading, {
    names: all.filter((own, k) => !isRemark(own, k)),
    columns: columns.filter((own, k) => !isRemark(own, k)),
    lengths,
    notices: [...text.notices, ...notices],
  });
};
