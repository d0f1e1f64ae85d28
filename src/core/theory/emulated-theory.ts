import { InputError } from '../errors';
import { type Cut, isBounded } from '../formula/cut';
import { derivative } from '../formula/derivative';
import { type Expression, polynomial, substitute, variable } from '../formula/expression';
import { formula, resolve } from '../formula/parse';
import { evaluate, Program } from '../formula/program';
import { once } from '../numerics/once';
import { flatBackground } from './background';
import type { Emulator } from './emulator';
import { foldWindows } from './folding';
import type { Model } from './model';
import type { Need, Prediction, Spectra, Theory, Values } from './theory';

/** A model with its emulator: every quantity as an expression of the free parameters. */
export class EmulatedTheory implements Theory {
  /** The emulator's inputs, scaled to its box. */
  readonly inputs: Expression[];
  readonly cuts: Cut[];
  readonly range: Cut[];
  readonly reach: Theory['reach'];
  readonly quantities: ReadonlyMap<string, Expression>;

  constructor(
    readonly model: Model,
    readonly emulator: Emulator,
  ) {
    const before = resolve(
      model.before,
      model.free.map(({ name }) => [name, variable(name)]),
    );
    const { inputs, derived, spectra } = emulator.header;
    this.reach = Object.fromEntries(spectra.map((type) => [type, emulator.interpolator.length]));
    this.range = inputs.map((input) => ({ ...input, expression: before.get(input.name) as Expression }));
    this.inputs = this.range.map(
      ({ expression, lower, upper }) => formula`(${expression} - ${(lower + upper) / 2}) * ${2 / (upper - lower)}`,
    );
    const emulated = derived.map(
      ({ name, exponents, coefficients }) =>
        [name, formula`exp(${polynomial(this.inputs, exponents, coefficients)})`] as const,
    );
    this.quantities = resolve(model.after, [...before, ...emulated]);
    const bounded = [...model.free, ...model.derived].filter(isBounded);
    const priorCuts = bounded.map(({ name, lower, upper }) => ({
      name,
      lower,
      upper,
      expression: this.quantity(name),
    }));
    // An input that is a bounded parameter, or its logarithm, needs no second cut.
    this.cuts = [
      ...priorCuts,
      ...this.range.filter(
        ({ name }) => !bounded.some((parameter) => [parameter.name, `ln_${parameter.name}`].includes(name)),
      ),
    ];
  }

  private quantity(name: string): Expression {
    const expression = this.quantities.get(name);
    if (!expression) throw new InputError(`The model ${this.model.id} does not give ${name}`);
    return expression;
  }

  bind(needs: readonly Need[], fixed: ReadonlyMap<string, Expression> = new Map()): Prediction {
    const quantity = (name: string) => this.quantity(name);
    for (const need of needs) if (need.kind === 'quantity') quantity(need.name);
    const background = once(() => flatBackground(quantity));
    const windowed = needs.filter((need) => need.kind === 'spectrum');
    const inputs = this.inputs.map((input) => substitute(input, fixed));
    return {
      quantity,
      distances: (z) => background()(z),
      spectra: windowed.length
        ? { inputs: [quantity('amplitude'), ...inputs], ...foldWindows(this, windowed, inputs) }
        : undefined,
    };
  }

  point(given: Values = {}): Values {
    const { id, free } = this.model;
    const values = Object.fromEntries(free.map(({ name, start }) => [name, given[name] ?? start]));
    const accepted = [...Object.keys(values), ...('thetastar' in values ? ['H0'] : [])];
    const unknown = Object.keys(given).find((name) => !accepted.includes(name));
    if (unknown) throw new InputError(`The model ${id} has no parameter “${unknown}”. It has ${accepted.join(', ')}.`);
    if ('H0' in given) {
      if ('thetastar' in given) throw new InputError('Give H0 or thetastar, not both');
      values.thetastar = this.angleFor(given.H0, values);
    }
    this.assertInside(values);
    return values;
  }

  private assertInside(values: Values): void {
    for (const { name, expression, lower, upper } of this.cuts) {
      const value = evaluate(expression, values);
      if (!(value >= lower && value <= upper)) {
        throw new InputError(
          `${name} = ${+value.toPrecision(6)} is outside the range of the model ${this.model.id}, ${lower} to ${upper}. The emulator does not extrapolate.`,
        );
      }
    }
  }

  private angleFor(hubble: number, others: Values): number {
    this.assertInside(others);
    const { lower, upper } = this.range.find(({ name }) => name === 'thetastar') as Cut;
    const [least, most] = [lower, upper].map((thetastar) => evaluate(this.quantity('H0'), { ...others, thetastar }));
    if (!(hubble >= least && hubble <= most)) {
      throw new InputError(
        `H0 = ${hubble} is outside the emulator’s range at these densities, ${least.toFixed(1)} to ${most.toFixed(1)}. It does not extrapolate.`,
      );
    }
    return this.anglesFor(
      Float64Array.of(hubble),
      this.model.free.map(({ name }) => Float64Array.of(others[name])),
    )[0];
  }

  /** By Newton's method. */
  anglesFor(hubble: Float64Array, columns: readonly Float64Array[]): Float64Array {
    const names = this.model.free.map(({ name }) => name);
    const index = names.indexOf('thetastar');
    const miss = formula`log(${this.quantity('H0')} / wanted)`;
    const step = new Program([formula`thetastar - ${miss} / ${derivative(miss, 'thetastar')}`], [...names, 'wanted']);
    let angles = columns[index];
    for (let i = 0; i < 5; i++)
      [angles] = step.evaluateColumns([...columns.with(index, angles), hubble], hubble.length);
    return angles;
  }

  spectra(values: Values): Spectra {
    const result = new Program([this.quantity('amplitude'), ...this.inputs], Object.keys(values)).evaluate(
      Object.values(values),
    );
    return this.emulator.spectra(result.subarray(1), result[0]);
  }
}
