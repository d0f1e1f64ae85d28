import { insideAll } from '../formula/cut';
import { total } from '../formula/expression';
import { Program } from '../formula/program';
import { SmoothFunction } from '../formula/smooth-function';
import { dot, type Matrix, row, zeros } from '../numerics/matrix';
import type { Evaluation } from '../numerics/newton';
import { once } from '../numerics/once';
import { monomialSlopes, monomials } from '../numerics/polynomial';
import { congruence, type LinearMap, linearMap, multiplyTransposed } from '../numerics/products';
import { BinnedModel } from './binned-model';
import { type BandFit, type NoiseModel, noiseModel } from './noise';
import type { Problem } from './problem';

export interface PosteriorFit extends Evaluation {
  /** For each set of band powers. */
  bands: { model: Float64Array; fit: BandFit }[];
}

/** A problem made ready to evaluate. `logDensity` allocates nothing, unless a foreground's shape moves. */
export class Posterior {
  readonly names: string[];
  private readonly scalars: Program;
  private readonly values: Float64Array;
  private readonly scaledInputs: Float64Array;
  private readonly monomials?: ReturnType<typeof monomials>;
  private readonly stages: LinearMap[];
  private readonly powers: Float64Array;
  private readonly bands: {
    model: BinnedModel;
    noise: NoiseModel;
    powers: Float64Array;
    offset: number;
    predicted: Float64Array;
  }[];

  /** `noises` stands in for the noise models of some sets: an approximation, or mock data. */
  constructor(
    readonly problem: Problem,
    noises: readonly (NoiseModel | undefined)[] = [],
  ) {
    const { coordinates, cuts, penalties, logJacobian, amplitude, inputs, emulator, bands } = problem;
    this.names = coordinates.map(({ name }) => name);
    const penalty = total(penalties.map(({ expression }) => expression));
    this.scalars = new Program([insideAll(cuts), penalty, logJacobian, amplitude, ...inputs], this.names);
    this.values = new Float64Array(4 + inputs.length);
    this.scaledInputs = this.values.subarray(4);
    this.monomials = emulator && monomials(emulator.exponents);
    this.stages = emulator?.stages.map(linearMap) ?? [];
    this.powers = new Float64Array(this.stages.at(-1)?.output.length ?? 0);
    let end = 0;
    this.bands = bands.map(({ terms, noise }, k) => {
      const model = new BinnedModel(terms, this.names);
      const offset = end;
      end += model.powerBins.length;
      return {
        model,
        noise: noises[k] ?? noiseModel(noise),
        powers: this.powers.subarray(offset, end),
        offset,
        predicted: new Float64Array(model.bins),
      };
    });
  }

  expandShapesAbout(x: Float64Array): void {
    for (const { model } of this.bands) model.expandShapesAbout(x);
  }

  /** Fills in the scalars and the CMB band powers. False outside the prior. */
  private move(x: Float64Array, cut = true): boolean {
    const { values, stages, powers } = this;
    this.scalars.evaluate(x, values);
    if (cut && !(values[0] && values[1] < Infinity)) return false;
    if (!this.monomials) return true;
    this.monomials(this.scaledInputs, stages[0].input);
    stages[0].run();
    for (let k = 1; k < stages.length; k++) {
      stages[k].input.set(stages[k - 1].output);
      stages[k].run();
    }
    const { output } = stages[stages.length - 1];
    const amplitude = values[3];
    if (this.problem.emulator?.logarithmic)
      for (let i = 0; i < powers.length; i++) powers[i] = amplitude * Math.exp(output[i]);
    else for (let i = 0; i < powers.length; i++) powers[i] = amplitude * output[i];
    return true;
  }

  /** ln of the posterior density in the coordinates, up to a constant. */
  logDensity(x: Float64Array): number {
    if (!this.move(x)) return -Infinity;
    let result = this.values[2] - this.values[1];
    for (const { model, noise, powers, predicted } of this.bands)
      result -= noise.value(model.predict(x, powers, predicted));
    return Number.isNaN(result) ? -Infinity : result;
  }

  private readonly smooth = once(() => {
    const { penalties, amplitude, inputs, emulator } = this.problem;
    return {
      penalties: new SmoothFunction(
        penalties.map(({ expression }) => expression),
        this.names,
      ),
      inputs: new SmoothFunction([amplitude, ...inputs], this.names),
      slopes: emulator && monomialSlopes(emulator.exponents),
    };
  });

  /** Coordinates by CMB band powers, after `move`. */
  private powerSlopes(x: Float64Array): Matrix {
    const { inputs, slopes } = this.smooth();
    const { emulator } = this.problem;
    const result = zeros(this.names.length, this.powers.length);
    if (!emulator || !slopes) return result;
    const byInput = emulator.stages.reduce(multiplyTransposed, slopes(this.stages[0].input));
    const jacobian = inputs.jacobian(x);
    const amplitude = this.values[3];
    for (let k = 0; k < jacobian.rows; k++) {
      row(jacobian, k).forEach((slope, p) => {
        if (slope === 0) return;
        const target = row(result, p);
        this.powers.forEach((power, i) => {
          target[i] +=
            slope *
            (k === 0
              ? power / amplitude
              : byInput.data[(k - 1) * byInput.cols + i] * (emulator.logarithmic ? power : amplitude));
        });
      });
    }
    return result;
  }

  /** The gradient of −ln posterior, the penalties' Hessian, and each set's Jacobian. `weights` are the sets' gradients in band space. */
  private linearise(x: Float64Array, weights: readonly Float64Array[]) {
    const size = this.names.length;
    const [gradient, hessian] = [new Float64Array(size), zeros(size)];
    this.smooth().penalties.addDerivatives(x, gradient, hessian);
    const slopes = this.powerSlopes(x);
    const jacobians = this.bands.map(({ model, powers, offset }, k) => {
      const { jacobian, gains } = model.derivatives(x, powers, weights[k]);
      for (let p = 0; p < size; p++) {
        const [target, source] = [row(jacobian, p), row(slopes, p)];
        for (let i = 0; i < gains.length; i++) target[model.powerBins[i]] += gains[i] * source[offset + i];
        gradient[p] += dot(target, weights[k]);
      }
      return jacobian;
    });
    return { gradient, hessian, jacobians };
  }

  /** The gradient under other noise models, such as those of mock data. It ignores the cuts. */
  slope(x: Float64Array, noises: readonly NoiseModel[]): { gradient: Float64Array; models: Float64Array[] } {
    this.move(x, false);
    const models = this.bands.map(({ model, powers }) => model.predict(x, powers));
    return {
      gradient: this.linearise(
        x,
        models.map((model, k) => noises[k].at(model).gradient()),
      ).gradient,
      models,
    };
  }

  /** −ln of the posterior in the model's own parameters, with its exact gradient and its Gauss–Newton Hessian. */
  fit(x: Float64Array): PosteriorFit {
    const inside = this.move(x);
    const bands = (inside ? this.bands : []).map(({ model, noise, powers }) => {
      const predicted = model.predict(x, powers);
      return { model: predicted, fit: noise.at(predicted) };
    });
    const derivatives = () => {
      this.move(x);
      const { gradient, hessian, jacobians } = this.linearise(
        x,
        bands.map(({ fit }) => fit.gradient()),
      );
      for (const [k, jacobian] of jacobians.entries())
        congruence(jacobian, bands[k].fit.precision()).data.forEach((value, i) => (hessian.data[i] += value));
      return { gradient, hessian };
    };
    return {
      value: inside ? bands.reduce((value, { fit }) => value + fit.value, this.values[1]) : Infinity,
      bands,
      derivatives,
    };
  }
}
