import { Program } from '../formula/program';
import { expansionAt, quadraticNoise } from '../likelihoods/expansion';
import { covarianceAt, FixedCovariance, type Noise, type NoiseModel, noiseModel } from '../likelihoods/noise';
import { Posterior } from '../likelihoods/posterior';
import type { Problem } from '../likelihoods/problem';
import { LiteObjective } from '../lite/objective';
import type { LiteProblem } from '../lite/problem';
import { cholesky, colour, inverse } from '../numerics/cholesky';
import { apply, dot, type Matrix } from '../numerics/matrix';
import { Random } from '../numerics/random';

export interface MockContext {
  /** The multi-frequency posterior, the true point, the band powers there, and the inverse Hessian. */
  full: { problem: Problem; x: Float64Array; model: Float64Array; covariance: Matrix };
  /** The reconstruction of those band powers without scatter. */
  reconstruction: { problem: LiteProblem; x: Float64Array; model: Float64Array; covariance: Matrix };
  /** Its lite posterior, whose calibration prior is centred on 1, with the best fit. */
  lite: {
    problem: Problem;
    x: Float64Array;
    covariance: Matrix;
    calibrations: { coordinate: number; unknown: number }[];
    calibrationCovariance?: Matrix;
  };
  /** The parameters to compare. */
  names: string[];
  seed: number;
}

export interface Mock {
  /** Best fits of the named parameters. */
  full: number[];
  /** With the lite calibration prior centred on 1, and on the fitted value. */
  unity: number[];
  fitted: number[];
  /** The reconstruction's minimum. */
  negLogLike: number;
}

/** In Δχ²: a fit is left within about 0.005σ of its minimum, and the last step, which is taken, closes most of that. */
const TOLERANCE = 3e-5;
const MAX_STEPS = 60;

/** Newton's method with a fixed inverse Hessian, which serves every mock. A step towards a bound goes only part of the way. */
function descend(
  gradientAt: (x: Float64Array) => Float64Array,
  start: Float64Array,
  covariance: Matrix,
  lower: ArrayLike<number>,
): Float64Array {
  const probe = (x: Float64Array) => {
    const gradient = gradientAt(x);
    const step = apply(covariance, gradient);
    return { x, step, decrement: dot(step, gradient) };
  };
  let here = probe(start);
  for (let iteration = 0, length = 1; iteration < MAX_STEPS; iteration++) {
    const { x, step, decrement } = here;
    const room = x.reduce(
      (least, value, i) => (step[i] > 0 ? Math.min(least, (0.7 * (value - lower[i])) / step[i]) : least),
      length,
    );
    const moved = x.map((value, i) => value - room * step[i]);
    if (decrement * room <= TOLERANCE) return moved;
    // Where the model curves, a whole step can overshoot.
    const next = probe(moved);
    if (next.decrement < decrement) [here, length] = [next, Math.min(1, 1.5 * length)];
    else length = room / 2;
  }
  return here.x;
}

type Minimiser = (approximate: NoiseModel, start?: Float64Array) => { x: Float64Array; model: Float64Array };

/**
 * Fits any data near `centre`: first under an expansion about the centre, then under one that has the exact value and the exact
 * slope of χ² at that result. The determinant's slope, which is small and would cost an inverse, stays linear in the model.
 */
function fitter(noise: Noise, centre: Float64Array) {
  const expansion = expansionAt(centre, noiseModel({ ...noise, data: centre }).at(centre));
  const quadratic = quadraticNoise(expansion.hessian);
  const fixed = new FixedCovariance(covarianceAt(noise, centre));
  const determinantSlope = (model: Float64Array) => {
    const misfit = fixed.against(centre).at(model).gradient();
    return quadratic(expansion)
      .at(model)
      .gradient()
      .map((value, i) => value - misfit[i]);
  };
  const add = (a: Float64Array, b: Float64Array) => a.map((value, i) => value + b[i]);
  return (data: Float64Array, minimise: Minimiser) => {
    const own = fixed.against(data);
    const first = minimise(
      quadratic({ model: centre, value: 0, gradient: add(expansion.gradient, own.at(centre).gradient()) }),
    );
    const exact = (noise.beam ? noiseModel({ ...noise, data }) : own).at(first.model);
    const gradient = exact.misfitGradient
      ? add(exact.misfitGradient(), determinantSlope(first.model))
      : exact.gradient();
    const corrected = quadratic({ model: first.model, value: exact.value, gradient });
    const { x, model } = minimise(corrected, first.x);
    return { x, value: corrected.value(model) };
  };
}

