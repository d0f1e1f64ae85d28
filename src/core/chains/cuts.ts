// What a cut on rows says about where the remaining ones can lie.
import { call, type Expression, namesIn } from '../formula/expression';
import type { Parameter } from './chain';

const clausesOf = (condition: Expression): Expression[] =>
  condition.kind === 'call' && condition.operator === 'and' ? condition.operands.flatMap(clausesOf) : [condition];

/** An inequality as its lesser and its greater side. */
function sidesOf(clause: Expression): [lesser: Expression, greater: Expression] | undefined {
  if (clause.kind !== 'call') return undefined;
  const [a, b] = clause.operands;
  if (clause.operator === 'not') return sidesOf(a)?.reverse() as [Expression, Expression] | undefined;
  return clause.operator.startsWith('<') ? [a, b] : clause.operator.startsWith('>') ? [b, a] : undefined;
}

/** The parameter within the bounds that the cut puts on it alone. */
export function boundedBy(condition: Expression, parameter: Parameter): Parameter {
  let { lower, upper } = parameter;
  const isOwn = (side: Expression) => side.kind === 'name' && side.name === parameter.name;
  for (const [lesser, greater] of clausesOf(condition)
    .map(sidesOf)
    .filter((sides) => sides !== undefined)) {
    if (isOwn(lesser) && greater.kind === 'number') upper = Math.min(upper, greater.value);
    if (isOwn(greater) && lesser.kind === 'number') lower = Math.max(lower, lesser.value);
  }
  return lower === parameter.lower && upper === parameter.upper
    ? parameter
    : { ...parameter, lower, upper, periodic: false };
}

/** A formula that is positive where the condition holds and zero on its edge, if it is made of inequalities. */
function marginOf(condition: Expression): Expression | undefined {
  const sides = sidesOf(condition);
  if (sides) return call('-', sides[1], sides[0]);
  if (condition.kind !== 'call' || !['and', 'or', 'not'].includes(condition.operator)) return undefined;
  const margins = condition.operands.map(marginOf).filter((margin) => margin !== undefined);
  if (margins.length < condition.operands.length) return undefined;
  return call(condition.operator === 'not' ? 'negate' : condition.operator === 'and' ? 'min' : 'max', ...margins);
}

/** The margins of those parts of a cut that these parameters alone decide. */
export const marginsIn = (condition: Expression, names: readonly string[]): Expression[] =>
  clausesOf(condition)
    .filter((clause) => namesIn(clause).every((name) => names.includes(name)))
    .flatMap((clause) => marginOf(clause) ?? []);
