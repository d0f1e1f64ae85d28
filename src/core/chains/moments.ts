import { type Matrix, scaled, sum, zeros } from '../numerics/matrix';
import { symmetricProduct } from '../numerics/products';
import type { Chain } from './chain';

/** Weighted values of one parameter. */
export interface Sample {
  values: Float64Array;
  weights: Float64Array;
}

export interface Moments {
  mean: number;
  /** Divided by the total weight, with no n − 1 correction, as in GetDist. */
  sd: number;
  min: number;
  max: number;
}

export function momentsOf({ values, weights }: Sample): Moments {
  // Sums run from the first value, so that a large offset costs no digits.
  const origin = values[0];
  const total = totalWeight(weights);
  let shift = 0;
  let squares = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    shift += weights[i] * (value - origin);
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const mean = origin + shift / total;
  for (let i = 0; i < values.length; i++) squares += weights[i] * (values[i] - mean) * (values[i] - mean);
  return { mean, sd: Math.sqrt(squares / total), min, max };
}

export function allFinite(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

export function filterSample({ values, weights }: Sample, keep: (value: number) => boolean): Sample {
  return { values: values.filter(keep), weights: weights.filter((_, i) => keep(values[i])) };
}

/** Leaves out the rows where this parameter is NaN or infinite. */
export const finiteSample = (values: Float64Array, weights: Float64Array): Sample =>
  allFinite(values) ? { values, weights } : filterSample({ values, weights }, Number.isFinite);

/** The spread is nothing, or no more than rounding (GetDist's tolerance). */
export const isFixed = ({ min, max }: Moments) => !(max - min > 1e-12 * Math.max(Math.abs(min), Math.abs(max)));

const weightSums = new WeakMap<Float64Array, { total: number; size: number }>();

/** Every parameter of a chain asks for these, and a chain's weights never change. */
function sumsOf(weights: Float64Array) {
  let sums = weightSums.get(weights);
  if (!sums) {
    const total = sum(weights);
    let squares = 0;
    for (let i = 0; i < weights.length; i++) squares += (weights[i] / total) * (weights[i] / total);
    sums = { total, size: 1 / squares };
    weightSums.set(weights, sums);
  }
  return sums;
}

export const totalWeight = (weights: Float64Array) => sumsOf(weights).total;

/** (Σw)² / Σw²: the number of equal weights that would be as good. */
export const kishSize = (weights: Float64Array) => sumsOf(weights).size;

export interface Gaussian {
  mean: Float64Array;
  covariance: Matrix;
}

function meanOf(values: Float64Array, weights: Float64Array, total: number): number {
  const origin = values[0];
  let shift = 0;
  for (let i = 0; i < values.length; i++) shift += weights[i] * (values[i] - origin);
  return origin + shift / total;
}

const BLOCK_ROWS = 2048;

/** Weighted mean and covariance of some parameters, over rows `start` to `end`. */
export function covarianceOf(
  chain: Pick<Chain, 'column' | 'weights'>,
  indices: readonly number[],
  start = 0,
  end = chain.weights.length,
): Gaussian {
  const d = indices.length;
  const total = sum(chain.weights.subarray(start, end));
  const weights = chain.weights.subarray(start, end);
  const mean = Float64Array.from(indices, (index) => meanOf(chain.column(index, start, end), weights, total));
  const scatter = zeros(d);
  const block = zeros(d, Math.min(BLOCK_ROWS, end - start));
  for (let first = start; first < end; first += block.cols) {
    const last = Math.min(end, first + block.cols);
    const roots = chain.weights.slice(first, last);
    for (let i = 0; i < roots.length; i++) roots[i] = Math.sqrt(roots[i]);
    if (roots.length < block.cols) block.data.fill(0);
    indices.forEach((index, k) => {
      const values = chain.column(index, first, last);
      const { data } = block;
      const centre = mean[k];
      for (let i = 0, p = k * block.cols; i < values.length; i++) data[p + i] = roots[i] * (values[i] - centre);
    });
    const part = symmetricProduct(block).data;
    for (let i = 0; i < part.length; i++) scatter.data[i] += part[i];
  }
  return { mean, covariance: scaled(scatter, 1 / total) };
}

/** The same, for bare columns. */
export function gaussianOf(columns: readonly Float64Array[], weights: Float64Array): Gaussian {
  const column = (index: number, start?: number, end?: number) => columns[index].subarray(start, end);
  return covarianceOf({ column, weights }, [...columns.keys()]);
}
