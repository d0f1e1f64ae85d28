import { group } from 'd3-array';
import { keyOf } from '../chains/quantities';
import { InputError } from '../errors';
import { namesIn } from '../formula/expression';
import type { Checkpoint } from '../job';
import type { DataSet } from '../likelihoods/data-set';
import type { Likelihood } from '../likelihoods/likelihood';
import { withOwnNames } from '../likelihoods/nuisance-names';
import { describePrior } from '../likelihoods/prior';
import type { PriorSettings } from '../likelihoods/prior-settings';
import { heldApart } from '../normal/validity';
import { type Notice, notice } from '../notices/notice';
import { sharedObservation } from '../provenance/observation';
import { type ModelRecord, type Provenance, UNKNOWN } from '../provenance/provenance';
import type { Theory } from '../theory/theory';
import { buildProblem, type Problem } from './problem';

export interface Combination {
  priors: PriorSettings;
  /** Names that are one parameter in every data set that has them. */
  shared?: string[];
}

export function assertIndependent(sets: readonly DataSet[]): void {
  for (const [k, set] of sets.entries()) {
    for (const other of sets.slice(0, k)) {
      const [earlier, record] = [other.record, set.record];
      const observation = sharedObservation(earlier.observations, record.observations);
      if (!observation) continue;
      const what = observation.probe === 'samples' ? 'samples' : `${observation.probe} measurements`;
      throw new InputError(
        `“${earlier.name}” and “${record.name}” rest on the same ${what}, which would count twice. Use one of them${set.cut && other.cut ? ', or cut them apart' : ''}.`,
      );
    }
  }
}

/** What cannot be checked of fits that are used with other data. */
function assumptionsAmong(sets: readonly DataSet[], theory: Theory | undefined): Notice[] {
  const made = sets.length > 1 ? sets.flatMap(({ record: { name, from } }) => (from ? { name, ...from } : [])) : [];
  const unplaced = made.filter(({ data }) => data?.some(({ observations }) => observations.length === 0) ?? true);
  const [first, ...others] = made.filter(({ model }) => model.id ?? model.held);
  const odd = others.find(({ model }) => model.id !== first.model.id || heldApart(model, first.model.held ?? {}));
  return [
    ...unplaced.map(({ name }) => notice('overlap-unknown', { name })),
    ...(odd && !theory ? [notice('models-differ', { names: [first.name, odd.name] })] : []),
  ];
}

/** A prior on something that a fit leaves out stays in the fit. `stated` are the quantities of the user's priors. */
function priorsInside(likelihoods: readonly Likelihood[], stated: readonly string[]): Notice[] {
  const held = likelihoods.flatMap(({ name, constrains = [] }) => constrains.map((quantity) => ({ name, quantity })));
  return Array.from(
    group(held, ({ quantity }) => quantity),
    ([quantity, holders]) => {
      const names = holders.map(({ name }) => name);
      if (stated.includes(quantity))
        throw new InputError(
          `${names[0]} holds its chain’s prior on ${quantity}, which can be neither replaced nor removed. Fit that chain again with ${quantity} among the parameters, or leave the prior as it is.`,
        );
      return notice(names.length > 1 ? 'prior-in-fits' : 'prior-in-fit', { names, quantity });
    },
  );
}

function modelRecord(theory: Theory | undefined, { cosmology }: Problem, sets: readonly DataSet[]): ModelRecord {
  if (!theory) {
    // Fits that are combined alone keep their model, if it is the same in all.
    const [first = {}, ...others] = sets.map(({ record }) => record.from?.model ?? {});
    const free = [first, ...others].flatMap((model) => model.free ?? []);
    const agree = others.every(({ id }) => id === first.id);
    return { ...(agree && first), free: [...new Set(free)] };
  }
  const { id, free, held } = theory.model;
  const values = cosmology.map(([, value]) => (value.kind === 'number' ? value.value : undefined));
  const fixed = free.flatMap((parameter, k) =>
    values[k] === undefined ? [] : [[keyOf(parameter), values[k]] as const],
  );
  return {
    id,
    free: free.filter((_, k) => values[k] === undefined).map(keyOf),
    held: { ...held, ...Object.fromEntries(fixed) },
  };
}

/** The posterior of everything together, and its record. With no theory, the sets must all be normal fits. */
export async function combine(
  sets: readonly DataSet[],
  theory: Theory | undefined,
  { priors, shared = [] }: Combination,
  checkpoint: Checkpoint,
): Promise<{ problem: Problem; provenance: Provenance }> {
  if (sets.length === 0) throw new InputError('Choose at least one data set');
  assertIndependent(sets);
  const fixed = Object.fromEntries(
    Object.entries(priors.gaussians ?? {}).flatMap(([name, gaussian]) =>
      gaussian?.sd === 0 ? [[name, gaussian.mean]] : [],
    ),
  );
  const given: Likelihood[] = [];
  for (const set of sets) {
    await checkpoint('Building the likelihood');
    given.push(await set.likelihood({ theory, fixed, checkpoint }));
  }
  const inModel = theory ? [...theory.model.free, ...theory.model.derived] : [];
  const modelNames = inModel.map(({ name }) => name);
  const quantityIn = (text: string) =>
    keyOf(inModel.find(({ name }) => name === text) ?? { name: text.replace(/\s/g, '') });
  const { likelihoods, notices } = withOwnNames(given, modelNames, shared);
  notices.push(
    ...priorsInside(likelihoods, Object.keys(priors.gaussians ?? {}).map(quantityIn)),
    ...assumptionsAmong(sets, theory),
  );
  const problem = buildProblem(theory, likelihoods, priors);
  problem.notices.push(...notices);
  const onModel = problem.priors
    .filter(({ quantities }) => namesIn(...quantities).some((name) => modelNames.includes(name) && !(name in fixed)))
    .flatMap(({ names }) => names.map(quantityIn));
  const constrained = [...new Set([...onModel, ...likelihoods.flatMap(({ constrains = [] }) => constrains)])];
  const data = sets.map(({ record }, k) => ({
    ...record,
    parameters: likelihoods[k].parameters.filter(
      (name) => !modelNames.includes(name) && !likelihoods[k].shared?.includes(name),
    ),
  }));
  const model = modelRecord(theory, problem, sets);
  return { problem, provenance: { ...UNKNOWN, model, data, priors: problem.priors.map(describePrior), constrained } };
}