/** Each task is a list of mocks, by number. A mock is reconstructed, and both likelihoods are fitted to it. */
export function mocking({ full, reconstruction, lite, names, seed }: MockContext): (indices: number[]) => Mock[] {
  const [{ noise }] = full.problem.bands;
  const scatter = cholesky(covarianceAt(noise, full.model));
  const objective = new LiteObjective(reconstruction.problem);
  const [fitFull, fitReconstruction] = [
    fitter(noise, full.model),
    fitter(reconstruction.problem.noise, reconstruction.model),
  ];
  const liteCovariance = new FixedCovariance(lite.problem.bands[0].noise.covariance);
  const calibrationPrecision = lite.calibrationCovariance && inverse(lite.calibrationCovariance);
  const [fullSide, liteSide] = [full.problem, lite.problem].map((problem) => {
    const posterior = new Posterior(problem);
    const program = new Program(
      names.map((name) => problem.outputs.filter(({ parameter }) => parameter.name === name)[0].expression),
      posterior.names,
    );
    return {
      posterior,
      lower: problem.coordinates.map(({ lower }) => lower),
      report: (x: Float64Array) => [...program.evaluate(x)],
    };
  });

  fullSide.posterior.expandShapesAbout(full.x);
  objective.model.expandShapesAbout(reconstruction.x);

  function liteFit(powers: Float64Array, centres: number[]): number[] {
    const own = liteCovariance.against(powers);
    // Moving a Gaussian prior's centre adds a constant to its gradient.
    const pull =
      calibrationPrecision &&
      apply(
        calibrationPrecision,
        Float64Array.from(centres, (centre) => 1 - centre),
      );
    const gradientAt = (x: Float64Array) => {
      const { gradient } = liteSide.posterior.slope(x, [own]);
      if (pull) lite.calibrations.forEach(({ coordinate }, k) => (gradient[coordinate] += pull[k]));
      return gradient;
    };
    return liteSide.report(descend(gradientAt, lite.x, lite.covariance, liteSide.lower));
  }

  return (indices) =>
    indices.map((index) => {
      const offsets = colour(scatter, Random.seeded(seed + 7919 * index).normals(new Float64Array(full.model.length)));
      const data = full.model.map((value, i) => value + offsets[i]);
      const best = fitFull(data, (approximate, start = full.x) => {
        const x = descend(
          (point) => fullSide.posterior.slope(point, [approximate]).gradient,
          start,
          full.covariance,
          fullSide.lower,
        );
        return { x, model: fullSide.posterior.slope(x, [approximate]).models[0] };
      });
      const modelAt = (x: Float64Array) => objective.model.predict(x, objective.spread(x));
      const minimum = fitReconstruction(data, (approximate, start = reconstruction.x) => {
        const gradientAt = (x: Float64Array) => objective.gradient(x, approximate.at(modelAt(x)).gradient());
        const x = descend(gradientAt, start, reconstruction.covariance, objective.box().lower);
        return { x, model: modelAt(x) };
      });
      const powers = minimum.x.slice(reconstruction.problem.nuisance.length);
      return {
        full: fullSide.report(best.x),
        unity: liteFit(
          powers,
          lite.calibrations.map(() => 1),
        ),
        fitted: liteFit(
          powers,
          lite.calibrations.map(({ unknown }) => minimum.x[unknown]),
        ),
        negLogLike: minimum.value + objective.penalty(minimum.x),
      };
    });
}
