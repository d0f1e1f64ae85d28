// The foreground model of SPT-3G 2018 (Balkenhol et al. 2023, arXiv:2212.05642). Frequencies are in GHz, temperatures in K.
import { constant, type Expression } from '../../formula/expression';
import { formula } from '../../formula/parse';
import { ELL, type Shape } from './band-powers';

const T_CMB = 2.72548;
/** h / k, in K per GHz. */
const KELVIN_PER_GHZ = (1e9 * 6.62606957e-34) / 1.3806488e-23;

type Value = Expression | number | string;

const reduced = (nu: Value, temperature: Value) => formula`${KELVIN_PER_GHZ} * ${nu} / ${temperature}`;

/** The slope of the CMB's black body with temperature, up to a constant. */
function cmbSlope(nu: Value): Expression {
  const x = reduced(nu, T_CMB);
  return formula`${x}^4 * exp(${x}) / (exp(${x}) - 1)^2`;
}

/** A modified black body in CMB temperature units, relative to the reference frequency. */
export function dustScaling(nu: Value, reference: Value, beta: Value, temperature: Value): Expression {
  const planck = formula`(exp(${reduced(reference, temperature)}) - 1) / (exp(${reduced(nu, temperature)}) - 1)`;
  return formula`(${nu} / ${reference})^(${beta} + 3) * (${planck} * ${cmbSlope(reference)} / ${cmbSlope(nu)})`;
}

/** The non-relativistic thermal Sunyaev–Zel'dovich spectrum, relative to the reference frequency. */
export function tszScaling(nu: Value, reference: Value): Expression {
  const [here, base] = [nu, reference].map(
    (frequency) => formula`${reduced(frequency, T_CMB)} / tanh(${reduced(frequency, T_CMB)} / 2) - 4`,
  );
  return formula`${here} / ${base}`;
}

export function powerLaw(pivot: number, exponent: Value): Shape {
  return { formula: formula`(${ELL} / ${pivot})^${exponent}` };
}

export const templateShape = (template: Float64Array): Shape => ({ formula: constant(1), template });

/** D_ℓ = amplitude × scaling(band 1) × scaling(band 2) × shape. */
export interface Foreground {
  amplitude: string;
  scaling: (band: string) => Expression;
  shape: Shape;
}

export function crossPower({ amplitude, scaling }: Foreground, [first, second]: readonly string[]): Expression {
  return formula`${amplitude} * (${scaling(first)} * ${scaling(second)})`;
}

/** −ξ [√(I₁₁ Z₂₂) + √(I₂₂ Z₁₁)], in which the tSZ spectrum loses its sign. ξ stays outside the roots, so it may be zero. */
export function tszCibAmplitude(
  xi: string,
  cib: Foreground,
  tsz: Foreground,
  [first, second]: readonly string[],
): Expression {
  const pair = (a: string, b: string) => formula`${cib.scaling(a)} * abs(${tsz.scaling(b)})`;
  return formula`-${xi} * sqrt(${cib.amplitude} * ${tsz.amplitude}) * (${pair(first, second)} + ${pair(second, first)})`;
}

export function geometricMean(a: Shape, b: Shape): Shape {
  const template = (a.template ?? b.template)?.map((_, k) =>
    Math.sqrt((a.template?.[k] ?? 1) * (b.template?.[k] ?? 1)),
  );
  return { formula: formula`sqrt(${a.formula} * ${b.formula})`, template };
}
