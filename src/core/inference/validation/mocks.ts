import { Program } from '../../formula/program';
import { expansionAt, quadraticNoise } from '../../likelihoods/bandpowers/expansion';
import {
  covarianceAt,
  FixedCovariance,
  type Noise,
  type NoiseModel,
  noiseModel,
} from '../../likelihoods/bandpowers/noise';
import { LiteObjective } from '../../lite/objective';
import type { LiteProblem } from '../../lite/problem';
import { cholesky, colour, inverse } from '../../numerics/cholesky';
import { apply, concatenate, dot, type Matrix } from '../../numerics/matrix';
import { Random } from '../../numerics/random';
import { Posterior } from '../posterior';
import type { Problem } from '../problem';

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
  const precision = fixed.precision().data;
  const determinant = quadraticNoise({
    ...expansion.hessian,
    data: expansion.hessian.data.map((value, i) => value - precision[i]),
  })(expansion);
  const determinantSlope = (model: Float64Array) => determinant.at(model).gradient();
  const add = (a: Float64Array, b: Float64Array) => a.map((value, i) => value + b[i]);
  return (data: Float64Array, minimise: Minimiser) => {
    const fullTerm = fixed.against(data);
    const first = minimise(
      quadratic({ model: centre, value: 0, gradient: add(expansion.gradient, fullTerm.at(centre).gradient()) }),
    );
    const exact = (noise.beam ? noiseModel({ ...noise, data }) : fullTerm).at(first.model);
    const gradient = exact.misfitGradient
      ? add(exact.misfitGradient(), determinantSlope(first.model))
      : exact.gradient();
    const corrected = quadratic({ model: first.model, value: exact.value, gradient });
    const { x, model } = minimise(corrected, first.x);
    const curvature = (direction: Float64Array) => {
      if (!exact.misfitCurvature) return apply(expansion.hessian, direction);
      const slope = determinantSlope(add(centre, direction));
      return exact.misfitCurvature(direction).map((value, i) => value + slope[i] - expansion.gradient[i]);
    };
    return { x, fit: corrected.at(model), curvature };
  };
}

/** `scatter` is the Cholesky factor of the covariance. */
export function mockData(model: Float64Array, scatter: Matrix, seed: number, index: number): Float64Array {
  return colour(scatter, Random.seeded(seed + 7919 * index).normals(new Float64Array(model.length))).map(
    (offset, i) => model[i] + offset,
  );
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

  function liteFit(powers: Float64Array, centres: number[], start: Float64Array): Float64Array {
    const liteTerm = liteCovariance.against(powers);
    // Moving a Gaussian prior's centre adds a constant to its gradient.
    const pull =
      calibrationPrecision &&
      apply(
        calibrationPrecision,
        Float64Array.from(centres, (centre) => 1 - centre),
      );
    const gradientAt = (x: Float64Array) => {
      const gradient = liteSide.posterior.slope(x, [liteTerm]);
      if (pull) lite.calibrations.forEach(({ coordinate }, k) => (gradient[coordinate] += pull[k]));
      return gradient;
    };
    return descend(gradientAt, start, lite.covariance, liteSide.lower);
  }

  return (indices) =>
    indices.map((index) => {
      const data = mockData(full.model, scatter, seed, index);
      const best = fitFull(data, (approximate, start = full.x) => {
        const x = descend(
          (point) => fullSide.posterior.slope(point, [approximate]),
          start,
          full.covariance,
          fullSide.lower,
        );
        return { x, model: fullSide.posterior.models(x)[0] };
      });
      const modelAt = (x: Float64Array) => objective.model.predict(x, objective.spread(x));
      const minimum = fitReconstruction(data, (approximate, start = reconstruction.x) => {
        const gradientAt = (x: Float64Array) => objective.gradient(x, approximate.at(modelAt(x)).gradient());
        const x = descend(gradientAt, start, reconstruction.covariance, objective.box().lower);
        return { x, model: modelAt(x) };
      });
      const count = reconstruction.problem.nuisance.length;
      const powers = minimum.x.slice(count);
      const centres = lite.calibrations.map(({ unknown }) => minimum.x[unknown]);
      const first = liteFit(powers, centres, lite.x);

      // The mock's own Hessian differs from the shared one, in step with its noise, and that biases the lite fit. To first order
      // it acts as a change in the lite residuals, which one product with that Hessian gives.
      const usual = liteCovariance.against(powers);
      const [model] = liteSide.posterior.models(first);
      const direction = apply(
        reconstruction.covariance,
        concatenate([new Float64Array(count), usual.at(model).gradient()]),
      );
      const residuals = apply(
        reconstruction.covariance,
        objective.curvature(minimum.x, minimum.fit.gradient(), minimum.curvature, direction),
      );
      const equivalent = model.map((value, i) => value - residuals[count + i]);
      return {
        full: fullSide.report(best.x),
        unity: liteSide.report(
          liteFit(
            equivalent,
            centres.map(() => 1),
            first,
          ),
        ),
        fitted: liteSide.report(liteFit(equivalent, centres, first)),
        negLogLike: minimum.fit.value + objective.penalty(minimum.x),
      };
    });
}
