import { call, constant, type Expression } from './expression';
import { formula } from './parse';

/** A hard limit on a parameter, or on a formula of parameters. */
export interface Cut {
  name: string;
  expression: Expression;
  lower: number;
  upper: number;
}

export const isBounded = ({ lower, upper }: Pick<Cut, 'lower' | 'upper'>) => lower > -Infinity || upper < Infinity;

/** 1 where every cut holds; 0 elsewhere, and where a value is NaN. */
export function insideAll(cuts: readonly Cut[]): Expression {
  const sides = cuts.flatMap(({ expression, lower, upper }) => [
    ...(lower > -Infinity || upper === Infinity ? [formula`${expression} >= ${lower}`] : []),
    ...(upper < Infinity ? [formula`${expression} <= ${upper}`] : []),
  ]);
  return sides.reduce((all, side) => call('*', all, side), constant(1));
}
