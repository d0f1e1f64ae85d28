import type { Parameter } from '../chains/chain';
import { InputError, info, type Notice, warning } from '../errors';
import { variable } from '../formula/expression';
import { parse } from '../formula/parse';
import { range, submatrix } from '../numerics/matrix';
import { describePrior, gaussianPrior, type Prior } from './prior';

/** What the user has said about priors. */
export interface PriorSettings {
  /** By name or formula. A Gaussian replaces any that the data put on the same quantity; a width of 0 fixes it; null removes it. */
  gaussians?: Record<string, { mean: number; sd: number } | null>;
  /** These only narrow a range. */
  bounds?: Record<string, { lower?: number | null; upper?: number | null }>;
}

export function narrowed<T extends Parameter>(own: T, { bounds = {} }: PriorSettings): T {
  const { lower, upper } = Object.hasOwn(bounds, own.name) ? bounds[own.name] : { lower: null, upper: null };
  const result = {
    ...own,
    lower: Math.max(own.lower, lower ?? -Infinity),
    upper: Math.min(own.upper, upper ?? Infinity),
  };
  if (!(result.lower < result.upper)) throw new InputError(`The bounds on ${own.name} leave no range`);
  return result;
}

/** Marginalises a prior over one of its quantities. */
function without(prior: Prior, name: string): Prior[] {
  const kept = range(0, prior.names.length).filter((i) => prior.names[i] !== name && prior.names[i] !== `log(${name})`);
  const pick = <T>(values: T[]) => kept.map((i) => values[i]);
  if (kept.length === 0) return [];
  return [
    {
      names: pick(prior.names),
      quantities: pick(prior.quantities),
      centre: pick(prior.centre),
      covariance: submatrix(prior.covariance, kept),
    },
  ];
}

export function withUserPriors(
  priors: readonly Prior[],
  gaussians: PriorSettings['gaussians'],
  known: readonly string[],
): Prior[] {
  return Object.entries(gaussians ?? {}).reduce(
    (result, [text, gaussian]) => {
      const others = result.flatMap((prior) => without(prior, text));
      if (!gaussian) return others;
      if (!(gaussian.sd >= 0 && Number.isFinite(gaussian.mean + gaussian.sd)))
        throw new InputError(`The prior on ${text} needs a mean and a width that is not negative`);
      const quantity = known.includes(text) ? variable(text) : parse(text, known);
      if (gaussian.sd === 0 && quantity.kind !== 'name')
        throw new InputError(`The prior on ${text} needs a width: only a sampled parameter can be fixed`);
      return [...others, gaussianPrior(text, quantity, gaussian.mean, gaussian.sd)];
    },
    [...priors],
  );
}

/** A prior that several data sets carry counts once. */
export function mergePriors(priors: readonly Prior[], notices: Notice[]): Prior[] {
  const merged = new Map<string, Prior>();
  for (const prior of priors) {
    const key = prior.names.join(', ');
    const known = merged.get(key);
    if (!known) merged.set(key, prior);
    else if (describePrior(known) === describePrior(prior))
      notices.push(info(`The prior on ${key} comes with several data sets, and counts once.`));
    else
      notices.push(
        warning(
          `The data sets disagree on a prior: ${describePrior(known)} is used, and ${describePrior(prior)} is not.`,
        ),
      );
  }
  return [...merged.values()];
}
