// What requests are about, and the choices that they share with the workspace. Defaults are stated here, once.
import { PUBLISHED_MAPS } from '../content/presets';
import { RunSettings } from '../core/chains/run';
import { ChainSource, ReadOptions } from '../core/formats/chains/source';
import { DataSource } from '../core/formats/data-format';
import { SamplerSettings } from '../core/inference/samplers/settings';
import { Bounds, PriorSettings } from '../core/likelihoods/prior-settings';
import { CalibrationCentre, LiteSettings } from '../core/lite/settings';
import { z } from '../core/zod';

const text = z.string();
const texts = z.array(text);

export const Seed = z.number().int().default(1);
export const Calibration = CalibrationCentre.default('fitted');

export const FitSource = z.object({ kind: z.literal('fit'), name: text, path: text });
export const ItemSource = z.discriminatedUnion('kind', [ChainSource, FitSource, DataSource]);

/** Something among a drop's files. */
export const Input = z.strictObject({ drop: text, source: ItemSource });
export type Input = z.output<typeof Input>;

/** A chain, or a fit as draws from it with this seed. `model` is the user's word for what it was run in. */
export const RunInput = Input.extend({
  read: ReadOptions.default({}),
  settings: RunSettings.default({}),
  model: text.optional(),
  seed: Seed,
});
export type RunInput = z.output<typeof RunInput>;

/** A data set, or a fit as a likelihood. */
export const DataInput = Input.extend({ variant: text.optional(), cuts: texts.default([]), model: text.optional() });
export type DataInput = z.output<typeof DataInput>;

export const LiteInput = Input.extend({ settings: LiteSettings.default({}) });
export type LiteInput = z.output<typeof LiteInput>;

export const MAP_IDS = ['none', 'auto', 'typed', ...PUBLISHED_MAPS.map(({ id }) => id)];

export const FitChoice = z.strictObject({
  map: z.enum(MAP_IDS).optional(),
  parameters: texts.optional(),
  formulas: texts.optional(),
  pairwiseOnly: z.boolean().optional(),
  /** Which parameters the figure shows, and how. */
  space: z.enum(['normal', 'original']).optional(),
  layout: z.enum(['triangle', 'grid']).optional(),
  paperLevels: z.boolean().optional(),
});
export type FitChoice = z.output<typeof FitChoice>;

const AxisChoice = Bounds.extend({
  label: text.optional(),
  log: z.boolean().optional(),
  marker: z.number().nullish(),
  /** As a multiple of the quantity's usual one. */
  unit: z.number().positive().optional(),
  /** In a workspace, the items that were drawn when these were set. */
  runs: texts.optional(),
});

export const FigureChoice = z.strictObject({
  keys: texts.optional(),
  layout: z.enum(['triangle', 'pair', 'grid']).default('triangle'),
  titles: z.boolean().default(false),
  /** The probabilities that contours enclose. */
  levels: z.array(z.number().gt(0).lt(1)).min(1).max(4).default([0.68, 0.95]),
  colourBy: text.optional(),
  axes: z.record(text, AxisChoice).default({}),
});
export type FigureChoice = z.output<typeof FigureChoice>;

export const Dash = z.enum(['solid', 'dashed', 'dotted']).default('solid');

export const SampleChoice = z.strictObject({
  /** `none` samples the fits' own parameters, with no cosmology. */
  model: text.default('lcdm'),
  /** In a published model, treat its paper's data as the paper did. */
  recipe: z.boolean().default(true),
  priors: PriorSettings.default({}),
  /** Names that are one parameter in every data set that has them. */
  shared: texts.default([]),
  ...SamplerSettings.shape,
});

/** What tells one loading of a source from another. */
export const loadingOf = ({ drop, source, read, seed, model }: RunInput) => ({
  drop,
  source,
  read,
  ...(source.kind === 'fit' && { seed, model }),
});
