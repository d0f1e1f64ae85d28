import { type ChainTable, parameter } from '../../chains/chain';
import { latticeOf } from '../../chains/grid';
import { identify } from '../../chains/quantities';
import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { range } from '../../numerics/matrix';
import { type Columns, columnInFile, headerOf, readColumns } from '../text/columns';
import { isProse } from '../text/dialect';
import { looksNested } from './getdist';
import { gridRun, hasTrough, isWholeGrid } from './grid';
import { likelihoodSlope } from './layouts';
import { DENSITY, type Roles, rolesOf } from './roles';
import { fromLogWeights, regroup, scaleInPlace, unitWeights } from './rows';
import { type ChainReader, LIKELIHOOD_KINDS, type Reading, type ReadRows } from './source';

const COUNTER = /^(|unnamed: 0|index|\.?(draw|step|iter(ation)?))$/i;

function describeRoles({ weight, likelihood, chain }: Roles, grid: boolean): Notice {
  const roles = [
    weight && `${weight.log ? 'Log-weights' : 'Weights'} are the column “${weight.column}”`,
    !weight && !grid && 'Every row has the same weight',
    likelihood &&
      `“${likelihood.column}” is ${{ 'minus-log': '−ln L', log: 'ln L', chi2: '−2 ln L' }[likelihood.kind]}`,
    chain && `“${chain.column}” tells the chains apart`,
  ];
  return notice('column-roles', { roles: roles.filter((role) => typeof role === 'string'), grid });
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

/** CosmoMC and GetDist give the name loglike to −ln L, and others to ln L, so there the values decide. */
function withItsSign(
  role: Roles['likelihood'],
  notices: Notice[],
  isUpsideDown: (role: { column: string }) => boolean,
): Roles['likelihood'] {
  if (role?.kind !== 'log' || !isUpsideDown(role)) return role;
  if (/^loglikes?$/i.test(role.column)) return { ...role, kind: 'minus-log' };
  notices.push(notice('upside-down', { column: role.column }));
  return role;
}

/** Four times the slope that samples of a posterior have. */
const STEEP = 2;
const LEAST_NESTED_ROWS = 50;

const isNested = ({ weights, minusLogPosterior, lengths }: ChainTable) =>
  lengths.length === 1 &&
  weights.length >= LEAST_NESTED_ROWS &&
  minusLogPosterior !== undefined &&
  looksNested(weights, minusLogPosterior);

/** Gives named columns their roles. */
export function tableRun({ files, options }: Reading, named: NamedColumns): ReadRows {
  const { names, columns, labels, lengths, notices } = named;
  const stated = rolesOf(names, options);
  const unstated = !stated.weight && !stated.likelihood && options.weight !== null && options.likelihood !== null;
  const roles = { ...stated, ...(unstated && densityRole(named)) };
  const { weight, chain } = roles;
  const columnOf = ({ column }: { column: string }) => {
    if (!names.includes(column))
      throw fileError(files[0].path, `has no column “${column}”; it has ${names.join(', ')}`);
    return columns[names.indexOf(column)];
  };
  const used = [weight, roles.likelihood, chain].map((role) => role?.column);
  const isCounter = (k: number) => COUNTER.test(names[k]) && columns[k].every(Number.isInteger);
  const indices = range(0, names.length).filter((k) => !used.includes(names[k]) && !isCounter(k));
  const describe = (k: number) => {
    const label = /^\$(.*)\$$/.exec(labels?.get(names[k]) ?? names[k])?.[1] ?? '';
    return parameter(names[k] || `p${k}`, { label });
  };
  const values = indices.map((k) => columns[k]);
  const lattice = lengths.length === 1 && !(chain && new Set(columnOf(chain)).size > 1) ? latticeOf(values) : undefined;
  const grid = isWholeGrid(lattice) && Boolean(weight ?? roles.likelihood);
  const likelihood = options.likelihood
    ? roles.likelihood
    : withItsSign(roles.likelihood, notices, (role) =>
        grid ? hasTrough(columnOf(role), lattice) : likelihoodSlope(columnOf(role), values) > 0,
      );
  let table: ChainTable = {
    parameters: identify(indices.map(describe), 'camb'),
    columns: values,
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
  if (!grid && isNested(table)) {
    table.sampler = 'nested';
    notices.push(notice('read-as-nested'));
  }
  if (!grid && !weight && table.minusLogPosterior && likelihoodSlope(table.minusLogPosterior, table.columns) > STEEP) {
    notices.push(notice('wider-than-likelihood', { column: likelihood?.column ?? '' }));
  }
  if (isWholeGrid(lattice) && !grid) {
    notices.push(notice('grid-without-likelihood'));
  }
  notices.push(describeRoles({ ...roles, likelihood }, grid));
  const run = grid
    ? gridRun(table, lattice, Boolean(weight), notices, files[0].path)
    : { table, burnIn: noBurnIn('a table is taken to hold finished samples'), notices };
  return {
    ...run,
    roles: { columns: names, ...roles, likelihood },
    chainColumn: chain ? columnInFile(columnOf(chain)) : undefined,
  };
}

export const namesColumns = (names: string[], columns: number) => names.length === columns && !isProse(names);

export const readPlainTable: ChainReader = async (reading) => {
  const { files, options, part, checkpoint } = reading;
  const text = await readColumns(files, { ...part, remarks: true }, checkpoint);
  let { columns, lengths } = text;
  const last = text.scans[0].preamble.findLast((line) => !line.trimStart().startsWith('#'));
  let names = headerOf(text, (headings) => namesColumns(headings, columns.length));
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
    columns.slice(offset).every((column, k) => part?.skipped?.has(k + offset) || column[0] === k)
  ) {
    names = columns.map((_, k) => (k < offset ? '' : `p${k - offset}`));
    columns = columns.map((column) => column.subarray(1));
    lengths = [lengths[0] - 1];
  }
  const all = names ?? columns.map((_, k) => `p${k}`);
  const isRemark = (_: unknown, k: number) => text.scans[0].remarks.has(k) && columns[k].every(Number.isNaN);
  const notices = all.filter(isRemark).map((name) => notice('column-of-words', { name }));
  return tableRun(reading, {
    names: all.filter((heading, k) => !isRemark(heading, k)),
    columns: columns.filter((column, k) => !isRemark(column, k)),
    lengths,
    notices: [...text.notices, ...notices],
  });
};
