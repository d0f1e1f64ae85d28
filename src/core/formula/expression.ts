import { normalQuantile, normalShare } from '../numerics/special';

export type Expression =
  | { kind: 'number'; value: number }
  | { kind: 'name'; name: string }
  | { kind: 'call'; operator: Operator; operands: readonly Expression[] };

const truth = (holds: boolean) => (holds ? 1 : 0);

/** Every operation of the language. A comparison gives 1 or 0, and 0 when an operand is NaN. */
export const OPERATIONS = {
  '+': (a: number, b: number) => a + b,
  '-': (a: number, b: number) => a - b,
  '*': (a: number, b: number) => a * b,
  '/': (a: number, b: number) => a / b,
  '^': (a: number, b: number) => a ** b,
  '<': (a: number, b: number) => truth(a < b),
  '<=': (a: number, b: number) => truth(a <= b),
  '>': (a: number, b: number) => truth(a > b),
  '>=': (a: number, b: number) => truth(a >= b),
  '==': (a: number, b: number) => truth(a === b),
  '!=': (a: number, b: number) => truth(Math.abs(a - b) > 0),
  and: (a: number, b: number) => truth(Boolean(a && b)),
  or: (a: number, b: number) => truth(Boolean(a || b)),
  not: (a: number) => truth(a === 0),
  negate: (a: number) => -a,
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  sign: Math.sign,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  log10: Math.log10,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  asinh: Math.asinh,
  ndtr: normalShare,
  ndtri: normalQuantile,
} satisfies Record<string, (a: number, b: number) => number>;

export type Operator = keyof typeof OPERATIONS;

export const constant = (value: number): Expression => ({ kind: 'number', value });
export const variable = (name: string): Expression => ({ kind: 'name', name });
export const isConstant = (node: Expression, value: number) => node.kind === 'number' && node.value === value;

/** Builds a call, folding constants and dropping neutral operands. */
export function call(operator: Operator, ...operands: Expression[]): Expression {
  const [a, b = a] = operands;
  if (a.kind === 'number' && b.kind === 'number') {
    return constant((OPERATIONS[operator] as (a: number, b: number) => number)(a.value, b.value));
  }
  if (operator === '+' && isConstant(a, 0)) return b;
  if ((operator === '+' || operator === '-') && isConstant(b, 0)) return a;
  if (operator === '*' && isConstant(a, 1)) return b;
  if ((operator === '*' || operator === '/' || operator === '^') && isConstant(b, 1)) return a;
  return { kind: 'call', operator, operands };
}

/** Visits each node once, operands first. Expressions share subtrees, so a plain recursion could take exponential time. */
export function folder<T>(visit: (node: Expression, operands: T[]) => T): (node: Expression) => T {
  const done = new Map<Expression, T>();
  const fold = (node: Expression): T => {
    if (!done.has(node)) done.set(node, visit(node, node.kind === 'call' ? node.operands.map(fold) : []));
    return done.get(node) as T;
  };
  return fold;
}

/** The names that the expressions read, in order of first use. */
export function namesIn(...expressions: Expression[]): string[] {
  const names = new Set<string>();
  const visit = folder((node) => node.kind === 'name' && names.add(node.name));
  for (const expression of expressions) visit(expression);
  return [...names];
}

export function substitute(expression: Expression, values: ReadonlyMap<string, Expression>): Expression {
  return folder<Expression>((node, operands) => {
    if (node.kind === 'call') return call(node.operator, ...operands);
    return (node.kind === 'name' && values.get(node.name)) || node;
  })(expression);
}

export const total = (terms: readonly Expression[]) => terms.reduce((a, b) => call('+', a, b), constant(0));

/** Σ coefficient × Π variable^exponent. */
export function polynomial(
  variables: readonly Expression[],
  exponents: readonly (readonly number[])[],
  coefficients: ArrayLike<number>,
): Expression {
  const monomial = (powers: readonly number[]) =>
    powers
      .flatMap((power, k) => Array.from({ length: power }, () => variables[k]))
      .reduce((a, b) => call('*', a, b), constant(1));
  return total(exponents.map((powers, i) => call('*', constant(coefficients[i]), monomial(powers))));
}
