import { addSymmetric, SmoothFunction } from '../formula/smooth-function';
import { BinnedModel } from '../likelihoods/bandpowers/binned-model';
import type { BandFit, NoiseModel } from '../likelihoods/bandpowers/noise';
import { apply, type Matrix, row, transpose, vector, zeros } from '../numerics/matrix';
import type { Evaluation } from '../numerics/newton';
import { congruence } from '../numerics/products';
import type { LiteProblem } from './problem';

/** Gauss–Newton; with the model's second derivatives; or with the covariance's dependence on the model as well. */
export type HessianKind = 'gauss-newton' | 'curved' | 'exact';

export interface LiteEvaluation extends Evaluation {
  model: Float64Array;
  fit: BandFit;
  derivatives(kind?: HessianKind): { gradient: Float64Array; hessian: Matrix };
}

/** −ln L of the reconstruction (eqs. 1 and 2 of Balkenhol 2024, with the determinant and the priors). */
export class LiteObjective {
  readonly model: BinnedModel;
  readonly names: string[];
  private readonly priors: SmoothFunction;

  constructor(readonly problem: LiteProblem) {
    const nuisance = problem.nuisance.map(({ name }) => name);
    this.model = new BinnedModel(problem.terms, nuisance);
    this.priors = new SmoothFunction([problem.penalty], nuisance);
    this.names = [
      ...nuisance,
      ...problem.design.bins.map(({ type, ell }) => `the ${type} band power at ℓ = ${Math.round(ell)}`),
    ];
  }

  /** A c: each data bin's CMB-only band power. */
  spread(x: Float64Array): Float64Array {
    const { design, nuisance } = this.problem;
    return vector(design.index.length, (i) => x[nuisance.length + design.index[i]]);
  }

  penalty(x: Float64Array): number {
    return this.priors.values(x)[0];
  }

  /** The priors' centres, and the average of the data less the foregrounds there, weighted by the variances. */
  start(data: Float64Array): Float64Array {
    const { design, nuisance, noise } = this.problem;
    const x = vector(this.names.length, (i) => nuisance[i]?.start ?? 0);
    const foregrounds = this.model.predict(x, this.spread(x));
    const weights = new Float64Array(x.length);
    design.index.forEach((bin, i) => {
      const weight = 1 / noise.covariance.data[i * (data.length + 1)];
      x[nuisance.length + bin] += weight * (data[i] - foregrounds[i]);
      weights[nuisance.length + bin] += weight;
    });
    return x.map((value, i) => value / (weights[i] || 1));
  }

  /** Of the whole objective, given the likelihood's gradient in the multi-frequency bins. Adds the priors' curvature to `hessian`. */
  gradient(x: Float64Array, weights: Float64Array, hessian = zeros(this.problem.nuisance.length)): Float64Array {
    const { design, nuisance } = this.problem;
    const gradient = new Float64Array(x.length);
    const pulls = this.model.addGradient(x, this.spread(x), weights, gradient);
    for (let i = 0; i < pulls.length; i++) gradient[nuisance.length + design.index[i]] += pulls[i];
    this.priors.addDerivatives(x, gradient, hessian);
    return gradient;
  }

  /** The gradient, the model's Jacobian (unknowns by bins), and the priors' Hessian with the model's own curvature if it is asked for. */
  private linearise(x: Float64Array, weights: Float64Array, curved: boolean) {
    const { design, nuisance } = this.problem;
    const ofModel = this.model.derivatives(x, this.spread(x), weights);
    const jacobian = zeros(x.length, weights.length);
    jacobian.data.set(ofModel.jacobian.data);
    design.index.forEach((bin, i) => (row(jacobian, nuisance.length + bin)[i] = ofModel.gains[i]));
    const hessian = zeros(x.length);
    for (let p = 0; curved && p < nuisance.length; p++) {
      row(hessian, p).set(row(ofModel.curvature, p));
      row(ofModel.mixed, p).forEach((value, i) => addSymmetric(hessian, p, nuisance.length + design.index[i], value));
    }
    return { gradient: this.gradient(x, weights, hessian), jacobian, hessian };
  }

  /** The Hessian times a vector, given the likelihood's gradient in the multi-frequency bins and its Hessian there as a function. */
  curvature(
    x: Float64Array,
    weights: Float64Array,
    inBins: (direction: Float64Array) => Float64Array,
    direction: Float64Array,
  ): Float64Array {
    const { jacobian, hessian } = this.linearise(x, weights, true);
    const curved = apply(hessian, direction);
    return apply(jacobian, inBins(apply(transpose(jacobian), direction))).map((value, i) => value + curved[i]);
  }

  evaluate(x: Float64Array, noise: NoiseModel, usual: HessianKind): LiteEvaluation {
    const model = this.model.predict(x, this.spread(x));
    const fit = noise.at(model);
    const derivatives = (kind = usual) => {
      const { gradient, jacobian, hessian } = this.linearise(x, fit.gradient(), kind !== 'gauss-newton');
      const { data } = congruence(jacobian, kind === 'exact' ? fit.hessian() : fit.precision());
      for (let i = 0; i < data.length; i++) hessian.data[i] += data[i];
      return { gradient, hessian };
    };
    return { value: fit.value + this.penalty(x), model, fit, derivatives };
  }

  /** Slopes can be infinite on a bound, as under a square root, so the box stops just short of it. */
  box(): { lower: Float64Array; upper: Float64Array } {
    const { nuisance } = this.problem;
    const edge = (side: 'lower' | 'upper', sign: number) =>
      vector(this.names.length, (i) =>
        i < nuisance.length ? nuisance[i][side] - sign * 1e-6 * nuisance[i].step : sign * Infinity,
      );
    return { lower: edge('lower', -1), upper: edge('upper', 1) };
  }
}
