import { call, constant, type Expression, folder, isConstant, namesIn, type Operator } from './expression';
import { formula } from './parse';

const ZERO = constant(0);
const ONE = constant(1);

/** The partial derivative of a call `self` with respect to each operand. Steps and comparisons have none. */
const PARTIALS: Partial<Record<Operator, ((a: Expression, b: Expression, self: Expression) => Expression)[]>> = {
  '+': [() => ONE, () => ONE],
  '-': [() => ONE, () => constant(-1)],
  '*': [(_, b) => b, (a) => a],
  '/': [(_, b) => formula`1 / ${b}`, (_, b, self) => formula`-${self} / ${b}`],
  '^': [
    (a, b) => (isConstant(b, 0) ? ZERO : formula`${b} * ${a} ^ (${b} - 1)`),
    (a, _, self) => formula`${self} * log(${a})`,
  ],
  negate: [() => constant(-1)],
  min: [(a, b) => formula`${a} <= ${b}`, (a, b) => formula`${a} > ${b}`],
  max: [(a, b) => formula`${a} >= ${b}`, (a, b) => formula`${a} < ${b}`],
  abs: [(a) => formula`sign(${a})`],
  sqrt: [(_a, _b, self) => formula`0.5 / ${self}`],
  exp: [(_a, _b, self) => self],
  log: [(a) => formula`1 / ${a}`],
  log10: [(a) => formula`1 / (${a} * log(10))`],
  sin: [(a) => formula`cos(${a})`],
  cos: [(a) => formula`-sin(${a})`],
  tan: [(_a, _b, self) => formula`1 + ${self} ^ 2`],
  asin: [(a) => formula`1 / sqrt(1 - ${a} ^ 2)`],
  acos: [(a) => formula`-1 / sqrt(1 - ${a} ^ 2)`],
  atan: [(a) => formula`1 / (1 + ${a} ^ 2)`],
  sinh: [(a) => formula`cosh(${a})`],
  cosh: [(a) => formula`sinh(${a})`],
  tanh: [(_a, _b, self) => formula`1 - ${self} ^ 2`],
  ndtr: [(a) => formula`exp(-${a} ^ 2 / 2) / sqrt(2 * pi)`],
  ndtri: [(_a, _b, self) => formula`exp(${self} ^ 2 / 2) * sqrt(2 * pi)`],
  asinh: [(a) => formula`1 / sqrt(1 + ${a} ^ 2)`],
};

/** Forward-mode automatic differentiation: the result shares its nodes with the expression. */
export function derivative(expression: Expression, name: string): Expression {
  return folder<Expression>((node, slopes) => {
    if (node.kind !== 'call') return node.kind === 'name' && node.name === name ? ONE : ZERO;
    const [a, b] = node.operands;
    return (PARTIALS[node.operator] ?? []).reduce(
      (total, partial, i) =>
        isConstant(slopes[i], 0) ? total : call('+', total, call('*', partial(a, b, node), slopes[i])),
      ZERO,
    );
  })(expression);
}

/** A derivative of order 0, 1 or 2, and the indices of the parameters that it is taken by (ascending). */
export interface Derivative {
  by: readonly number[];
  expression: Expression;
}

/** The expression, then each of its first and second derivatives by `parameters` that is not plainly zero. */
export function derivativesOf(expression: Expression, parameters: readonly string[]): Derivative[] {
  const differentiate = ({ by, expression: source }: Derivative): Derivative[] =>
    namesIn(source)
      .map((name) => parameters.indexOf(name))
      .filter((index) => index >= (by[0] ?? 0))
      .map((index) => ({ by: [...by, index], expression: derivative(source, parameters[index]) }))
      .filter((result) => !isConstant(result.expression, 0));
  const value = { by: [], expression };
  const first = differentiate(value);
  return [value, ...first, ...first.flatMap(differentiate)];
}
