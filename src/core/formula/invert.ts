import { type Expression, folder, type Operator } from './expression';
import { formula } from './parse';

/** For y = f(a, b): the operand as a formula of y and the other operand, for the first operand and then the second. */
const INVERSES: Partial<Record<Operator, ((y: Expression, other: Expression) => Expression)[]>> = {
  '+': [(y, b) => formula`${y} - ${b}`, (y, a) => formula`${y} - ${a}`],
  '-': [(y, b) => formula`${y} + ${b}`, (y, a) => formula`${a} - ${y}`],
  '*': [(y, b) => formula`${y} / ${b}`, (y, a) => formula`${y} / ${a}`],
  '/': [(y, b) => formula`${y} * ${b}`, (y, a) => formula`${a} / ${y}`],
  '^': [(y, b) => formula`${y}^(1 / ${b})`, (y, a) => formula`log(${y}) / log(${a})`],
  negate: [(y) => formula`-${y}`],
  sqrt: [(y) => formula`${y} * ${y}`],
  exp: [(y) => formula`log(${y})`],
  log: [(y) => formula`exp(${y})`],
  log10: [(y) => formula`10^${y}`],
  sinh: [(y) => formula`asinh(${y})`],
  asinh: [(y) => formula`sinh(${y})`],
  tanh: [(y) => formula`log((1 + ${y}) / (1 - ${y})) / 2`],
  atan: [(y) => formula`tan(${y})`],
  ndtr: [(y) => formula`ndtri(${y})`],
  ndtri: [(y) => formula`ndtr(${y})`],
};

/**
 * Solves expression = value for a name that appears in it once, by undoing each operation in turn. Nothing if that cannot be
 * done. Powers take their positive root, so the caller checks the solution.
 */
export function invert(expression: Expression, name: string, value: Expression): Expression | undefined {
  const reads = folder<boolean>((node, operands) =>
    node.kind === 'name' ? node.name === name : operands.includes(true),
  );
  let [node, result] = [expression, value];
  while (node.kind === 'call') {
    const holders = node.operands.map(reads);
    const index = holders.indexOf(true);
    const undo = INVERSES[node.operator]?.[index];
    if (!undo || holders.lastIndexOf(true) !== index) return undefined;
    result = undo(result, node.operands[1 - index]);
    node = node.operands[index];
  }
  return reads(node) ? result : undefined;
}
