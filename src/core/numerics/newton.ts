import type { Checkpoint } from '../job';
import { solve, tryCholesky } from './cholesky';
import { at, dot, type Matrix, range, submatrix, tabulate } from './matrix';

export interface Evaluation {
  /** Infinity or NaN outside the function's domain. */
  value: number;
  /** The Hessian may be approximate: that slows the last steps and leaves the minimum where it is. */
  derivatives(): { gradient: Float64Array; hessian: Matrix };
}

export interface Minimum<E> {
  x: Float64Array;
  evaluation: E;
  iterations: number;
  converged: boolean;
  /** Indices of the coordinates that a bound holds. */
  atBound: number[];
  /** The last Newton step, in units of each coordinate's conditional width. */
  remaining: Float64Array;
}

export interface NewtonOptions {
  lower: Float64Array;
  upper: Float64Array;
  /** On gᵀH⁻¹g: for −ln L, the squared distance to the minimum in σ. */
  tolerance: number;
  checkpoint: Checkpoint;
  stage: string;
  /** The most to take. */
  iterations?: number;
}

const MAX_ITERATIONS = 100;

/** Adds to the diagonal, in proportion (Marquardt), until the matrix has a Cholesky factor. */
function dampedFactor(hessian: Matrix): Matrix | undefined {
  let factor = tryCholesky(hessian);
  for (let damping = 1e-6; !factor && damping < 1e9; damping *= 10) {
    const entry = (i: number, j: number) =>
      at(hessian, i, j) + (i === j ? damping * (Math.abs(at(hessian, i, i)) || 1) : 0);
    factor = tryCholesky(tabulate(hessian.rows, hessian.rows, entry));
  }
  return factor;
}

/** Newton's method with a backtracking line search, projected on to a box. */
export async function minimise<E extends Evaluation>(
  evaluate: (x: Float64Array) => E,
  start: Float64Array,
  { lower, upper, tolerance, checkpoint, stage, iterations: most = MAX_ITERATIONS }: NewtonOptions,
): Promise<Minimum<E>> {
  const clamp = (value: number, i: number) => Math.min(upper[i], Math.max(lower[i], value));
  let x = start.map(clamp);
  let evaluation = evaluate(x);
  for (let iterations = 0; ; iterations++) {
    await checkpoint(stage);
    const { gradient, hessian } = evaluation.derivatives();
    const held = (i: number) => (x[i] <= lower[i] && gradient[i] > 0) || (x[i] >= upper[i] && gradient[i] < 0);
    const free = range(0, x.length).filter((i) => !held(i));
    const factor = dampedFactor(submatrix(hessian, free));
    const step = new Float64Array(x.length);
    if (factor)
      solve(
        factor,
        Float64Array.from(free, (i) => -gradient[i]),
      ).forEach((value, k) => (step[free[k]] = value));
    const decrement = factor ? -dot(gradient, step) : Number.NaN;
    const finish = (converged: boolean): Minimum<E> => ({
      x,
      evaluation,
      iterations,
      converged,
      atBound: range(0, x.length).filter(held),
      remaining: step.map((value, i) => value * Math.sqrt(Math.abs(at(hessian, i, i)))),
    });
    if (decrement < tolerance) return finish(true);
    if (iterations === most || Number.isNaN(decrement)) return finish(false);

    // Close to the minimum the gain is lost in the rounding of the value.
    const ceiling = evaluation.value + 1e-12 * Math.abs(evaluation.value);
    for (let length = 1; ; length /= 3) {
      if (length < 1e-9) return finish(false);
      const trial = x.map((value, i) => clamp(value + length * step[i], i));
      const next = evaluate(trial);
      if (next.value <= ceiling) {
        x = trial;
        evaluation = next;
        break;
      }
      await checkpoint(stage);
    }
  }
}
