import { MODEL_IDS } from '../cosmology/models';
import { AXES, CHAIN_FORMATS, type ChainFormat } from './chains/source';
import { parseDocument } from './documents';
import { validate } from './text/schema';
import { z } from './text/zod';

export const WORKSPACE_VERSION = 1;

const text = z.string();
const texts = z.array(text);
const edge = z.number().nullish();
const bounds = z.object({ lower: edge, upper: edge });
const gaussian = z.object({ mean: z.number(), sd: z.number().nonnegative() }).nullable();
const format = z.enum(Object.keys(CHAIN_FORMATS) as ChainFormat[]);

const ChainSource = z.object({
  kind: z.literal('chain'),
  name: text,
  root: text,
  paths: texts.min(1),
  format,
  question: text.optional(),
  axes: z.enum(AXES).optional(),
});
const FitSource = z.object({ kind: z.literal('fit'), name: text, path: text });
const DataSource = z.object({
  kind: z.literal('data'),
  name: text,
  path: text,
  format: z.enum(['dataset', 'newdat', 'cbi', 'band-table', 'candl', 'plik-lite', 'bao']),
  variants: texts,
});

const ReadOptions = z.object({
  format: format.optional(),
  weight: z.object({ column: text, log: z.boolean().optional() }).nullish(),
  likelihood: z.object({ column: text, kind: z.enum(['minus-log', 'log', 'chi2']) }).nullish(),
  chain: z.object({ column: text }).nullish(),
  axes: z.enum(AXES).optional(),
  group: text.optional(),
  every: z.number().int().positive().optional(),
  only: texts.optional(),
});

const RunSettings = z.object({
  burnIn: z.number().min(0).max(1).optional(),
  thin: z.number().int().positive().optional(),
  leftOut: z.array(z.number().int().nonnegative()).optional(),
  edits: z
    .record(text, bounds.extend({ name: text.optional(), label: text.optional(), prior: gaussian.optional() }))
    .optional(),
  derived: z.array(z.object({ name: text, label: text.optional(), formula: text })).optional(),
  cut: text.optional(),
  logWeight: text.optional(),
});

const FitChoice = z.object({
  map: z.enum(['none', 'auto', 'typed', 'chu2003', 'chu2003-tau', 'chu2003-damping', 'kosowsky']).optional(),
  parameters: texts.optional(),
  formulas: texts.optional(),
  pairwiseOnly: z.boolean().optional(),
  /** Which parameters the figure shows, and how. */
  space: z.enum(['normal', 'original']).optional(),
  layout: z.enum(['triangle', 'grid']).optional(),
  paperLevels: z.boolean().optional(),
});

const LiteSettings = z.object({
  hints: texts.optional(),
  bandsOff: texts.optional(),
  typesOff: texts.optional(),
  foregroundsOff: texts.optional(),
  ellRange: bounds.optional(),
  priors: z.record(text, gaussian).optional(),
  foregrounds: z.array(z.object({ formula: text, types: texts })).optional(),
  fromFull: z.boolean().optional(),
});

const Item = z.object({
  id: text,
  name: text,
  /** The drop whose files it reads. */
  drop: text,
  source: z.discriminatedUnion('kind', [ChainSource, FitSource, DataSource]),
  colour: z.number().int().nonnegative(),
  /** Drawn in Explore. */
  visible: z.boolean().default(true),
  filled: z.boolean().default(true),
  dash: z.enum(['solid', 'dashed', 'dotted']).default('solid'),
  read: ReadOptions.default({}),
  settings: RunSettings.default({}),
  fit: FitChoice.default({}),
  /** Part of the likelihood that is sampled, in this variant and with these selection hints. */
  sampled: z.boolean().default(false),
  variant: text.optional(),
  hints: texts.default([]),
  /** Several bands measure each spectrum, so a lite likelihood can be made of it. */
  multiFrequency: z.boolean().default(false),
  lite: LiteSettings.default({}),
  /** The lite settings that changes are measured from. */
  baseline: LiteSettings.default({}),
  calibration: z.enum(['unity', 'fitted']).optional(),
});

export const EXAMPLE_IDS = ['chain', 'experiments', 'survey', 'table1'] as const;
export type ExampleId = (typeof EXAMPLE_IDS)[number];

export const SCREENS = ['start', 'explore', 'fit', 'sample', 'lite', 'learn'] as const;
export type Screen = (typeof SCREENS)[number];

const Workspace = z.object({
  format: z.literal('normalite-workspace').default('normalite-workspace'),
  version: z.number().default(WORKSPACE_VERSION),
  screen: z.enum(SCREENS).default('start'),
  selected: text.optional(),
  /** An example is made again when it is needed. Results are files that normalite wrote, and are always saved. */
  drops: z
    .record(text, z.object({ example: z.enum(EXAMPLE_IDS).optional(), result: z.boolean().optional() }))
    .default({}),
  items: z.array(Item).default([]),
  figure: z
    .object({
      keys: texts.optional(),
      layout: z.enum(['triangle', 'pair', 'grid']).default('triangle'),
      titles: z.boolean().default(false),
      /** The probabilities that contours enclose. */
      levels: z.array(z.number().gt(0).lt(1)).min(1).max(4).default([0.68, 0.95]),
      colourBy: text.optional(),
      axes: z
        .record(text, bounds.extend({ label: text.optional(), log: z.boolean().optional(), marker: edge }))
        .default({}),
    })
    .prefault({}),
  sample: z
    .object({
      model: z.enum([...MODEL_IDS, 'none']).default('lcdm'),
      recipe: z.boolean().default(true),
      priors: z
        .object({ gaussians: z.record(text, gaussian).optional(), bounds: z.record(text, bounds).optional() })
        .default({}),
      sampler: z.enum(['normal', 'metropolis']).default('normal'),
      seed: z.number().int().default(1),
      effectiveSize: z.number().positive().optional(),
    })
    .prefault({}),
});

/** Every setting and seed, and no data. */
export type Workspace = z.output<typeof Workspace>;
export type Item = z.output<typeof Item>;

export const emptyWorkspace = (): Workspace => Workspace.parse({});

export const newItem = (given: z.input<typeof Item>): Item => Item.parse(given);

export function parseWorkspace(path: string, json: string): Workspace {
  return validate(Workspace, parseDocument(path, json, 'normalite-workspace', WORKSPACE_VERSION), path);
}

export const pathsOf = ({ source }: Item) => (source.kind === 'chain' ? source.paths : [source.path]);
