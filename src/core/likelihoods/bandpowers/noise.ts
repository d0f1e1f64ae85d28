import {
  cholesky,
  halfLogDeterminant,
  ifPositive,
  inverseFromFactor,
  inverseTransposed,
  keptFactor,
  passingFactor,
  type RowWriter,
  solve,
  whiten,
} from '../../numerics/cholesky';
import { apply, dot, type Matrix, mirrorLower, rescale, transpose, vector, zeros } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { linearMap, multiplyTransposed, symmetricProduct } from '../../numerics/products';

/** Measured band powers and their errors, in μK². */
export interface Noise {
  data: Float64Array;
  covariance: Matrix;
  /** Fractional beam covariance B: for a model m the covariance is C + B ∘ m mᵀ, and its determinant counts. */
  beam?: Matrix;
  /** The offset x of each offset log-normal band, and NaN for a Gaussian one. */
  offsets?: Float64Array;
}

/** −ln L at one model, without 2π, and its derivatives with respect to the model's band powers. */
export interface BandFit {
  value: number;
  chi2: number;
  gradient(): Float64Array;
  /** Of χ² / 2 alone, if there is also a determinant. It needs no inverse. */
  misfitGradient?(): Float64Array;
  /** The Hessian of χ² / 2 times a vector, likewise. */
  misfitCurvature?(direction: Float64Array): Float64Array;
  /** The inverse covariance: the Hessian but for terms that are small near the best fit. */
  precision(): Matrix;
  hessian(): Matrix;
}

export interface NoiseModel {
  /** The same as `at(model).value`, for samplers: it allocates nothing if the covariance is fixed. */
  value(model: Float64Array): number;
  at(model: Float64Array): BandFit;
}

const unavailable = (): never => {
  throw new Error('There are no derivatives where the likelihood is zero');
};
const IMPOSSIBLE: BandFit = {
  value: Infinity,
  chi2: Infinity,
  gradient: unavailable,
  precision: unavailable,
  hessian: unavailable,
};

/** A covariance that does not depend on the model, factorised once for any number of data vectors. */
export class FixedCovariance {
  private readonly factor: Matrix;
  readonly precision = once(() => inverseFromFactor(this.factor));
  private readonly whitening = once(() => linearMap(transpose(inverseTransposed(this.factor)), 'lower'));

  constructor(covariance: Matrix) {
    this.factor = cholesky(covariance);
  }

  /** Eqs. 8 and 10–12 of Chu et al. (2003), where a band has an offset: r = (d + x) [ln(m + x) − ln(d + x)]. */
  against(data: Float64Array, offsets?: Float64Array): NoiseModel {
    const residuals = (model: Float64Array, result: Float64Array) => {
      for (let i = 0; i < data.length; i++) {
        if (!offsets || Number.isNaN(offsets[i])) result[i] = model[i] - data[i];
        else result[i] = (data[i] + offsets[i]) * Math.log((model[i] + offsets[i]) / (data[i] + offsets[i]));
      }
      return result;
    };
    return {
      value: (model) => {
        const { input, output, run } = this.whitening();
        residuals(model, input);
        run();
        const value = dot(output, output) / 2;
        return Number.isNaN(value) ? Infinity : value;
      },
      at: (model) => {
        const residual = residuals(model, new Float64Array(data.length));
        const weighted = solve(this.factor, residual);
        const chi2 = dot(residual, weighted);
        if (!(chi2 < Infinity)) return IMPOSSIBLE;
        const slopes = offsets?.map((offset, i) =>
          Number.isNaN(offset) ? 1 : (data[i] + offset) / (model[i] + offset),
        );
        const gradient = () => weighted.map((value, i) => value * (slopes?.[i] ?? 1));
        const precision = () => (slopes ? rescale(this.precision(), slopes) : this.precision());
        const hessian = () => {
          const result = precision();
          if (offsets)
            gradient().forEach(
              (value, i) => (result.data[i * (data.length + 1)] -= value / (model[i] + offsets[i]) || 0),
            );
          return result;
        };
        return { value: chi2 / 2, chi2, gradient, precision, hessian };
      },
    };
  }
}

/** The rows of C + B ∘ m mᵀ. */
const rowsAt =
  ({ data: C }: Matrix, { data: B }: Matrix, model: Float64Array): RowWriter =>
  (i, values, start) => {
    const power = model[i];
    for (let j = 0, p = i * model.length; j <= i; j++) values[start + j] = C[p + j] + B[p + j] * power * model[j];
  };

