import { greatest } from 'd3-array';
import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import { expansionAt, quadraticNoise } from '../likelihoods/bandpowers/expansion';
import { covarianceAt, FixedCovariance, noiseModel } from '../likelihoods/bandpowers/noise';
import { inverse, NotPositiveDefinite } from '../numerics/cholesky';
import { apply, at, deviations, type Matrix, range, submatrix, vector } from '../numerics/matrix';
import { minimise } from '../numerics/newton';
import { LiteObjective } from './objective';
import type { LiteProblem } from './problem';

export interface Reconstruction {
  /** The nuisance parameters and then the CMB-only band powers, at the minimum. */
  x: Float64Array;
  /** The inverse of the whole Hessian, in the same order. */
  jointCovariance: Matrix;
  powers: Float64Array;
  /** Of the band powers, marginalised over the nuisance parameters. */
  covariance: Matrix;
  nuisance: { name: string; value: number; sd: number }[];
  /** The multi-frequency band powers at the minimum. */
  model: Float64Array;
  negLogLike: number;
  chi2: number;
  iterations: number;
}

/** Marginalising may widen a parameter this much, in variance, before rounding decides the result. */
const MOST_INFLATION = 1e8;

/** Foregrounds widen a band power's error a few times. One that widens it a hundred times is imitating the CMB. */
const MOST_BAND_INFLATION = 1e4;

/** The nuisance parameter that is most to blame, if marginalising leaves nothing of some band power. */
function imitator(hessian: Matrix, covariance: Matrix, count: number): number | undefined {
  const bands = range(count, hessian.rows);
  const conditional = inverse(submatrix(hessian, bands));
  const lost = bands.find((i, k) => at(covariance, i, i) > MOST_BAND_INFLATION * at(conditional, k, k));
  if (lost === undefined) return undefined;
  return greatest(range(0, count), (k) => at(covariance, lost, k) ** 2 / at(covariance, k, k));
}

/** Band powers go first in the factorisation, so that a degeneracy is laid to the nuisance parameter that causes it. */
function checkedInverse(hessian: Matrix, { names, problem }: LiteObjective): Matrix {
  const count = problem.nuisance.length;
  const order = [...range(count, names.length), ...range(0, count)];
  const degenerate = (index: number) =>
    new InputError(
      `${problem.name}: the data cannot tell ${names[index]} from the other unknowns, so there is no covariance. Give it a prior or a narrower one, or switch it off.`,
    );
  let covariance: Matrix;
  try {
    covariance = submatrix(
      inverse(submatrix(hessian, order)),
      range(0, names.length).map((i) => order.indexOf(i)),
    );
  } catch (error) {
    throw error instanceof NotPositiveDefinite ? degenerate(order[error.index]) : error;
  }
  const inflated =
    range(0, names.length).find((i) => at(covariance, i, i) * at(hessian, i, i) > MOST_INFLATION) ??
    imitator(hessian, covariance, count);
  if (inflated !== undefined) throw degenerate(inflated);
  return covariance;
}

function assertFinite(objective: LiteObjective): void {
  const { terms, nuisance, name } = objective.problem;
  const x = vector(objective.names.length, (i) => nuisance[i]?.start ?? 0);
  const isFiniteIn = (included?: (term: number) => boolean) =>
    objective.model.predict(x, objective.spread(x), undefined, included).every(Number.isFinite);
  const broken = isFiniteIn() ? undefined : terms.find((_, t) => !isFiniteIn((term) => term === t));
  if (broken)
    throw new InputError(
      `${name}: the foreground ${broken.label} has no finite value at some multipoles, with its parameters at their starting values.`,
    );
}

/** One minimisation and one exact Hessian (section 3 of Balkenhol 2024). */
export async function reconstruct(problem: LiteProblem, checkpoint: Checkpoint): Promise<Reconstruction> {
  const { noise, nuisance, name } = problem;
  const objective = new LiteObjective(problem);
  const options = { ...objective.box(), checkpoint, stage: 'Minimising' };
  assertFinite(objective);
  const start = objective.start(noise.data);

  // Steps with the beam covariance frozen need no factorisation, and bring the search close.
  const frozen = new FixedCovariance(
    covarianceAt(noise, objective.model.predict(start, objective.spread(start))),
  ).against(noise.data);
  const near = await minimise((x) => objective.evaluate(x, frozen, 'gauss-newton'), start, {
    ...options,
    tolerance: 0.1,
  });
  const exact = noise.beam ? noiseModel(noise) : frozen;
  const minimum = await minimise((x) => objective.evaluate(x, exact, 'curved'), near.x, {
    ...options,
    tolerance: 1e-4,
  });

  const { x: close, evaluation, atBound, converged, remaining } = minimum;
  if (atBound.length) {
    const { name: held, lower, upper } = nuisance[atBound[0]];
    const bound = close[atBound[0]] - lower < upper - close[atBound[0]] ? lower : upper;
    throw new InputError(
      `${name}: the fit ends with ${held} on its bound of ${bound}, where the Hessian gives no covariance. Narrow its prior, or switch it off.`,
    );
  }
  await checkpoint('Taking the Hessian');
  // The search stopped within 0.01σ. Over that distance −ln L is quadratic in the band powers, though the model still curves.
  const expansion = expansionAt(evaluation.model, evaluation.fit);
  const local = quadraticNoise(expansion.hessian)(expansion);
  const newtonStep = (from: Float64Array) => {
    const { gradient, hessian } = objective.evaluate(from, local, 'exact').derivatives();
    const covariance = checkedInverse(hessian, objective);
    return { x: apply(covariance, gradient).map((step, i) => from[i] - step), jointCovariance: covariance };
  };
  const nearer = newtonStep(close);
  if (!converged) {
    const distances = remaining.map(Math.abs);
    throw new InputError(
      `${name}: the fit did not converge; ${objective.names[distances.indexOf(Math.max(...distances))]} was still moving most. Give it a prior, or switch it off.`,
    );
  }
  const { x, jointCovariance } = newtonStep(nearer.x);
  const { model, value, fit } = objective.evaluate(x, exact, 'curved');
  const sds = deviations(jointCovariance);
  return {
    x,
    jointCovariance,
    powers: x.slice(nuisance.length),
    covariance: submatrix(jointCovariance, range(nuisance.length, x.length)),
    nuisance: nuisance.map((parameter, i) => ({ name: parameter.name, value: x[i], sd: sds[i] })),
    model,
    negLogLike: value,
    chi2: fit.chi2,
    iterations: near.iterations + minimum.iterations,
  };
}
