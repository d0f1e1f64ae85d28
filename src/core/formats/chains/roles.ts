// Which of a table's columns are its weight, its likelihood and its chain's number.
import type { LIKELIHOOD_KINDS, ReadOptions } from './source';

const WEIGHT = /^(((sample|importance|posterior)_?)?weights?|wts?|mult(iplicity)?)$/i;
const LOG_WEIGHT = /^(log|ln)_?((importance_?)?weights?|wt?)$/i;
const CHAIN = /^\.?(chain|walker)(_?id)?$/i;
const LIKELIHOODS: [RegExp, keyof typeof LIKELIHOOD_KINDS][] = [
  [/^(nll|(-|minus|neg(ative)?)_?(log|ln)_?(p|l|prob|post|posterior|like|likelihood))$/i, 'minus-log'],
  [/^(lp|(log|ln)_?(p|l|prob|post|posterior|likes?|likelihood))$/i, 'log'],
  [/^((d|delta)_?)?(chi|χ)[_^]?(2|²|sq|squared?)$|^-2_?(log|ln)_?(l|like)$/i, 'chi2'],
];
/** On a grid, the density itself. */
export const DENSITY = /^(l|p|like|likelihood|prob|probability|post|posterior|pdf|density)$/i;

export type Roles = Pick<ReadOptions, 'weight' | 'likelihood' | 'chain'>;

function rolesFromNames(names: readonly string[]): Roles {
  const named = (pattern: RegExp) => names.find((name) => pattern.test(name.replace(/\s+/g, '_')));
  const [weight, logWeight, chain] = [WEIGHT, LOG_WEIGHT, CHAIN].map(named);
  const [likelihood] = LIKELIHOODS.flatMap(([pattern, kind]) =>
    named(pattern) ? { column: named(pattern) as string, kind } : [],
  );
  return {
    weight: weight ? { column: weight } : logWeight ? { column: logWeight, log: true } : null,
    likelihood: likelihood ?? null,
    chain: chain ? { column: chain } : null,
  };
}

/** Those that the user chose, or else those that the names state. */
export function rolesOf(names: readonly string[], options: ReadOptions): Roles {
  const guessed = rolesFromNames(names);
  const { weight = guessed.weight, likelihood = guessed.likelihood, chain = guessed.chain } = options;
  return { weight, likelihood, chain };
}

export const namesLikelihood = (name: string) => DENSITY.test(name) || Boolean(rolesFromNames([name]).likelihood);
export const namesRole = (name: string) => Object.values(rolesFromNames([name])).some(Boolean);
