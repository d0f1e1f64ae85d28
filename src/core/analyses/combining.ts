import { chainOf } from '../chains/chain';
import { gaussianOf } from '../chains/moments';
import { noBurnIn, type Run } from '../chains/run';
import type { ModelId } from '../cosmology/models';
import { InputError, info, warning } from '../errors';
import type { Data } from '../formats/data';
import type { SavedFit } from '../formats/fit-file';
import type { Checkpoint } from '../job';
import { baoLikelihood } from '../likelihoods/bao';
import { applyRecipe, recipeIndex } from '../likelihoods/chu-recipe';
import { bandPowersOf } from '../likelihoods/experiment';
import type { PriorSettings } from '../likelihoods/prior-settings';
import { buildProblem, type Problem } from '../likelihoods/problem';
import { applyHints } from '../likelihoods/selection';
import { fitLikelihood } from '../normal/as-likelihood';
import { modelOf, withEmulated } from '../normal/emulated';
import { drawFrom, throughMap, withDensity } from '../normal/fit';
import { Mapping } from '../normal/mapping';
import { type Described, tensionBetween } from '../normal/tension';
import { deviations } from '../numerics/matrix';
import type { Theories } from './theories';

/** A data set or a fit, with candl-style selection hints. */
export interface Ingredient {
  data: Data | SavedFit;
  hints?: string[];
}

export interface Combination {
  /** `none` samples the fits' own parameters, with no cosmology. */
  model: ModelId | 'none';
  /** Treat the 2002 experiments as Chu et al. did, whatever their files say. */
  recipe: boolean;
  priors: PriorSettings;
}

/** The recipe is a preset of the paper's model alone. */
export const usesRecipe = ({ model, recipe }: Combination) => recipe && model === 'chu2003';

const MOMENT_DRAWS = 100_000;

/** A fit's mean and covariance in its original parameters: exact for an uncut Gaussian, and otherwise from draws. */
async function momentsOfFit({ fit }: SavedFit, checkpoint: Checkpoint): Promise<Described> {
  const { parameters, normal, forward } = fit.map;
  if (forward.length === 0 && fit.kept > 0.999 && normal.every(({ name }, k) => name === parameters[k].name))
    return { ...fit, parameters };
  const { columns, weights } = await drawFrom(fit, new Mapping(fit.map), MOMENT_DRAWS, 1, checkpoint);
  return { ...gaussianOf(columns, weights), parameters };
}

/** Between each two of the fits that share a parameter. */
export async function tensionsAmong(fits: readonly SavedFit[], checkpoint: Checkpoint) {
  const moments = fits.length > 1 ? await Promise.all(fits.map((fit) => momentsOfFit(fit, checkpoint))) : [];
  return moments.flatMap((first, i) =>
    moments.slice(0, i).flatMap((second, j) => {
      const tension = tensionBetween(second, first);
      return tension ? { names: [fits[j].name, fits[i].name], ...tension } : [];
    }),
  );
}

/** Draws from a fit, as a run. With `theories`, what the emulator can derive from them is added. */
export async function drawRun(
  { name, fit, verdict, notices }: SavedFit,
  rows: number,
  seed: number,
  checkpoint: Checkpoint,
  theories?: Theories,
): Promise<Run> {
  const mapping = new Mapping(fit.map);
  let table = withDensity(await drawFrom(fit, mapping, rows, seed, checkpoint), fit, mapping);
  if (theories) {
    const model = modelOf(fit.map.parameters);
    const mapped = throughMap(chainOf(table), mapping);
    table = { ...table, parameters: mapped.parameters, columns: mapped.parameters.map((_, k) => mapped.column(k)) };
    if (model) table = withEmulated(table, await theories(model.id));
  }
  const about = (verdict.good ? info : warning)(`Drawn from the normal fit of ${name}. ${verdict.sentence}`);
  return {
    name,
    format: 'Draws from a normal fit',
    table,
    burnIn: noBurnIn('draws are independent'),
    notices: [about, ...notices],
  };
}

export function bandPowersIn({ data, hints = [] }: Ingredient, recipe: boolean) {
  if (data.kind !== 'experiment' && data.kind !== 'bandpowers') return undefined;
  return applyHints(data.kind === 'experiment' ? bandPowersOf(recipe ? applyRecipe(data) : data) : data, hints);
}

/** The posterior of everything together. */
export async function combine(
  ingredients: readonly Ingredient[],
  combination: Combination,
  theories: Theories,
  checkpoint: Checkpoint,
): Promise<Problem> {
  const { model, priors } = combination;
  if (ingredients.length === 0) throw new InputError('Choose at least one data set');
  const theory = model === 'none' ? undefined : await theories(model);
  const names = ingredients.map(({ data }) => data.name);
  const twice = ingredients.find(({ data }, k) => data.kind !== 'fit' && names.indexOf(data.name) < k);
  if (twice)
    throw new InputError(
      `Two of the data sets are both “${twice.data.name}”. They share their sky, so only one can be used.`,
    );
  // The paper's order, so that the chain's columns do not depend on the order of the files.
  const place = ({ data }: Ingredient) =>
    data.kind === 'experiment' && recipeIndex(data) >= 0 ? recipeIndex(data) : Infinity;
  const likelihoods = [];
  for (const ingredient of ingredients.toSorted((a, b) => place(a) - place(b) || 0)) {
    const { data } = ingredient;
    await checkpoint('Building the likelihood');
    if (data.kind === 'fit') {
      const likelihood = fitLikelihood(
        data.name,
        data.fit,
        deviations((await momentsOfFit(data, checkpoint)).covariance),
        theory,
      );
      const doubts = data.verdict.good ? [] : [warning(`${data.name}: ${data.verdict.sentence}`)];
      likelihoods.push({ ...likelihood, notices: [...likelihood.notices, ...doubts, ...data.notices] });
    } else if (!theory) throw new InputError(`${data.name} needs a cosmological model`);
    else if (data.kind === 'bao') likelihoods.push(baoLikelihood(data, theory));
    else likelihoods.push(bandPowersIn(ingredient, usesRecipe(combination)) ?? []);
  }
  return buildProblem(theory, likelihoods.flat(), priors);
}
