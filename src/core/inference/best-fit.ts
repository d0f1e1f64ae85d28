import { InputError } from '../errors';
import { namesIn } from '../formula/expression';
import { SmoothFunction } from '../formula/smooth-function';
import type { Checkpoint } from '../job';
import { inverseFromFactor, tryCholesky } from '../numerics/cholesky';
import { diagonalMatrix, type Matrix, row, sum } from '../numerics/matrix';
import { minimise } from '../numerics/newton';
import { Random } from '../numerics/random';
import type { Posterior, PosteriorFit } from './posterior';

export interface BestFit {
  x: Float64Array;
  fit: PosteriorFit;
  /** The inverse Hessian, kept no wider than the prior. */
  covariance: Matrix;
  /** False if the search stopped short, as it may along a flat direction. */
  converged: boolean;
}

const TRIES = 20_000;

/** The coordinates' starting values or, if cuts exclude them, the first point of a widening search that the cuts allow. */
function allowedStart(posterior: Posterior): Float64Array {
  const { coordinates } = posterior.problem;
  const random = Random.seeded(1);
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const x = random.normals(new Float64Array(coordinates.length)).map((z, i) => {
      const { start, step, lower, upper } = coordinates[i];
      const margin = Math.min(step, (upper - lower) / 4) / 2;
      return Math.min(upper - margin, Math.max(lower + margin, start + z * step * 30 * Math.sqrt(attempt / TRIES)));
    });
    if (posterior.fit(x).value < Infinity) return x;
  }
  throw new InputError('No point satisfies all the bounds and cuts within the model’s range');
}

/** Adds −strength × ln(distance) for each side of each cut, which keeps a search inside and lets it slide along them. */
function barrierOf({ problem: { cuts }, names }: Posterior) {
  const moving = cuts.filter(({ expression }) => namesIn(expression).length > 0);
  const quantities = new SmoothFunction(
    moving.map(({ expression }) => expression),
    names,
  );
  return (fit: PosteriorFit, x: Float64Array, strength: number): PosteriorFit => {
    const values = quantities.values(x);
    const sides = moving
      .flatMap(({ lower, upper }, k) => [
        { k, sign: 1, distance: values[k] - lower },
        { k, sign: -1, distance: upper - values[k] },
      ])
      .filter(({ distance }) => distance < Infinity);
    const derivatives = () => {
      const { gradient, hessian } = fit.derivatives();
      const jacobian = quantities.jacobian(x);
      for (const { k, sign, distance } of sides) {
        const slopes = row(jacobian, k).map((slope) => (sign * slope) / distance);
        slopes.forEach((slope, i) => {
          gradient[i] -= strength * slope;
          slopes.forEach((other, j) => (row(hessian, i)[j] += strength * slope * other));
        });
      }
      return { gradient, hessian };
    };
    return { ...fit, value: fit.value - strength * sum(sides.map(({ distance }) => Math.log(distance))), derivatives };
  };
}

/** The last leaves −ln L above its minimum by about that much for each cut that holds it. */
const BARRIERS = [1, 0.03, 1e-3, 3e-5, 1e-6];

export async function findBestFit(
  posterior: Posterior,
  checkpoint: Checkpoint,
  start = allowedStart(posterior),
): Promise<BestFit> {
  const { coordinates } = posterior.problem;
  // A flat prior's own curvature, as it were: it keeps steps finite along directions that the data do not constrain.
  const floor = coordinates.map(({ lower, upper, step }) =>
    upper - lower < Infinity ? 4 / (upper - lower) ** 2 : 1 / (300 * step) ** 2,
  );
  const evaluate = (x: Float64Array): PosteriorFit => {
    const fit = posterior.fit(x);
    const derivatives = () => {
      const result = fit.derivatives();
      floor.forEach((value, i) => (result.hessian.data[i * (floor.length + 1)] += value));
      return result;
    };
    return { ...fit, derivatives };
  };
  const options = {
    // Slopes can be infinite on a bound, as under a square root.
    lower: Float64Array.from(coordinates, ({ lower, step }) => lower + 1e-6 * step),
    upper: Float64Array.from(coordinates, ({ upper, step }) => upper - 1e-6 * step),
    tolerance: 1e-7,
    checkpoint,
    stage: 'Finding the best fit',
  };
  let best = await minimise(evaluate, start, options);
  if (!best.converged) {
    // Newton's method stalls where it meets a cut on a derived parameter.
    const withBarrier = barrierOf(posterior);
    let inner = { ...best, x: start };
    for (const strength of BARRIERS)
      inner = await minimise((x) => withBarrier(evaluate(x), x, strength), inner.x, options);
    const evaluation = evaluate(inner.x);
    if (evaluation.value < best.evaluation.value + BARRIERS[3]) best = { ...inner, evaluation };
  }
  const { x, evaluation, converged } = best;
  const factor = tryCholesky(evaluation.derivatives().hessian);
  const covariance = factor ? inverseFromFactor(factor) : diagonalMatrix(coordinates.map(({ step }) => step * step));
  return { x, fit: evaluation, covariance, converged };
}
