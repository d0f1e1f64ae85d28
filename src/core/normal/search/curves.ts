// Monotone curves of one variable, fitted by maximum likelihood so that their output is a unit Gaussian.
import { derivative } from '../../formula/derivative';
import type { Expression } from '../../formula/expression';
import { formula, parse } from '../../formula/parse';
import { Program } from '../../formula/program';
import { uninterrupted } from '../../job';
import { dot, fromRows, vector } from '../../numerics/matrix';
import { minimise } from '../../numerics/newton';
import { once } from '../../numerics/once';
import { symmetricProduct } from '../../numerics/products';
import { normalShare } from '../../numerics/special';

/** Fits the parameters of a density of x by the BHHH method: the Hessian is the mean outer product of the rows' gradients. */
function densityFitter(minusLog: Expression, names: string[], constants: string[] = []) {
  const inputs = ['x', ...names, ...constants];
  const values = new Program([minusLog], inputs);
  const slopes = new Program(
    names.map((name) => derivative(minusLog, name)),
    inputs,
  );
  return async (
    x: Float64Array,
    weights: Float64Array,
    start: number[],
    box: [number, number][],
    fixed: number[] = [],
  ) => {
    const roots = weights.map(Math.sqrt);
    const evaluate = (point: Float64Array) => ({
      value: dot(values.evaluateColumns([x, ...point, ...fixed], x.length)[0], weights),
      derivatives() {
        const rows = slopes.evaluateColumns([x, ...point, ...fixed], x.length);
        for (const row of rows) for (let i = 0; i < row.length; i++) row[i] *= roots[i];
        const hessian = symmetricProduct(fromRows(rows));
        for (let k = 0; k < names.length; k++) hessian.data[k * (names.length + 1)] += 1e-4;
        return { gradient: Float64Array.from(rows, (row) => dot(row, roots)), hessian };
      },
    });
    const [lower, upper] = [0, 1].map((side) => vector(box.length, (k) => box[k][side]));
    const result = await minimise(evaluate, Float64Array.from(start), {
      lower,
      upper,
      tolerance: 2e-5,
      checkpoint: uninterrupted,
      stage: '',
      iterations: 25,
    });
    return { point: [...result.x], value: result.evaluation.value };
  };
}

const sinhArcsinh = once(() => {
  const curve = parse('sinh(exp(tail) * asinh((x - centre) / exp(width)) - skew)');
  return densityFitter(formula`${curve}^2 / 2 - log(${derivative(curve, 'x')})`, ['centre', 'width', 'tail', 'skew']);
});

/** `a - b`, without a doubled sign. */
export const minus = (text: string, value: number) =>
  value === 0 ? text : `${text} ${value < 0 ? '+' : '-'} ${Math.abs(value)}`;

/**
 * The curve of Jones & Pewsey (2009), Biometrika 96, 761, which sets skewness and the weight of the tails.
 * `gain` is in ln L per sample, over leaving x, which has about unit variance, as it is.
 */
export async function fitShape(
  x: Float64Array,
  weights: Float64Array,
): Promise<{ gain: number; text: (name: string) => string }> {
  const { point, value } = await sinhArcsinh()(
    x,
    weights,
    [0, 0, 0, 0],
    [
      [-5, 5],
      [-2.5, 2],
      [-1.2, 2],
      [-4, 4],
    ],
  );
  const [centre, width, tail, skew] = [point[0], Math.exp(point[1]), Math.exp(point[2]), point[3]].map(
    (moment) => +moment.toFixed(3),
  );
  const plain =
    (1 +
      Math.log(
        dot(
          x.map((value) => value * value),
          weights,
        ) -
          dot(x, weights) ** 2,
      )) /
    2;
  return {
    gain: plain - value,
    text: (name) => `sinh(${minus(`${tail} * asinh((${minus(name, centre)}) / ${width})`, skew)})`,
  };
}

const truncatedGaussian = once(() =>
  densityFitter(
    parse(
      '((x - centre) / exp(width))^2 / 2 + width + log(ndtr((high - centre) / exp(width)) - ndtr((low - centre) / exp(width)))',
    ),
    ['centre', 'width'],
    ['low', 'high'],
  ),
);

/** Far enough, in deviations, to be no bound. */
const FAR = 1000;

/** Sends a bounded x of about unit variance to the whole line, through the distribution function of the cut Gaussian that fits it. */
export async function fitUnbounding(
  x: Float64Array,
  weights: Float64Array,
  lower: number,
  upper: number,
): Promise<(name: string) => string> {
  // The Gaussian's distribution function keeps its digits in the lower tail, so the open side is turned that way.
  const flip = -lower < upper;
  // The margin keeps rows that were printed as exactly on a bound finite.
  const [low, high] = flip
    ? [Math.max(-FAR, -upper - 1e-4), -lower + 1e-4]
    : [Math.max(-FAR, lower - 1e-4), upper + 1e-4];
  const signed = flip ? x.map((value) => -value) : x;
  const { point } = await truncatedGaussian()(
    signed,
    weights,
    [0, 0.2],
    [
      [-10, high + 6],
      [-1, 1.5],
    ],
    [low, high],
  );
  const [centre, width] = [point[0], Math.exp(point[1])].map((value) => +value.toFixed(2));
  const [below, within] = [normalShare((low - centre) / width), normalShare((high - centre) / width)];
  const floor = below < 1e-30 ? 0 : +(below * (1 - 1e-6)).toPrecision(7);
  const span = +((within - floor) * (1 + 1e-6)).toPrecision(7);
  return (name) =>
    `${flip ? '-' : ''}ndtri((${minus(`ndtr((${minus(flip ? `-${name}` : name, centre)}) / ${width})`, floor)}) / ${span})`;
}
