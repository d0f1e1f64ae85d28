// What published analyses bring: models, maps, and recipes for their data. Nothing outside content names one.
import type { Parameter } from '../core/chains/chain';
import { experimentSet } from '../core/likelihoods/bandpowers/data-set';
import type { DataSet } from '../core/likelihoods/data-set';
import type { MapShape } from '../core/normal/simple-maps';
import { MAP_LABELS } from './chu2003/formulas';
import { hasPaperParameters, isPaperChain, PAPER_MAPS, type PaperMap, paperMap } from './chu2003/maps';
import { CHU2003 } from './chu2003/model';
import { applyRecipe, RECIPE_SIZE, recipeIndex } from './chu2003/recipe';

export const PRESET_MODELS = [CHU2003];

export interface PublishedMap {
  id: string;
  title: string;
  /** LaTeX for the names in its formulas. */
  labels: Record<string, string>;
  suits: (parameters: readonly Parameter[]) => boolean;
  shape: (parameters: readonly Parameter[]) => MapShape;
}

export const PUBLISHED_MAPS = Object.entries(PAPER_MAPS).map(
  ([id, title]): PublishedMap => ({
    id,
    title,
    labels: MAP_LABELS,
    suits: hasPaperParameters,
    shape: (parameters) => paperMap(id as PaperMap, parameters),
  }),
);

/** The map that a chain's own model was published with. */
export const nativeMap = (parameters: readonly Parameter[]) =>
  isPaperChain(parameters) ? PUBLISHED_MAPS[0] : undefined;

/** A paper's treatment of the data sets that it used, in place of what their files say. */
export const RECIPE = {
  model: CHU2003.id,
  label: 'Treat the 2002 experiments as the paper does',
  size: RECIPE_SIZE,
  /** A set's place in the paper's list, if it has one. */
  placeOf({ experiment }: DataSet): number | undefined {
    const place = experiment ? recipeIndex(experiment) : -1;
    return place < 0 ? undefined : place;
  },
  apply(set: DataSet): DataSet {
    return set.experiment ? experimentSet(applyRecipe(set.experiment)) : set;
  },
  /** Whether the paper's model is the one to start with for this set. */
  suits: ({ experiment }: DataSet) => Boolean(experiment?.bands.some(({ type }) => type === 'TT')),
};
