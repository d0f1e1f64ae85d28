// Two experiments that both have a Tcal have two calibrations.
import { InputError } from '../errors';
import { namesIn, substitute, variable } from '../formula/expression';
import { type Notice, notice } from '../notices/notice';
import { substituteTerms } from './bandpowers/terms';
import type { Likelihood, LikelihoodTerm } from './likelihood';
import { substitutePriors } from './prior';

function renamed(likelihood: Likelihood, names: ReadonlyMap<string, string>, tag: string): Likelihood {
  if (names.size === 0) return likelihood;
  const values = new Map([...names].map(([from, to]) => [from, variable(to)]));
  const newName = (name: string) => names.get(name) ?? name;
  const hintFor = (name: string) => {
    const hint = likelihood.hints?.get(name) ?? {};
    return names.has(name) && hint.label ? { ...hint, label: `{${hint.label}}^\\mathrm{${tag}}` } : hint;
  };
  const renamedTerm = (term: LikelihoodTerm): LikelihoodTerm =>
    term.kind === 'bands'
      ? { ...term, terms: substituteTerms(term.terms, values) }
      : {
          ...term,
          penalty: substitute(term.penalty, values),
          cuts: term.cuts?.map((cut) => ({ ...cut, expression: substitute(cut.expression, values) })),
        };
  return {
    ...likelihood,
    parameters: likelihood.parameters.map(newName),
    hints: new Map(likelihood.parameters.map((name) => [newName(name), hintFor(name)])),
    priors: substitutePriors(likelihood.priors ?? [], values).map((prior) => ({
      ...prior,
      names: prior.names.map((text) => names.get(text) ?? text.replace(/\w+/g, newName)),
    })),
    term: (prediction) => renamedTerm(likelihood.term(prediction)),
  };
}

/** The first word of each one's name or, where those are alike, its place. */
function tagsOf(likelihoods: readonly Likelihood[]): string[] {
  const words = likelihoods.map(({ name }) => /[A-Za-z][A-Za-z\d]*/.exec(name)?.[0] ?? '');
  return words.map((word, k) => (word && words.indexOf(word) === words.lastIndexOf(word) ? word : `${k + 1}`));
}

/** Renames each parameter that several likelihoods have for their own. `common` are the model's names; `shared` the user's. */
export function withOwnNames(
  likelihoods: readonly Likelihood[],
  common: readonly string[],
  shared: readonly string[],
): { likelihoods: Likelihood[]; notices: Notice[] } {
  const readersOf = (name: string) => likelihoods.filter(({ parameters }) => parameters.includes(name));
  const stray = shared.find((name) => readersOf(name).length < 2);
  if (stray !== undefined) throw new InputError(`“${stray}” cannot be shared: no two of these data sets have it`);
  const isShared = (name: string) =>
    common.includes(name) || shared.includes(name) || readersOf(name).every((reader) => reader.shared?.includes(name));
  for (const name of shared) {
    const priors = likelihoods.flatMap(({ priors = [] }) => priors).map(({ quantities }) => namesIn(...quantities));
    const onIt = priors.filter((names) => names.includes(name));
    const apart = onIt.flat().find((other) => readersOf(other).length > 1 && !isShared(other));
    if (apart && onIt.length > 1)
      throw new InputError(
        `${name} has a joint prior with ${apart}, so it cannot be shared alone. Share ${apart} too.`,
      );
  }
  const clashing = [...new Set(likelihoods.flatMap(({ parameters }) => parameters))].filter(
    (name) => readersOf(name).length > 1 && !isShared(name),
  );
  const tags = tagsOf(likelihoods);
  const nameIn = (likelihood: Likelihood, name: string) => `${name}_${tags[likelihoods.indexOf(likelihood)]}`;
  return {
    likelihoods: likelihoods.map((likelihood, k) => {
      const names = clashing.filter((name) => likelihood.parameters.includes(name));
      return renamed(likelihood, new Map(names.map((name) => [name, nameIn(likelihood, name)])), tags[k]);
    }),
    notices: clashing.map((name) =>
      notice('parameters-apart', { name, names: readersOf(name).map((reader) => nameIn(reader, name)) }),
    ),
  };
}
