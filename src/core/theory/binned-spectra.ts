import type { Expression } from '../formula/expression';
import { type Matrix, zeros } from '../numerics/matrix';
import { once } from '../numerics/once';
import { monomialSlopes, monomials } from '../numerics/polynomial';
import { type LinearMap, linearMap, multiplyTransposed } from '../numerics/products';

/** Band powers as a function of a few inputs, as plain data. The first input is their amplitude. */
export interface BinnedSpectra {
  inputs: Expression[];
  /** Applied in turn to the monomials of the other inputs, the stages give the band powers per unit amplitude. */
  exponents: number[][];
  stages: Matrix[];
  /** They give the logarithms of those. */
  logarithmic: boolean;
}

/** Evaluates binned spectra. `move` allocates nothing. */
export class CmbPowers {
  readonly values: Float64Array;
  private readonly monomials: ReturnType<typeof monomials>;
  private readonly monomialSlopes = once(() => monomialSlopes(this.spectra.exponents));
  private readonly stages: LinearMap[];
  private readonly shape: Float64Array;

  /** `inputs` is the array in which the caller keeps the inputs' values. */
  constructor(
    private readonly spectra: BinnedSpectra,
    private readonly inputs: Float64Array,
  ) {
    this.monomials = monomials(spectra.exponents);
    this.stages = spectra.stages.map((stage) => linearMap(stage));
    this.values = new Float64Array(this.stages[this.stages.length - 1].output.length);
    this.shape = inputs.subarray(1);
  }

  /** Brings `values` up to date with the inputs. */
  move(): void {
    const { stages, values } = this;
    const amplitude = this.inputs[0];
    this.monomials(this.shape, stages[0].input);
    stages[0].run();
    for (let k = 1; k < stages.length; k++) {
      stages[k].input.set(stages[k - 1].output);
      stages[k].run();
    }
    const { output } = stages[stages.length - 1];
    if (this.spectra.logarithmic) for (let i = 0; i < values.length; i++) values[i] = amplitude * Math.exp(output[i]);
    else for (let i = 0; i < values.length; i++) values[i] = amplitude * output[i];
  }

  /** After `move`: inputs by band powers. */
  slopes(): Matrix {
    const { values, spectra } = this;
    const amplitude = this.inputs[0];
    const { data, rows } = spectra.stages.reduce(multiplyTransposed, this.monomialSlopes()(this.stages[0].input));
    const slopes = zeros(rows + 1, values.length);
    for (let i = 0; i < values.length; i++) slopes.data[i] = values[i] / amplitude;
    for (let k = 0, p = 0; k < rows; k++)
      for (let i = 0; i < values.length; i++, p++)
        slopes.data[values.length + p] = data[p] * (spectra.logarithmic ? values[i] : amplitude);
    return slopes;
  }
}