export function covarianceAt({ covariance, beam }: Noise, model: Float64Array): Matrix {
  if (!beam) return covariance;
  const [result, writeRow] = [zeros(model.length), rowsAt(covariance, beam, model)];
  for (let i = 0; i < model.length; i++) writeRow(i, result.data, i * model.length);
  return mirrorLower(result);
}

/** The covariance's passing factor, and the residual padded to match. */
function factorAt({ data, covariance }: Noise, beam: Matrix, model: Float64Array) {
  const factor = ifPositive(() => passingFactor(model.length, rowsAt(covariance, beam, model)));
  return factor && { factor, residual: vector(factor.rows, (i) => (i < model.length ? data[i] - model[i] : 0)) };
}

function beamValue(noise: Noise, beam: Matrix, model: Float64Array): number {
  const factored = factorAt(noise, beam, model);
  if (!factored) return Infinity;
  const whitened = whiten(factored.factor, factored.residual);
  return dot(whitened, whitened) / 2 + halfLogDeterminant(factored.factor);
}

/** Σⱼ a[start + j] b[start + j] weights[j]. */
function rowProduct(a: Float64Array, b: Float64Array, start: number, weights: Float64Array): number {
  let total = 0;
  for (let j = 0; j < weights.length; j++) total += a[start + j] * b[start + j] * weights[j];
  return total;
}

/** In the notation of `beamFit`; `gain` is 1 + u. */
function beamHessian(
  precision: Matrix,
  beam: Matrix,
  model: Float64Array,
  alpha: Float64Array,
  gain: Float64Array,
): Matrix {
  const n = model.length;
  const P = precision.data;
  const B = beam.data;
  const qT = zeros(n);
  for (let i = 0, p = 0; i < n; i++) for (let j = 0; j < n; j++, p++) qT.data[p] = B[p] * model[j];
  const product = multiplyTransposed(qT, precision);
  const result = symmetricProduct(product, qT);
  const qTP = product.data;
  const H = result.data;
  for (let i = 0; i < n; i++) {
    for (let j = 0, p = i * n; j <= i; j++, p++) {
      const pQ = qTP[j * n + i];
      const mixed = gain[i] * pQ * alpha[j] + alpha[i] * qTP[p] * gain[j];
      H[p] = gain[i] * P[p] * gain[j] + mixed + (alpha[i] * alpha[j] - P[p]) * (H[p] - B[p]) - pQ * qTP[p];
    }
  }
  return mirrorLower(result);
}

/**
 * ½ rᵀS⁻¹r + ½ ln det S, with r = d − m and S = C + B ∘ m mᵀ. Below, P = S⁻¹, α = P r, u = B (m ∘ α) and Q = diag(m) B.
 * docs/lite.md derives the gradient and the Hessian.
 */
function beamFit(noise: Noise, beam: Matrix, model: Float64Array): BandFit {
  const factored = factorAt(noise, beam, model);
  if (!factored) return IMPOSSIBLE;
  const n = model.length;
  const [factor, residual] = [keptFactor(factored.factor, n), factored.residual.subarray(0, n)];
  const alpha = solve(factor, residual);
  const chi2 = dot(residual, alpha);
  const precision = once(() => inverseFromFactor(factor));
  const onePlusU = once(() =>
    apply(
      beam,
      alpha.map((value, i) => value * model[i]),
    ).map((value) => 1 + value),
  );

  const misfitGradient = () => onePlusU().map((gain, i) => -alpha[i] * gain);
  const gradient = once(() =>
    misfitGradient().map((value, i) => value + rowProduct(precision().data, beam.data, i * n, model)),
  );
  const misfitCurvature = (direction: Float64Array) => {
    const moved = apply(
      beam,
      direction.map((value, i) => value * alpha[i]),
    );
    const response = solve(
      factor,
      direction.map((value, i) => onePlusU()[i] * value + model[i] * moved[i]),
    );
    const back = apply(
      beam,
      response.map((value, i) => value * model[i]),
    );
    return response.map((value, i) => onePlusU()[i] * value + alpha[i] * (back[i] - moved[i]));
  };
  const hessian = () => beamHessian(precision(), beam, model, alpha, onePlusU());
  return {
    value: chi2 / 2 + halfLogDeterminant(factor),
    chi2,
    gradient,
    misfitGradient,
    misfitCurvature,
    precision,
    hessian,
  };
}

export function noiseModel(noise: Noise): NoiseModel {
  const { data, covariance, beam, offsets } = noise;
  if (!beam) return new FixedCovariance(covariance).against(data, offsets);
  return { value: (model) => beamValue(noise, beam, model), at: (model) => beamFit(noise, beam, model) };
}
