import { type Chain, chainOf, evenlyWeightedRows, gather, isMarkov, type Parameter } from '../../chains/chain';
import { type Moments, momentsOf } from '../../chains/moments';
import type { Edges } from '../../chains/smoothing';
import { sum, vector } from '../../numerics/matrix';

/** Rows on which maps are trained or judged. Weights sum to 1. */
export interface Training {
  parameters: Parameter[];
  /** Which stated bounds the samples reach. */
  edges: Pick<Edges, 'atLower' | 'atUpper'>[];
  columns: Float64Array[];
  weights: Float64Array;
  effectiveSize: number;
  /** Each column's extremes over the whole chain: a map must be valid on all its rows. */
  extents: Pick<Moments, 'min' | 'max'>[];
}

/** Which of `blocks` blocks each row is in: runs of equal weight for a Markov chain, and rows in turn otherwise. */
export function blockOfRows({ weights, sampler }: Pick<Chain, 'weights' | 'sampler'>, blocks: number): Uint8Array {
  const perBlock = sum(weights) / blocks;
  const result = new Uint8Array(weights.length);
  for (let i = 0, running = 0; i < weights.length; running += weights[i++]) {
    result[i] = isMarkov(sampler) ? Math.min(blocks - 1, running / perBlock) : i % blocks;
  }
  return result;
}

/** At most `most` rows, in order. Where there are more, rows are drawn by weight and repeats merged. */
export function representativeRows(weights: Float64Array, most: number): { rows: Int32Array; weights: Float64Array } {
  if (weights.length <= most) return { rows: Int32Array.from(weights.keys()), weights };
  const counts = new Map<number, number>();
  for (const row of evenlyWeightedRows(weights, most)) counts.set(row, (counts.get(row) ?? 0) + 1);
  return { rows: Int32Array.from(counts.keys()), weights: Float64Array.from(counts.values()) };
}

export function subset(
  training: Training,
  rows: Int32Array,
  weights = gather(training.weights, rows),
  share = sum(weights),
): Training {
  const total = sum(weights);
  return {
    ...training,
    columns: training.columns.map((values) => gather(values, rows)),
    weights: weights.map((weight) => weight / total),
    effectiveSize: Math.min(rows.length, training.effectiveSize * share),
  };
}

export function thinnedTo(training: Training, most: number): Training {
  const { rows, weights } = representativeRows(training.weights, most);
  return subset(training, rows, weights, 1);
}

export function asChain({ parameters, columns, weights }: Training): Chain {
  return chainOf({ parameters, columns, weights, lengths: [weights.length], sampler: 'independent' });
}

export function standardised(
  values: Float64Array,
  weights: Float64Array,
): { values: Float64Array; mean: number; sd: number } {
  const moments = momentsOf({ values, weights });
  // Rounded, so that the formulas that are shown are the very ones that were fitted.
  const sd = +moments.sd.toPrecision(3);
  const places = 2 - Math.floor(Math.log10(sd));
  const mean = +(Math.round(moments.mean * 10 ** places) / 10 ** places).toPrecision(12);
  return { values: vector(values.length, (i) => (values[i] - mean) / sd), mean, sd };
}

/** The gain in ln L per sample that one more fitted number must bring: between the AIC's price and the BIC's. */
export const priceOfTerm = ({ effectiveSize }: Training) => 3 / effectiveSize;
