// A fit holds only under the model that its chain was run in.
import type { Parameter } from '../chains/chain';
import { isExtension, isStandard, keyOf, UNMODELLED } from '../chains/quantities';
import { InputError } from '../errors';
import { type Notice, notice } from '../notices/notice';
import type { ModelRecord } from '../provenance/provenance';
import type { FreeParameter, Model } from '../theory/model';
import type { Values } from '../theory/theory';
import type { SavedFit } from './saved-fit';

/** N_eff = 3.046 is the same model as 3.044, and Σm_ν = 0.059 eV as 0.06. */
const isSame = (key: string, a: number, b: number) =>
  Math.abs(a - b) <= (['nnu', 'mnu', 'YHe', 'TCMB'].includes(key) ? 0.005 : 1e-4 * Math.abs(a));

/** The model's free parameters that these lack. H0 stands in for θ*. */
export function lackedBy(parameters: readonly Parameter[], { free }: Model): FreeParameter[] {
  const keys = parameters.map(keyOf);
  return free.filter(
    (wanted) => !keys.includes(keyOf(wanted)) && !(wanted.name === 'thetastar' && keys.includes('H0')),
  );
}

/** What varied in a run, and does not in the model. The user's word settles names that we do not know. */
export function freeBeyond({ free = [], stated }: ModelRecord, model: Model): string[] {
  const inModel = model.free.map(keyOf);
  return free.filter((key) => !inModel.includes(key) && (isExtension(key) || !(stated || isStandard(key))));
}

/** A quantity that a run holds at another value than these. */
export function heldApart({ held = {}, stated }: ModelRecord, values: Values): string | undefined {
  const wanted = { ...UNMODELLED, ...values };
  return stated ? undefined : Object.keys(held).find((key) => key in wanted && !isSame(key, wanted[key], held[key]));
}

/** Refuses a fit where it does not hold, and otherwise says what is being assumed. `fixed` are the user's values. */
export function assertHolds({ name, fit, provenance }: SavedFit, model: Model, fixed: Values): Notice[] {
  const { model: made, steps } = provenance;
  const refuse = (cause: string, remedy: string) =>
    new InputError(`${name} cannot be used in ${model.id}: ${cause}. ${remedy}.`);
  const again = `Fit a chain that was run in ${model.id}`;
  if (made.id && made.id.split('+')[0] !== model.base) throw refuse(`it was made in ${made.id}`, again);
  const beyond = freeBeyond(made, model);
  if (beyond.length)
    throw refuse(
      `its chain varied ${beyond.join(', ')}, which this model does not`,
      beyond.some(isExtension)
        ? again
        : 'If that is only another form of the model’s parameters, state the fit’s model',
    );
  const apart = heldApart(made, model.held);
  if (apart) {
    const value = model.held[apart] ?? UNMODELLED[apart];
    throw refuse(`its chain held ${apart} at ${made.held?.[apart]}, and this model has ${value}`, again);
  }

  // Another sampler's files also fix what their data cannot see, such as τ for cosmic shear.
  const isOurs = steps.some(({ step }) => step === 'sample');
  function heldAt(parameter: FreeParameter): number | undefined {
    const key = keyOf(parameter);
    if (!model.extended.includes(parameter.name)) return isOurs ? made.held?.[key] : undefined;
    return made.held?.[key] ?? (made.id && !made.free?.includes(key) ? parameter.start : undefined);
  }
  const lacked: Parameter[] = [];
  for (const parameter of lackedBy(fit.map.parameters, model)) {
    const [value, wanted] = [heldAt(parameter), fixed[parameter.name]];
    if (value === undefined) lacked.push(parameter);
    else if (wanted === undefined || !isSame(keyOf(parameter), value, wanted))
      throw refuse(
        `it was made with ${parameter.name} held fixed at ${value}`,
        `Fix it there too (--prior ${parameter.name}=${value},0), or fit a chain that ${wanted === undefined ? 'varies it' : `has ${wanted}`}`,
      );
  }
  const namesOf = (parameters: readonly Parameter[]) => parameters.map((parameter) => parameter.name);
  if (!made.id) {
    if (lacked.length === 0) return [notice('model-assumed', { name, model: model.id })];
    throw refuse(
      `its model is unknown, and it lacks ${namesOf(lacked).join(', ')}`,
      'State the model that it was made in (--fit-model), or use no model',
    );
  }
  const extended = lacked.filter((parameter) => model.extended.includes(parameter.name));
  if (extended.length) throw refuse(`it leaves out ${namesOf(extended).join(', ')}`, 'Fit its chain again with that');
  return lacked.length ? [notice('not-in-fit', { name, parameters: namesOf(lacked) })] : [];
}
