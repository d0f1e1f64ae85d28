import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import { inverseFromFactor, tryCholesky } from '../numerics/cholesky';
import { diagonalMatrix, type Matrix } from '../numerics/matrix';
import { minimise } from '../numerics/newton';
import { Random } from '../numerics/random';
import type { Posterior, PosteriorFit } from './posterior';

export interface BestFit {
  x: Float64Array;
  fit: PosteriorFit;
  /** The inverse Hessian, kept no wider than the prior. */
  covariance: Matrix;
  /** False if a curved cut, or a flat direction, stopped the search short. */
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
  // Slopes can be infinite on a bound, as under a square root.
  const lower = Float64Array.from(coordinates, (own) => own.lower + 1e-6 * own.step);
  const upper = Float64Array.from(coordinates, (own) => own.upper - 1e-6 * own.step);
  const { x, evaluation, converged } = await minimise(evaluate, start, {
    lower,
    upper,
    tolerance: 1e-7,
    checkpoint,
    stage: 'Finding the best fit',
  });
  const factor = tryCholesky(evaluation.derivatives().hessian);
  const covariance = factor ? inverseFromFactor(factor) : diagonalMatrix(coordinates.map(({ step }) => step * step));
  return { x, fit: evaluation, covariance, converged };
}
