import { insideAll } from '../formula/cut';
import { total } from '../formula/expression';
import { Program } from '../formula/program';
import { SmoothFunction } from '../formula/smooth-function';
import { BinnedModel } from '../likelihoods/bandpowers/binned-model';
import { type BandFit, type NoiseModel, noiseModel } from '../likelihoods/bandpowers/noise';
import { apply, concatenate, type Matrix, row, transpose, zeros } from '../numerics/matrix';
import type { Evaluation } from '../numerics/newton';
import { once } from '../numerics/once';
import { congruence, multiply } from '../numerics/products';
import { CmbPowers } from '../theory/binned-spectra';
import type { Problem } from './problem';

export interface PosteriorFit extends Evaluation {
  /** For each set of band powers. */
  bands: { model: Float64Array; fit: BandFit }[];
}

/** Places among the scalars. The spectra's inputs come last. */
const [INSIDE, PENALTY, LOG_JACOBIAN, INPUTS] = [0, 1, 2, 3];

/** A problem made ready to evaluate. `logDensity` allocates nothing, unless a foreground's shape moves. */
export class Posterior {
  readonly names: string[];
  private readonly scalars: Program;
  private readonly values: Float64Array;
  private readonly cmb?: CmbPowers;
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
    const { coordinates, cuts, penalties, logJacobian, spectra, bands } = problem;
    this.names = coordinates.map(({ name }) => name);
    const penalty = total(penalties.map(({ expression }) => expression));
    // One program, since the cuts and the inputs have most of their work in common.
    const scalars = [insideAll(cuts), penalty, logJacobian, ...(spectra?.inputs ?? [])];
    this.scalars = new Program(scalars, this.names);
    this.values = new Float64Array(scalars.length);
    this.cmb = spectra && new CmbPowers(spectra, this.values.subarray(INPUTS));
    const powers = this.cmb?.values ?? new Float64Array();
    let end = 0;
    this.bands = bands.map(({ terms, noise }, k) => {
      const model = new BinnedModel(terms, this.names);
      const offset = end;
      end += model.powerBins.length;
      return {
        model,
        noise: noises[k] ?? noiseModel(noise),
        powers: powers.subarray(offset, end),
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
    const { values } = this;
    this.scalars.evaluate(x, values);
    if (cut && !(values[INSIDE] && values[PENALTY] < Infinity)) return false;
    this.cmb?.move();
    return true;
  }

  /** ln of the posterior density in the coordinates, up to a constant. */
  logDensity(x: Float64Array): number {
    if (!this.move(x)) return -Infinity;
    let result = this.values[LOG_JACOBIAN] - this.values[PENALTY];
    for (const { model, noise, powers, predicted } of this.bands)
      result -= noise.value(model.predict(x, powers, predicted));
    return Number.isNaN(result) ? -Infinity : result;
  }

  private readonly penalties = once(
    () =>
      new SmoothFunction(
        this.problem.penalties.map(({ expression }) => expression),
        this.names,
      ),
  );
  private readonly inputs = once(() => new SmoothFunction(this.problem.spectra?.inputs ?? [], this.names));

  /** After `move`: the CMB band powers' slopes in the inputs, and the slopes of those in the coordinates. */
  private powerSlopes(x: Float64Array): { byInput: Matrix; inputs: Matrix } {
    return this.cmb
      ? { byInput: this.cmb.slopes(), inputs: this.inputs().jacobian(x) }
      : { byInput: zeros(0), inputs: zeros(0, x.length) };
  }

  /** After `move`: the gradient of −ln posterior, and the penalties' Hessian. `weights` are the sets' gradients in band space. */
  private linearise(x: Float64Array, weights: readonly Float64Array[]) {
    const [gradient, hessian] = [new Float64Array(x.length), zeros(x.length)];
    this.penalties().addDerivatives(x, gradient, hessian);
    const pulls = concatenate(
      this.bands.map(({ model, powers }, k) => model.addGradient(x, powers, weights[k], gradient)),
    );
    const { byInput, inputs } = this.powerSlopes(x);
    const cosmological = apply(transpose(inputs), apply(byInput, pulls));
    return { gradient: gradient.map((value, p) => value + cosmological[p]), hessian };
  }

  /** After `move`: for each set, coordinates by bins. */
  private jacobians(x: Float64Array): Matrix[] {
    const { byInput, inputs } = this.powerSlopes(x);
    const slopes = multiply(transpose(inputs), byInput);
    return this.bands.map(({ model, powers, offset }) => {
      const { jacobian, gains } = model.derivatives(x, powers, new Float64Array(model.bins));
      for (let p = 0; p < x.length; p++) {
        const [target, source] = [row(jacobian, p), row(slopes, p)];
        for (let i = 0; i < gains.length; i++) target[model.powerBins[i]] += gains[i] * source[offset + i];
      }
      return jacobian;
    });
  }

  /** Each set's band powers. It ignores the cuts. */
  models(x: Float64Array): Float64Array[] {
    this.move(x, false);
    return this.bands.map(({ model, powers }) => model.predict(x, powers));
  }

  /** The gradient under other noise models, such as those of mock data. It ignores the cuts. */
  slope(x: Float64Array, noises: readonly NoiseModel[]): Float64Array {
    const weights = this.models(x).map((model, k) => noises[k].at(model).gradient());
    return this.linearise(x, weights).gradient;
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
      const { gradient, hessian } = this.linearise(
        x,
        bands.map(({ fit }) => fit.gradient()),
      );
      for (const [k, jacobian] of this.jacobians(x).entries())
        congruence(jacobian, bands[k].fit.precision()).data.forEach((value, i) => (hessian.data[i] += value));
      return { gradient, hessian };
    };
    return {
      value: inside ? bands.reduce((value, { fit }) => value + fit.value, this.values[PENALTY]) : Infinity,
      bands,
      derivatives,
    };
  }
}
