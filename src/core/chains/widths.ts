// Chains can share a centre and differ in width, which R − 1 does not see.
import { maxIndex, median, variance } from 'd3-array';
import { sum } from '../numerics/matrix';
import { type Chain, evenlyWeightedRows, segments } from './chain';
import { typicalValues } from './support';

const ROWS_OF_EACH = 2000;

export interface Widths {
  index: number;
  /** R − 1 of whether a row lies between the run's quartiles. Ranks keep heavy tails from swaying it (Vehtari et al. 2021). */
  rMinusOne: number;
  /** The share of each chain that does. */
  shares: number[];
  /** The chain that is least like the others. */
  farthest: number;
}

/** For the parameter whose widths differ most. */
export function compareWidths(chain: Chain, indices: readonly number[]): Widths | undefined {
  const { weights } = chain;
  const rows = segments(chain.lengths).map(([start, end]) =>
    evenlyWeightedRows(weights.subarray(start, end), Math.min(ROWS_OF_EACH, end - start)).map((row) => row + start),
  );
  let worst: Widths | undefined;
  for (const index of indices) {
    const values = chain.column(index);
    const sorted = typicalValues({ values, weights });
    const [lower, upper] = [0.25, 0.75].map((share) => sorted[Math.floor(share * sorted.length)]);
    const shares = rows.map((taken) => {
      let between = 0;
      for (let i = 0; i < taken.length; i++) between += Number(values[taken[i]] >= lower && values[taken[i]] <= upper);
      return between / taken.length;
    });
    const usual = median(shares) ?? 0;
    const mean = sum(shares) / shares.length;
    const rMinusOne = (variance(shares) ?? 0) / (mean * (1 - mean));
    if (rMinusOne > (worst?.rMinusOne ?? 0))
      worst = { index, rMinusOne, shares, farthest: maxIndex(shares, (share) => Math.abs(share - usual)) };
  }
  return worst;
}
