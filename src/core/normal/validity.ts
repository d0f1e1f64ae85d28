// A fit holds only under the model that its chain was run in.
import type { Parameter } from '../chains/chain';
import { isExtension, isStandard, keyOf } from '../chains/quantities';
import { InputError } from '../errors';
import { type Notice, notice } from '../notices/notice';
import type { ModelRecord } from '../provenance/provenance';
import type { Model } from '../theory/model';
import type { SavedFit } from './saved-fit';

/** N_eff = 3.046 is the same model as 3.044. */
const SAME_VALUE = 0.005;

/** The model's free parameters that these lack. H0 stands in for θ*. */
export function lackedBy(parameters: readonly Parameter[], { free }: Model): Parameter[] {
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

/** A quantity that the run and the model hold at different values. */
export const heldApart = ({ held = {}, stated }: ModelRecord, model: Model) =>
  stated ? undefined : Object.keys(model.held).find((key) => Math.abs(held[key] - model.held[key]) > SAME_VALUE);

/** Refuses a fit where it does not hold, and otherwise says what is being assumed. `fixed` are held by the user. */
export function assertHolds({ name, fit, provenance }: SavedFit, model: Model, fixed: readonly string[]): Notice[] {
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
  const apart = heldApart(made, model);
  if (apart)
    throw refuse(`its chain held ${apart} at ${made.held?.[apart]}, and this model has ${model.held[apart]}`, again);

  const lacked = lackedBy(fit.map.parameters, model).filter((parameter) => !fixed.includes(parameter.name));
  const namesOf = (parameters: readonly Parameter[]) => parameters.map((parameter) => parameter.name);
  const wasHeld = (parameter: Parameter) => made.held?.[keyOf(parameter)] !== undefined;
  // Another sampler's files also fix what their data cannot see, such as τ for cosmic shear.
  const isOurs = steps.some(({ step }) => step === 'sample');
  const frozen = lacked.filter((parameter) =>
    model.extended.includes(parameter.name)
      ? made.id && !made.free?.includes(keyOf(parameter))
      : isOurs && wasHeld(parameter),
  );
  if (frozen.length) throw refuse(`it was made with ${namesOf(frozen).join(', ')} held fixed`, again);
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
