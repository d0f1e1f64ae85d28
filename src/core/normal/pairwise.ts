// Section 4 of Chu, Kaplinghat & Knox (2003).
import { type Gaussian, gaussianOf, kishSize } from '../chains/moments';
import type { Checkpoint } from '../job';
import { cholesky, inverseTransposed, solve, tryCholesky } from '../numerics/cholesky';
import { symmetricEigen } from '../numerics/eigen';
import {
  apply,
  at,
  correlationOf,
  deviations,
  diagonalMatrix,
  type Matrix,
  range,
  row,
  tabulate,
  transpose,
  vector,
  zeros,
} from '../numerics/matrix';
import { congruence } from '../numerics/products';

export const BINS = 50;
/** The histogram spans this many deviations on each side. */
export const REACH = 4.5;
const WIDTH = (2 * REACH) / BINS;
const CENTRES = vector(BINS, (i) => -REACH + (i + 0.5) * WIDTH);
const MAX_ROUNDS = 15;
const TOLERANCE = 0.01;
/** Powers of x and y in the terms of ln L. */
const TERMS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [2, 0],
  [1, 1],
  [0, 2],
];

/** In units of the histogram's axes. */
export interface PairFit {
  mean: [number, number];
  /** xx, xy, yy. */
  covariance: [number, number, number];
}

/** Σ grid × xᵃ yᵇ at index 5a + b, for a + b ≤ 4. */
function gridMoments(grid: Float64Array): Float64Array {
  const moments = new Float64Array(25);
  for (let j = 0; j < BINS; j++) {
    let [s0, s1, s2, s3, s4] = [0, 0, 0, 0, 0];
    for (let i = 0; i < BINS; i++) {
      const x = CENTRES[i];
      const first = grid[j * BINS + i] * x;
      s0 += grid[j * BINS + i];
      s1 += first;
      s2 += first * x;
      s3 += first * x * x;
      s4 += first * x * x * x;
    }
    for (let b = 0, power = 1; b <= 4; b++, power *= CENTRES[j]) {
      moments[b] += s0 * power;
      moments[5 + b] += s1 * power;
      moments[10 + b] += s2 * power;
      moments[15 + b] += s3 * power;
      moments[20 + b] += s4 * power;
    }
  }
  return moments;
}

function modelGrid([c, cx, cy, cxx, cxy, cyy]: Float64Array): Float64Array {
  const grid = new Float64Array(BINS * BINS);
  for (let j = 0; j < BINS; j++) {
    const y = CENTRES[j];
    for (let i = 0; i < BINS; i++) {
      const exponent = c + y * (cy + cyy * y) + CENTRES[i] * (cx + cxy * y + cxx * CENTRES[i]);
      if (exponent > -30) grid[j * BINS + i] = Math.exp(exponent);
    }
  }
  return grid;
}

/** The 2D Gaussian of highest Poisson likelihood for a histogram that sums to 1, and its value in each bin. */
export function fitHistogram(histogram: Float64Array): PairFit & { model: Float64Array } {
  const data = gridMoments(histogram);
  const [x, y] = [data[5], data[1]];
  const plain: PairFit = { mean: [x, y], covariance: [data[10] - x * x, data[6] - x * y, data[2] - y * y] };
  const [xx, xy, yy] = plain.covariance;
  const determinant = xx * yy - xy * xy;
  const [fxx, fxy, fyy] = [yy / determinant, -xy / determinant, xx / determinant];
  const peak =
    Math.log(WIDTH ** 2 / (2 * Math.PI * Math.sqrt(determinant))) - (fxx * x * x + 2 * fxy * x * y + fyy * y * y) / 2;
  const c = Float64Array.of(peak, fxx * x + fxy * y, fxy * x + fyy * y, -fxx / 2, -fxy, -fyy / 2);
  for (let iteration = 0; iteration < 12; iteration++) {
    const model = modelGrid(c);
    const moments = gridMoments(model);
    const factor = tryCholesky(
      tabulate(6, 6, (p, q) => moments[5 * (TERMS[p][0] + TERMS[q][0]) + TERMS[p][1] + TERMS[q][1]]),
    );
    if (!factor) break;
    const step = solve(
      factor,
      Float64Array.from(TERMS, ([a, b]) => data[5 * a + b] - moments[5 * a + b]),
    );
    step.forEach((value, p) => (c[p] += value));
    if (Math.hypot(...step) > 1e-3 * Math.hypot(...c.subarray(3))) continue;
    const scale = 4 * c[3] * c[5] - c[4] * c[4];
    if (!(scale > 0 && c[3] < 0)) break;
    const [vxx, vxy, vyy] = [(-2 * c[5]) / scale, c[4] / scale, (-2 * c[3]) / scale];
    // Binning adds WIDTH² / 12 to each variance (Sheppard).
    return {
      mean: [vxx * c[1] + vxy * c[2], vxy * c[1] + vyy * c[2]],
      covariance: [vxx - WIDTH ** 2 / 12, vxy, vyy - WIDTH ** 2 / 12],
      model,
    };
  }
  // A ridge thinner than a bin has no best Gaussian. Its moments serve until the eigenbasis resolves it.
  return { ...plain, model: new Float64Array(BINS * BINS) };
}

