import { keyOf } from '../chains/quantities';
import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import type { DataSet } from '../likelihoods/data-set';
import type { Likelihood } from '../likelihoods/likelihood';
import { withOwnNames } from '../likelihoods/nuisance-names';
import { describePrior } from '../likelihoods/prior';
import type { PriorSettings } from '../likelihoods/prior-settings';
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
  for (const [k, { record }] of sets.entries()) {
    for (const { record: earlier } of sets.slice(0, k)) {
      const observation = sharedObservation(earlier.observations, record.observations);
      if (!observation) continue;
      const what = observation.probe === 'samples' ? 'samples' : `${observation.probe} measurements`;
      throw new InputError(
        `“${earlier.name}” and “${record.name}” rest on the same ${what}, which would count twice. Use one of them, or cut them apart.`,
      );
    }
  }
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
  const fixed = Object.entries(priors.gaussians ?? {}).flatMap(([name, gaussian]) => (gaussian?.sd === 0 ? name : []));
  const given: Likelihood[] = [];
  for (const set of sets) {
    await checkpoint('Building the likelihood');
    given.push(await set.likelihood({ theory, fixed, checkpoint }));
  }
  const modelNames = theory ? [...theory.model.free, ...theory.model.derived].map(({ name }) => name) : [];
  const { likelihoods, notices } = withOwnNames(given, modelNames, shared);
  const problem = buildProblem(theory, likelihoods, priors);
  problem.notices.push(...notices);
  const data = sets.map(({ record }, k) => ({
    ...record,
    parameters: likelihoods[k].parameters.filter(
      (name) => !modelNames.includes(name) && !likelihoods[k].shared?.includes(name),
    ),
  }));
  const model = modelRecord(theory, problem, sets);
  return { problem, provenance: { ...UNKNOWN, model, data, priors: problem.priors.map(describePrior) } };
}
