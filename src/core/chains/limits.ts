import { sum } from '../numerics/matrix';
import { normalQuantile } from '../numerics/special';
import { densityAt, type Marginal, positionOf } from './marginal';

export interface Limit {
  level: number;
  lower: number;
  upper: number;
  /** An upper limit is quoted as x < upper, a lower limit as x > lower. */
  type: 'two-tail' | 'upper-limit' | 'lower-limit' | 'unconstrained';
}

/** The height above which the curve holds `level` of its area, between the heights of neighbouring cells. */
function enclosingHeight(density: Float64Array, level: number): number {
  const heights = density.toSorted();
  let outside = (1 - level) * sum(density);
  let i = 0;
  while (i < heights.length - 2 && outside > heights[i]) outside -= heights[i++];
  return heights[i] + (outside / heights[i]) * (heights[i + 1] - heights[i]);
}

/** GetDist's rule for one- and two-tailed limits. `level` is one of LEVELS. */
export function limitOf({ curve, edges, range, quantiles }: Marginal, level: number): Limit {
  const { density } = curve;
  const quantile = (share: number) => quantiles.get(share) as number;
  const [first, last] = [density[0], density[density.length - 1]];
  const gaussianEdge = Math.exp(-0.5 * normalQuantile((1 - level) / 2) ** 2);
  const height = enclosingHeight(density, level);
  const fills = edges.atLower && edges.atUpper && Math.min(first, last) > gaussianEdge;
  if (fills || Math.min(first, last) >= height)
    return { level, lower: range[0], upper: range[1], type: 'unconstrained' };
  if (first >= height) return { level, lower: range[0], upper: quantile(level), type: 'upper-limit' };
  if (last >= height) return { level, lower: quantile(1 - level), upper: range[1], type: 'lower-limit' };

  const [lower, upper] = [quantile((1 - level) / 2), quantile((1 + level) / 2)];
  if (Math.abs(densityAt(curve, lower) - densityAt(curve, upper)) < 0.05)
    return { level, lower, upper, type: 'two-tail' };
  const crossing = (cell: number) =>
    positionOf(curve, cell + (height - density[cell]) / (density[cell + 1] - density[cell]));
  return {
    level,
    lower: crossing(density.findIndex((value) => value >= height) - 1),
    upper: crossing(density.findLastIndex((value) => value >= height)),
    type: 'two-tail',
  };
}
