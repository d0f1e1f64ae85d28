import type { Parameter } from '../chains/chain';
import { InputError, messageOf } from '../errors';
import { type Expression, variable } from '../formula/expression';
import { parse } from '../formula/parse';
import type { Notice } from '../notices/notice';
import { notice } from '../notices/notice';
import { range, submatrix } from '../numerics/matrix';
import { z } from '../zod';
import { describePrior, gaussianPrior, type Prior } from './prior';

const edge = z.number().nullish();
export const Bounds = z.strictObject({ lower: edge, upper: edge });

/** By name or formula. A Gaussian replaces any that the data put on the same quantity; a width of 0 fixes it; null removes it. */
export const Gaussians = z.record(
  z.string(),
  z.strictObject({ mean: z.number(), sd: z.number().nonnegative() }).nullable(),
);

/** What the user has said about priors. Bounds only narrow a range. */
export const PriorSettings = z.strictObject({
  gaussians: Gaussians.optional(),
  bounds: z.record(z.string(), Bounds).optional(),
});
export type PriorSettings = z.output<typeof PriorSettings>;

export function narrowed<T extends Parameter>(parameter: T, { bounds = {} }: PriorSettings): T {
  const given = Object.hasOwn(bounds, parameter.name) ? bounds[parameter.name] : {};
  const lower = Math.max(parameter.lower, given.lower ?? -Infinity);
  const upper = Math.min(parameter.upper, given.upper ?? Infinity);
  if (!(lower < upper)) throw new InputError(`The bounds on ${parameter.name} leave no range`);
  return { ...parameter, lower, upper };
}

const isOn = (quantity: string, name: string) => quantity === name || quantity === `log(${name})`;

/** Marginalises a prior over one of its quantities. */
function without(prior: Prior, name: string): Prior[] {
  const kept = range(0, prior.names.length).filter((i) => !isOn(prior.names[i], name));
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

function quantityIn(text: string, known: readonly string[]): Expression {
  try {
    return known.includes(text) ? variable(text) : parse(text, known);
  } catch (error) {
    const apart = known.filter((name) => name.startsWith(`${text}_`));
    const remedy = apart.length ? `There are ${apart.join(', ')}` : 'Correct or remove that prior';
    throw new InputError(`The prior on ${text} cannot apply. ${messageOf(error).replace(/\.$/, '')}. ${remedy}.`);
  }
}

export function withUserPriors(
  priors: readonly Prior[],
  gaussians: PriorSettings['gaussians'],
  known: readonly string[],
): Prior[] {
  return Object.entries(gaussians ?? {}).reduce(
    (result, [text, gaussian]) => {
      const others = result.flatMap((prior) => without(prior, text));
      const quantity = quantityIn(text, known);
      if (!gaussian) return others;
      if (gaussian.sd === 0 && quantity.kind !== 'name')
        throw new InputError(`The prior on ${text} needs a width: only a sampled parameter can be fixed`);
      return [...others, gaussianPrior(text, quantity, gaussian.mean, gaussian.sd)];
    },
    [...priors],
  );
}

/** What remains to be said of the data's priors, once the user's have replaced some. */
export function noticesUnder(
  notices: readonly Notice[],
  carried: readonly Prior[],
  gaussians: PriorSettings['gaussians'] = {},
): Notice[] {
  const replaced = Object.keys(gaussians).filter((name) =>
    carried.some(({ names }) => names.some((text) => isOn(text, name))),
  );
  return [
    ...notices.filter(({ values }) => !replaced.some((name) => values?.prior === name)),
    ...replaced.map((name) => notice('prior-replaced', { name, removed: !gaussians[name] })),
  ];
}

/** A prior that several data sets carry counts once. */
export function mergePriors(priors: readonly Prior[], notices: Notice[]): Prior[] {
  const merged = new Map<string, Prior>();
  for (const prior of priors) {
    const key = prior.names.join(', ');
    const known = merged.get(key);
    if (!known) merged.set(key, prior);
    else if (describePrior(known) === describePrior(prior)) notices.push(notice('shared-prior', { prior: key }));
    else
      notices.push(notice('priors-disagree', { prior: key, used: describePrior(known), unused: describePrior(prior) }));
  }
  return [...merged.values()];
}
