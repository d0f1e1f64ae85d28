import { dot, type Matrix } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { linearMap } from '../../numerics/products';
import type { BandFit, NoiseModel } from './noise';

/** −ln L to second order in the band powers, about one model. It stands in for a likelihood that costs a factorisation a call. */
export interface Expansion {
  model: Float64Array;
  value: number;
  gradient: Float64Array;
  hessian: Matrix;
}

export function expansionAt(model: Float64Array, fit: BandFit): Expansion {
  return { model, value: fit.value, gradient: fit.gradient(), hessian: fit.hessian() };
}

/** Returns a function of the expansion's centre, value and gradient, so that many data vectors can share one Hessian. */
export function quadraticNoise(hessian: Matrix): (expansion: Omit<Expansion, 'hessian'>) => NoiseModel {
  const curvature = once(() => linearMap(hessian));
  return ({ model: centre, value: atCentre, gradient }) => {
    const value = (model: Float64Array) => {
      const { input, output, run } = curvature();
      for (let i = 0; i < input.length; i++) input[i] = model[i] - centre[i];
      run();
      return atCentre + dot(gradient, input) + dot(input, output) / 2;
    };
    const at = (model: Float64Array): BandFit => {
      const result = value(model);
      const slopes = curvature().output.map((change, i) => gradient[i] + change);
      return {
        value: result,
        chi2: 2 * result,
        gradient: () => slopes,
        precision: () => hessian,
        hessian: () => hessian,
      };
    };
    return { value, at };
  };
}
