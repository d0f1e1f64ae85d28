import { gather } from '../chains/chain';
import { type Gaussian, gaussianOf } from '../chains/moments';
import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import {
  cholesky,
  colour,
  halfLogDeterminant,
  inverse,
  inverseFromFactor,
  inverseTransposed,
  solve,
  tryCholesky,
} from '../numerics/cholesky';
import {
  apply,
  at,
  diagonalMatrix,
  dot,
  extent,
  fromRows,
  range,
  row,
  scaled,
  sum,
  tabulate,
  transpose,
  vector,
  zeros,
} from '../numerics/matrix';
import { minimise } from '../numerics/newton';
import { congruence, multiply } from '../numerics/products';
import { Random } from '../numerics/random';
import { drawGaussian, rowsWhere } from './gaussian-draws';

/** 1 for each row that the cuts allow, and 0 for the others. */
export type Inside = (columns: Float64Array[]) => Float64Array;

/** Below this, drawing from the fit by rejection would be slow. */
const LEAST_KEPT = 0.02;
const FEATURE_BUDGET = 2_500_000;

/** The family's features, as pairs of indices: xᵢ (with −1 as the second), then xᵢxⱼ. */
const featuresOf = (size: number) => [
  ...range(0, size).map((i) => [i, -1]),
  ...range(0, size).flatMap((i) => range(0, i + 1).map((j) => [i, j])),
];

/** The uncut Gaussian with density ∝ exp(natural · features), with ln of its integral; nothing if it has none. */
function uncutGaussian(natural: Float64Array, features: number[][], size: number) {
  const precision = zeros(size);
  features.forEach(([i, j], p) => {
    if (j >= 0) precision.data[i * size + j] = precision.data[j * size + i] = (i === j ? -2 : -1) * natural[p];
  });
  const factor = tryCholesky(precision);
  if (!factor) return undefined;
  const mean = solve(factor, natural.subarray(0, size));
  const logIntegral = dot(mean, natural) / 2 - halfLogDeterminant(factor) + (size / 2) * Math.log(2 * Math.PI);
  return { mean, covariance: inverseFromFactor(factor), logIntegral };
}

/** The features' mean and covariance under an uncut Gaussian (Isserlis). Index −1 is the constant 1. */
function featureMoments({ mean, covariance }: Gaussian, features: number[][]): Gaussian {
  const m = (i: number) => (i < 0 ? 1 : mean[i]);
  const c = (i: number, j: number) => (i < 0 || j < 0 ? 0 : at(covariance, i, j));
  return {
    mean: Float64Array.from(features, ([i, j]) => m(i) * m(j) + c(i, j)),
    covariance: tabulate(features.length, features.length, (p, q) => {
      const [[i, j], [k, l]] = [features[p], features[q]];
      return (
        c(i, k) * (c(j, l) + m(j) * m(l)) + c(i, l) * (c(j, k) + m(j) * m(k)) + m(i) * (c(j, k) * m(l) + c(j, l) * m(k))
      );
    }),
  };
}

/** Draws with a mean of exactly 0 and a covariance of exactly `variance` × I, which takes most of the noise out of sums over them. */
function balancedDraws(size: number, rows: number, variance: number) {
  const raw = drawGaussian(
    { mean: new Float64Array(size), covariance: diagonalMatrix(vector(size, () => 1)) },
    rows,
    Random.seeded(1),
  );
  const { mean, covariance } = gaussianOf(
    raw,
    vector(rows, () => 1),
  );
  const whitening = scaled(transpose(inverseTransposed(cholesky(covariance))), Math.sqrt(variance));
  return multiply(whitening, fromRows(raw.map((values, k) => values.map((value) => value - mean[k]))));
}

export interface CutGaussian extends Gaussian {
  /** The share of the uncut Gaussian that the cuts keep. */
  kept: number;
}

/**
 * The Gaussian that, once cut, has the highest likelihood for samples with these moments: the one that reproduces them.
 * Integrals over the cut region are sums over one fixed set of weighted draws. A posterior that fills its prior would send
 * the Gaussian to infinity, so the objective also pays a little, about two samples' worth, for weight outside the cuts.
 */
