import { namesIn } from '../formula/expression';
import { type FreeParameter, free } from '../theory/model';
import type { NuisanceHint } from './likelihood';
import { type Prior, priorOn } from './prior';

/** Every name that the model or the priors read, other than `known`, starting from its prior's centre. */
export function nuisanceParameters(
  modelNames: readonly string[],
  priors: readonly Prior[],
  hints: ReadonlyMap<string, NuisanceHint>,
  known: (name: string) => boolean = () => false,
): FreeParameter[] {
  const names = new Set([...modelNames, ...namesIn(...priors.flatMap(({ quantities }) => quantities))]);
  return [...names]
    .filter((name) => !known(name))
    .map((name) => {
      const { lower = -Infinity, upper = Infinity, start = 0, step, label } = hints.get(name) ?? {};
      const { centre = start, sd = step ?? (start === 1 ? 0.01 : 1) } =
        (step ? undefined : priorOn(priors, name)) ?? {};
      const margin = Math.min(0.5 * sd, (upper - lower) / 4);
      return free(name, Math.min(upper - margin, Math.max(lower + margin, centre)), sd, lower, upper, label);
    });
}
