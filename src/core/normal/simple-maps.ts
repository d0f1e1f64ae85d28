import type { Parameter } from '../chains/chain';
import { isSafeTex, texOf } from '../chains/labels';
import { count, InputError } from '../errors';
import { namesIn } from '../formula/expression';
import { parse } from '../formula/parse';
import { toTex } from '../formula/print';
import type { ParameterMap } from './mapping';

export type MapShape = Omit<ParameterMap, 'centre'>;

export function identityMap(parameters: Parameter[]): MapShape {
  return {
    kind: 'none',
    parameters,
    normal: parameters.map(({ name, label }) => ({ name, label })),
    forward: [],
    derived: [],
  };
}

/** A name that no parameter has. */
export function freshName(wanted: string, taken: readonly { name: string }[]): string {
  return taken.some(({ name }) => name === wanted) ? freshName(`${wanted}_`, taken) : wanted;
}

export const texByName = (parameters: readonly Pick<Parameter, 'name' | 'label'>[]) => (name: string) =>
  texOf(parameters.find((parameter) => parameter.name === name) ?? { name, label: '' });

/** One formula for each normal parameter. Between them they must read as many of the chain's parameters. */
export function formulaMap(
  kind: ParameterMap['kind'],
  formulas: readonly string[],
  available: readonly Parameter[],
): MapShape {
  const expressions = formulas.map((text) =>
    parse(
      text,
      available.map(({ name }) => name),
    ),
  );
  const used = namesIn(...expressions);
  if (used.length !== formulas.length) {
    throw new InputError(
      `There ${formulas.length === 1 ? 'is' : 'are'} ${count(formulas.length, 'formula')} of ${count(used.length, 'parameter')} (${used.join(', ')}). An invertible map needs as many of each.`,
    );
  }
  const parameters = used.map((name) => available.find((parameter) => parameter.name === name) as Parameter);
  const normal = expressions.map((expression, k) => {
    if (expression.kind === 'name') return parameters[used.indexOf(expression.name)];
    const tex = toTex(expression, texByName(parameters));
    return { name: freshName(`u${k + 1}`, available), label: isSafeTex(tex) && tex.length < 90 ? tex : `u_{${k + 1}}` };
  });
  return {
    kind,
    parameters,
    normal: normal.map(({ name, label }) => ({ name, label })),
    forward: formulas.flatMap((text, k) => (expressions[k].kind === 'name' ? [] : [[normal[k].name, text] as const])),
    derived: [],
  };
}