export async function fitCutGaussian(
  moments: Gaussian,
  effectiveSize: number,
  start: Gaussian,
  inside: Inside,
  checkpoint: Checkpoint,
): Promise<CutGaussian> {
  const size = moments.mean.length;
  const features = featuresOf(size);
  const factor = cholesky(moments.covariance);
  const whitening = transpose(inverseTransposed(factor));
  const variance = 1 + Math.min(1, 3 / size);
  const rows = Math.round(
    Math.max(30 * features.length, Math.min(8 * effectiveSize + 10_000, FEATURE_BUDGET / features.length)),
  );

  // In whitened coordinates the samples have mean 0 and covariance I.
  const draws = balancedDraws(size, rows, variance);
  const coloured = multiply(factor, draws);
  const allowed = rowsWhere(
    inside(range(0, size).map((k) => row(coloured, k).map((value) => value + moments.mean[k]))),
  );
  if (allowed.length < 5 * features.length)
    throw new InputError(
      'The prior’s bounds leave too little of a Gaussian to fit. Fit fewer bounded parameters, or use the automatic map.',
    );
  const points = range(0, size).map((k) => gather(row(draws, k), allowed));
  const columns = features.map(([i, j]) =>
    j < 0 ? points[i] : vector(allowed.length, (r) => points[i][r] * points[j][r]),
  );
  const logVolume = (size / 2) * Math.log(2 * Math.PI * variance) - Math.log(rows);
  const observed = Float64Array.from(features, ([i, j]) => Number(i === j));

  const objective = (penalty: number) => (natural: Float64Array) => {
    const uncut = uncutGaussian(natural, features, size);
    const weights = new Float64Array(allowed.length);
    columns.forEach((values, p) => {
      const coefficient = natural[p] + observed[p] / (2 * variance);
      for (let r = 0; r < weights.length; r++) weights[r] += coefficient * values[r];
    });
    const largest = extent(weights)[1];
    for (let r = 0; r < weights.length; r++) weights[r] = Math.exp(weights[r] - largest);
    const logIntegral = largest + Math.log(sum(weights)) + logVolume;
    const derivatives = () => {
      const [cut, whole] = [gaussianOf(columns, weights), featureMoments(uncut as Gaussian, features)];
      const mix = (a: Float64Array, b: Float64Array) => a.map((value, i) => value + penalty * (b[i] - value));
      const hessian = { ...cut.covariance, data: mix(cut.covariance.data, whole.covariance.data) };
      return { gradient: mix(cut.mean, whole.mean).map((value, p) => value - observed[p]), hessian };
    };
    const logKept = logIntegral - (uncut?.logIntegral ?? Infinity);
    return {
      value: logIntegral - dot(natural, observed) - penalty * logKept,
      derivatives,
      uncut,
      kept: Math.exp(logKept),
    };
  };

  const precision = inverse(congruence(whitening, start.covariance));
  const linear = apply(
    precision,
    apply(
      whitening,
      start.mean.map((value, i) => value - moments.mean[i]),
    ),
  );
  let natural: Float64Array = Float64Array.from(features, ([i, j]) =>
    j < 0 ? linear[i] : -at(precision, i, j) / (i === j ? 2 : 1),
  );
  const [lower, upper] = [-Infinity, Infinity].map((bound) => vector(features.length, () => bound));
  const solveAt = async (penalty: number) => {
    const { x, evaluation } = await minimise(objective(penalty), natural, {
      lower,
      upper,
      tolerance: 0.01 / effectiveSize,
      checkpoint,
      stage: 'Fitting the cut Gaussian',
    });
    natural = x;
    const { mean, covariance } = evaluation.uncut as Gaussian;
    return {
      mean: colour(factor, mean).map((value, i) => value + moments.mean[i]),
      covariance: congruence(factor, covariance),
      kept: Math.min(1, evaluation.kept),
    };
  };
  // The penalty is lowered in steps, as an interior-point method lowers its barrier.
  let penalty = 0.1;
  let result = await solveAt(penalty);
  while (penalty > 2 / effectiveSize) {
    penalty = Math.max(penalty / 6, 2 / effectiveSize);
    const next = await solveAt(penalty);
    if (next.kept < LEAST_KEPT) break;
    result = next;
  }
  return result;
}
