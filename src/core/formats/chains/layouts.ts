// What rows of bare numbers most resemble. It is only ever offered, never applied.
import { gaussianOf } from '../../chains/moments';
import { inverseTransposed, tryCholesky } from '../../numerics/cholesky';
import { dot, row, sum, tabulate, vector } from '../../numerics/matrix';
import { multiply } from '../../numerics/products';
import { looksNested } from './getdist';
import { unitWeights } from './rows';
import type { Layout } from './source';

/** A column goes with χ² if it is at least this well correlated with it. */
const FOLLOWS = 0.6;
const MOST_COLUMNS = 60;

/** The slope of `values` against the rows' χ² under their own Gaussian: ½ for −ln L, 1 for −2 ln L, and 0 if it is no likelihood. */
function slopeWithChi2(values: Float64Array, parameters: readonly Float64Array[]): number {
  const varying = parameters
    .filter((parameter) => parameter.some((value) => value !== parameter[0]))
    .slice(0, MOST_COLUMNS);
  const ones = unitWeights(values.length);
  if (varying.length === 0 || values.length < 3 * varying.length + 10) return 0;
  const { mean, covariance } = gaussianOf(varying, ones);
  const factor = tryCholesky(covariance);
  if (!factor) return 0;
  const offsets = tabulate(values.length, varying.length, (i, k) => varying[k][i] - mean[k]);
  const whitened = multiply(offsets, inverseTransposed(factor));
  const chi2 = vector(values.length, (i) => dot(row(whitened, i), row(whitened, i)));
  const [xx, xy, , yy] = gaussianOf([chi2, values], ones).covariance.data;
  return xy * xy > FOLLOWS ** 2 * xx * yy ? xy / xx : 0;
}

const ROWS_COMPARED = 2000;

/** The same, from some of the rows. */
export function likelihoodSlope(values: Float64Array, parameters: readonly Float64Array[]): number {
  const stride = Math.ceil(values.length / ROWS_COMPARED);
  const some = (column: Float64Array) => vector(Math.floor(values.length / stride), (i) => column[i * stride]);
  return slopeWithChi2(some(values), parameters.slice(0, MOST_COLUMNS).map(some));
}

const shareRising = (values: Float64Array) =>
  sum(values.map((value, i) => Number(value >= values[i - 1]))) / values.length;

export function guessLayout(columns: readonly Float64Array[]): Layout {
  if (columns.length < 3) return 'table';
  const [weights, second, ...rest] = columns;
  const countsRows = weights.every((value, i) => i === 0 || value > weights[i - 1]);
  if (weights.every((weight) => Number.isInteger(weight) && weight > 0) && !countsRows) return 'cosmomc';
  if (weights.every((weight) => weight >= 0) && !(countsRows && weights.every(Number.isInteger))) {
    if (weights.every((weight) => weight <= 1) && looksNested(weights, second)) return 'multinest';
    const slope = slopeWithChi2(second, rest);
    if (slope > 0) return slope > 0.75 && slope < 1.5 ? 'multinest' : 'cosmomc';
  }
  const last = columns[columns.length - 1];
  const isLikelihood =
    slopeWithChi2(last, columns.slice(0, -1)) < 0 || (shareRising(last) > 0.9 && !last.every(Number.isInteger));
  return isLikelihood ? 'equal-weights' : 'table';
}
