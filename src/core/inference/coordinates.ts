import type { Parameter } from '../chains/chain';
import { derivative } from '../formula/derivative';
import { constant, type Expression } from '../formula/expression';
import { logJacobianOf } from '../formula/jacobian';
import { resolve } from '../formula/parse';
import { evaluate } from '../formula/program';
import type { FreeParameter } from '../theory/model';
import type { Theory } from '../theory/theory';

const startsOf = (parameters: readonly FreeParameter[]) =>
  Object.fromEntries(parameters.map(({ name, start }) => [name, start]));

/** The coordinates that the model prefers, and the parameters that they replace, as expressions of them. */
export function coordinatesFor(theory: Theory | undefined, parameters: FreeParameter[]) {
  const walk = theory?.model.walk;
  const starts = startsOf(parameters);
  if (!walk || !Object.keys(walk.replacing).every((name) => Object.hasOwn(starts, name)))
    return { coordinates: parameters, replaced: new Map<string, Expression>(), logJacobian: constant(0) };
  const changes = Object.entries(walk.replacing).filter(([name, replacement]) => name !== replacement);
  const coordinates = parameters.map((parameter): FreeParameter => {
    const replacement = changes.find(([name]) => name === parameter.name)?.[1];
    if (!replacement) return parameter;
    const forward = theory.quantities.get(replacement) as Expression;
    return {
      ...(theory.model.derived.find(({ name }) => name === replacement) as Parameter),
      start: evaluate(forward, starts),
      step: Math.abs(evaluate(derivative(forward, parameter.name), starts)) * parameter.step,
    };
  });
  const inverse = resolve(walk.inverse);
  const replaced = new Map(changes.map(([name]) => [name, inverse.get(name) as Expression]));
  const logJacobian = logJacobianOf(
    [...replaced.values()],
    changes.map(([, replacement]) => replacement),
    startsOf(coordinates),
  );
  return { coordinates, replaced, logJacobian };
}