/** Each row's bin along a direction of unit variance, or BINS if it falls outside. */
export function binIndices(
  columns: readonly Float64Array[],
  centre: Float64Array,
  direction: Float64Array,
): Uint8Array {
  const positions = new Float64Array(columns[0].length).fill(REACH / WIDTH);
  columns.forEach((values, k) => {
    const [factor, origin] = [direction[k] / WIDTH, centre[k]];
    if (factor !== 0) for (let i = 0; i < values.length; i++) positions[i] += factor * (values[i] - origin);
  });
  const indices = new Uint8Array(positions.length);
  for (let i = 0; i < positions.length; i++)
    indices[i] = positions[i] >= 0 && positions[i] < BINS ? positions[i] : BINS;
  return indices;
}

export function pairHistogram(xs: Uint8Array, ys: Uint8Array, weights: Float64Array): Float64Array {
  const histogram = new Float64Array(BINS * BINS);
  let total = 0;
  for (let i = 0; i < weights.length; i++) {
    if (xs[i] === BINS || ys[i] === BINS) continue;
    histogram[ys[i] * BINS + xs[i]] += weights[i];
    total += weights[i];
  }
  for (let i = 0; i < histogram.length; i++) histogram[i] /= total;
  return histogram;
}

/** Raises the diagonal by `step`, doubling it until the matrix is positive definite. */
function repaired(matrix: Matrix, step: number): { matrix: Matrix; inflation: number } {
  for (let inflation = 0; inflation < 1e6; inflation = Math.max(step, 2 * inflation)) {
    const raised = tabulate(matrix.rows, matrix.rows, (i, j) => at(matrix, i, j) + (i === j ? inflation : 0));
    if (tryCholesky(raised)) return { matrix: raised, inflation };
  }
  throw new Error('The pairwise fits gave no usable covariance');
}

/** Fits every pair along the rows of `basis`. Off-diagonal elements are each fitted once; means and variances are averaged. */
async function fitPairs(
  columns: readonly Float64Array[],
  weights: Float64Array,
  centre: Float64Array,
  basis: Matrix,
  checkpoint: () => Promise<void> | void,
) {
  const size = columns.length;
  const [mean, covariance] = [new Float64Array(size), zeros(size)];
  const bins: Uint8Array[] = [];
  for (const j of range(0, size)) {
    await checkpoint();
    bins.push(binIndices(columns, centre, row(basis, j)));
    for (const i of range(0, j)) {
      const fit = fitHistogram(pairHistogram(bins[i], bins[j], weights));
      mean[i] += fit.mean[0] / (size - 1);
      mean[j] += fit.mean[1] / (size - 1);
      covariance.data[i * (size + 1)] += fit.covariance[0] / (size - 1);
      covariance.data[j * (size + 1)] += fit.covariance[2] / (size - 1);
      covariance.data[i * size + j] = covariance.data[j * size + i] = fit.covariance[1];
    }
  }
  return { mean, covariance };
}

export interface PairwiseFit extends Gaussian {
  /** The largest fractional change of a variance, along any direction, in each round. The first is from the chain's moments. */
  changes: number[];
  /** What the first round added to its unit variances to be positive definite. */
  inflation: number;
}

/** `repairStep` is the first amount added to a diagonal that needs it. The result does not depend on it. */
export async function fitPairwise(
  columns: readonly Float64Array[],
  weights: Float64Array,
  checkpoint: Checkpoint,
  repairStep = 0.01,
): Promise<PairwiseFit> {
  const size = columns.length;
  let fit: PairwiseFit = { ...gaussianOf(columns, weights), changes: [], inflation: 0 };
  if (size === 1) return fit;
  let basis = diagonalMatrix(deviations(fit.covariance).map((sd) => 1 / sd));
  let inverseBasis = diagonalMatrix(deviations(fit.covariance));
  while (fit.changes.length < MAX_ROUNDS) {
    const pairs = await fitPairs(columns, weights, fit.mean, basis, () => checkpoint('Fitting pairs'));
    const { matrix, inflation } = repaired(pairs.covariance, repairStep);
    const covariance = congruence(inverseBasis, matrix);
    const ratios = symmetricEigen(
      congruence(transpose(inverseTransposed(cholesky(fit.covariance))), covariance),
    ).values;
    const change = Math.max(ratios[0] - 1, 1 - ratios[size - 1]);
    const { mean, changes } = fit;
    fit = {
      mean: apply(inverseBasis, pairs.mean).map((shift, i) => mean[i] + shift),
      covariance,
      changes: [...changes, change],
      inflation: changes.length ? fit.inflation : inflation,
    };
    // Binning afresh in each basis leaves a jitter of the order of the rows' own noise.
    if (changes.length > 0 && change < Math.max(TOLERANCE, 1 / Math.sqrt(kishSize(weights)))) break;

    // Eigenmodes of the correlation matrix, since those of the covariance would depend on the units.
    const sds = deviations(covariance);
    const { values, vectors } = symmetricEigen(correlationOf(covariance));
    basis = tabulate(size, size, (k, i) => at(vectors, k, i) / (sds[i] * Math.sqrt(values[k])));
    inverseBasis = tabulate(size, size, (i, k) => at(vectors, k, i) * sds[i] * Math.sqrt(values[k]));
  }
  return fit;
}
