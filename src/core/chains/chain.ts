import { InputError } from '../errors';
import { type Expression, namesIn } from '../formula/expression';
import { Program } from '../formula/program';
import { vector } from '../numerics/matrix';

export interface Parameter {
  name: string;
  /** LaTeX, without dollar signs. Empty if there is none. */
  label: string;
  derived: boolean;
  /** Hard prior bounds; infinite where there is none. */
  lower: number;
  upper: number;
  periodic?: boolean;
  /** A Gaussian prior that the samples hold, where the files state one. */
  prior?: { mean: number; sd: number };
  /** What this is, whatever its code calls it: value × scale is the quantity in its usual unit. */
  quantity?: { id: string; scale: number };
}

export function parameter(name: string, rest: Partial<Parameter> = {}): Parameter {
  return { name, label: '', derived: false, lower: -Infinity, upper: Infinity, ...rest };
}

/** How rows relate. Walkers of an ensemble are chains that influence one another. A grid's rows are its nodes. */
export type Sampler = 'mcmc' | 'ensemble' | 'nested' | 'independent' | 'grid';

export const isMarkov = (sampler: Sampler) => sampler === 'mcmc' || sampler === 'ensemble';

interface Rows {
  parameters: Parameter[];
  weights: Float64Array;
  minusLogPosterior?: Float64Array;
  /** Rows in each of the chains, which lie end to end. */
  lengths: number[];
  /** What the chains are called, where that is not 1, 2, 3, … */
  numbers?: number[];
  sampler: Sampler;
}

/** Plain data, which can pass between workers. */
export interface ChainTable extends Rows {
  columns: Float64Array[];
}

/** Columns are made on demand, so that cutting rows or adding a formula never copies the whole table. */
export interface Chain extends Rows {
  /** The condition that every row has passed, and the share of the weight that did. */
  cut?: { condition: Expression; kept: number };
  /** May be a view: do not write to it. */
  column(index: number, start?: number, end?: number): Float64Array;
}

export function chainOf({ columns, ...rows }: ChainTable): Chain {
  return { ...rows, column: (index, start, end) => columns[index].subarray(start, end) };
}

export function indexOf(chain: Pick<Chain, 'parameters'>, name: string): number {
  const index = chain.parameters.findIndex((candidate) => candidate.name === name);
  if (index >= 0) return index;
  const names = chain.parameters.map((candidate) => candidate.name);
  throw new InputError(
    `There is no parameter “${name}”. The chain has ${names.slice(0, 40).join(', ')}${names.length > 40 ? ', …' : ''}`,
  );
}

/** First row and one past the last, for each chain. */
export function segments(lengths: readonly number[]): [start: number, end: number][] {
  let end = 0;
  return lengths.map((length) => [end, (end += length)]);
}

export const numbersOf = ({ numbers, lengths }: Pick<Rows, 'numbers' | 'lengths'>) =>
  numbers ?? lengths.map((_, c) => c + 1);

export function gather(values: Float64Array, rows: Int32Array): Float64Array {
  const result = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) result[i] = values[rows[i]];
  return result;
}

/** Keeps the rows that pass, in order. Chains left empty vanish. */
export function filterRows(chain: Chain, keep: (row: number, chainIndex: number) => boolean): Chain {
  const all = new Int32Array(chain.weights.length);
  let kept = 0;
  const lengths = segments(chain.lengths).map(([start, end], chainIndex) => {
    const before = kept;
    for (let i = start; i < end; i++) if (keep(i, chainIndex)) all[kept++] = i;
    return kept - before;
  });
  if (kept === all.length && !lengths.includes(0)) return chain;
  const rows = all.subarray(0, kept);
  return {
    ...chain,
    weights: gather(chain.weights, rows),
    minusLogPosterior: chain.minusLogPosterior && gather(chain.minusLogPosterior, rows),
    lengths: lengths.filter((length) => length > 0),
    numbers: numbersOf(chain).filter((_, c) => lengths[c] > 0),
    column(index, start = 0, end = kept) {
      const result = new Float64Array(Math.max(0, Math.min(end, kept) - start));
      if (result.length === 0) return result;
      const first = rows[start];
      const source = chain.column(index, first, rows[start + result.length - 1] + 1);
      for (let i = 0; i < result.length; i++) result[i] = source[rows[start + i] - first];
      return result;
    },
  };
}

export function evaluateOn(chain: Chain, expression: Expression, start = 0, end = chain.weights.length): Float64Array {
  if (expression.kind === 'name') return chain.column(indexOf(chain, expression.name), start, end);
  const names = namesIn(expression);
  const columns = names.map((name) => chain.column(indexOf(chain, name), start, end));
  return new Program([expression], names).evaluateColumns(columns, Math.min(end, chain.weights.length) - start)[0];
}

/** Adds a parameter that is a formula of the others. */
export function withDerived(chain: Chain, added: Parameter, expression: Expression): Chain {
  const existing = chain.parameters.length;
  return {
    ...chain,
    parameters: [...chain.parameters, added],
    column: (index, start, end) =>
      index < existing ? chain.column(index, start, end) : evaluateOn(chain, expression, start, end),
  };
}

/** Independent rows of equal weight. */
export function independentRows(parameters: Parameter[], columns: Float64Array[]): ChainTable {
  const rows = columns[0].length;
  return { parameters, columns, weights: vector(rows, () => 1), lengths: [rows], sampler: 'independent' };
}

/** `count` rows, in order, each as often as its weight deserves (systematic resampling). */
export function evenlyWeightedRows(weights: Float64Array, count: number): Int32Array {
  let total = 0;
  for (let i = 0; i < weights.length; i++) total += weights[i];
  const rows = new Int32Array(count);
  for (let k = 0, i = 0, running = weights[0]; k < count; k++) {
    const target = ((k + 0.5) * total) / count;
    while (running < target && i < weights.length - 1) running += weights[++i];
    rows[k] = i;
  }
  return rows;
}
