// Where a sample lies: on a few values, or on islands that are far apart.
import { vector } from '../numerics/matrix';
import { evenlyWeightedRows, gather } from './chain';
import { type Sample, totalWeight } from './moments';

/** A parameter that takes only a few values. */
export interface Bars {
  /** Ascending. */
  values: Float64Array;
  shares: Float64Array;
  /** The least distance between two values. */
  step: number;
}

const MOST_VALUES = 64;
/** Rows for each value, short of which a sample may just be small. */
const LEAST_REPEATS = 4;

export function barsOf({ values, weights }: Sample): Bars | undefined {
  const weightAt = new Map<number, number>();
  const most = Math.min(MOST_VALUES, values.length / LEAST_REPEATS);
  for (let i = 0; i < values.length; i++) {
    weightAt.set(values[i], (weightAt.get(values[i]) ?? 0) + weights[i]);
    if (weightAt.size > most) return undefined;
  }
  const sorted = Float64Array.from(weightAt.keys()).sort();
  return {
    values: sorted,
    shares: sorted.map((value) => (weightAt.get(value) as number) / totalWeight(weights)),
    step: Math.min(...vector(sorted.length - 1, (k) => sorted[k + 1] - sorted[k])),
  };
}

const TYPICAL_ROWS = 2000;
const typical = new WeakMap<Float64Array, Int32Array>();

/** Rows drawn by weight. Every parameter of a chain asks for the same ones. */
export function typicalRowsOf(weights: Float64Array): Int32Array {
  const rows = typical.get(weights) ?? evenlyWeightedRows(weights, Math.min(TYPICAL_ROWS, 4 * weights.length));
  typical.set(weights, rows);
  return rows;
}

/** Ascending, and of equal weight. */
export const typicalValues = ({ values, weights }: Sample) => gather(values, typicalRowsOf(weights)).sort();

/** An island holds at least this share of the weight, and this many effective samples. */
const LEAST_SHARE = 0.005;
const LEAST_SAMPLES = 15;
/** A gap is this many times as wide as the shores on its two sides, and this share of the whole. */
const GAP_TO_SHORES = 3;
const GAP_TO_WHOLE = 0.04;

/** A point in each gap that is too wide for one kernel to serve both sides. A few stray rows do not close a gap. */
export function gapsIn(sample: Sample, size: number): number[] {
  const sorted = typicalValues(sample);
  const shore = Math.ceil(sorted.length * Math.max(LEAST_SHARE, LEAST_SAMPLES / size));
  const strays = Math.ceil(shore / 2);
  const least = GAP_TO_WHOLE * (sorted[sorted.length - 1 - strays] - sorted[strays]);
  const gaps: number[] = [];
  for (let left = shore; left + strays + shore < sorted.length; left++) {
    const right = left + strays;
    const shores = sorted[left] - sorted[left - shore] + sorted[right + shore] - sorted[right];
    if (!(sorted[right] - sorted[left] > Math.max(least, GAP_TO_SHORES * shores))) continue;
    const steps = vector(strays, (k) => sorted[left + k + 1] - sorted[left + k]);
    const widest = left + steps.indexOf(Math.max(...steps));
    gaps.push((sorted[widest] + sorted[widest + 1]) / 2);
    left = right + strays;
  }
  return gaps;
}
