// The one document that holds every setting and seed, and the requests that it stands for.
import { EXAMPLE_IDS } from '../content/examples/ids';
import { RunSettings } from '../core/chains/run';
import { ReadOptions } from '../core/formats/chains/source';
import { parseDocument } from '../core/formats/documents';
import { LiteSettings } from '../core/lite/settings';
import { validate } from '../core/validate';
import { z } from '../core/zod';
import {
  Calibration,
  Dash,
  type DataInput,
  FigureChoice,
  FitChoice,
  ItemSource,
  type LiteInput,
  type RunInput,
  SampleChoice,
  Seed,
} from './inputs';
import type { Request } from './requests';

const text = z.string();

const Item = z.object({
  id: text,
  name: text,
  /** The drop whose files it reads. */
  drop: text,
  source: ItemSource,
  colour: z.number().int().nonnegative(),
  /** Drawn in Explore. */
  visible: z.boolean().default(true),
  filled: z.boolean().default(true),
  dash: Dash,
  read: ReadOptions.default({}),
  settings: RunSettings.default({}),
  /** The user's word for the model of a chain or a fit. */
  model: text.optional(),
  /** Of a fit's draws, and of a lite likelihood's checks. */
  seed: Seed,
  fit: FitChoice.default({}),
  /** Part of the likelihood that is sampled, in this variant and with these cuts. */
  sampled: z.boolean().default(false),
  variant: text.optional(),
  cuts: z.array(text).default([]),
  /** Several bands measure each spectrum, so a lite likelihood can be made of it. */
  multiFrequency: z.boolean().default(false),
  lite: LiteSettings.default({}),
  /** The lite settings that changes are measured from. */
  baseline: LiteSettings.default({}),
  calibration: Calibration,
});
export type Item = z.output<typeof Item>;

/** `digest` is of a file's first `bytes`, so a chain that has grown is still known. */
const Fingerprint = z.object({ path: text, bytes: z.number().int().nonnegative(), digest: text });
export type Fingerprint = z.output<typeof Fingerprint>;

const Drop = z.object({
  /** It is made again when it is needed. */
  example: z.enum(EXAMPLE_IDS).optional(),
  /** It is normalite's own, and is always saved. */
  result: z.boolean().optional(),
  /** The request, download or served path that gave it. Asking for that again adds nothing new. */
  madeFrom: text.optional(),
  /** Of served files. */
  edition: text.optional(),
  files: z.array(Fingerprint).optional(),
});
export type Drop = z.output<typeof Drop>;

export const SCREENS = ['start', 'explore', 'fit', 'sample', 'lite', 'learn'] as const;
export type Screen = (typeof SCREENS)[number];

const WithHints = z.looseObject({ hints: z.array(text).optional() });
const hintsAsCuts = WithHints.transform(({ hints, ...rest }) => ({ ...rest, ...(hints && { cuts: hints }) }));
const FirstVersion = z.looseObject({
  items: z
    .array(
      z
        .looseObject({ lite: hintsAsCuts.optional(), baseline: hintsAsCuts.optional() })
        .transform((item) => hintsAsCuts.parse(item)),
    )
    .optional(),
});

/** Version 1 called cuts hints. It has no fingerprints, so its files are found by their paths. */
const MIGRATIONS = [(document: unknown, path: string) => ({ ...validate(FirstVersion, document, path), version: 2 })];

const Workspace = z.object({
  format: z.literal('normalite-workspace').default('normalite-workspace'),
  version: z.number().default(MIGRATIONS.length + 1),
  name: text.optional(),
  screen: z.enum(SCREENS).default('start'),
  /** By screen. */
  tabs: z.record(text, text.optional()).default({}),
  selected: text.optional(),
  drops: z.record(text, Drop).default({}),
  items: z.array(Item).default([]),
  figure: FigureChoice.prefault({}),
  sample: SampleChoice.prefault({}),
});
export type Workspace = z.output<typeof Workspace>;

export const emptyWorkspace = (): Workspace => Workspace.parse({});

export const newItem = (given: z.input<typeof Item>): Item => Item.parse(given);

export const parseWorkspace = (path: string, json: string): Workspace =>
  validate(Workspace, parseDocument(path, json, 'normalite-workspace', MIGRATIONS), path);

export const pathsOf = ({ source }: Pick<Item, 'source'>) => (source.kind === 'chain' ? source.paths : [source.path]);

export const isRun = ({ source }: Pick<Item, 'source'>) => source.kind !== 'data';

/** Its files do not say how to read them, and the user has not yet. */
export const awaitsAnswer = ({ source, read }: Item) =>
  source.kind === 'chain' && Boolean(source.question) && !read.format && !read.axes;

export const runOf = ({ drop, source, read, settings, model, seed }: Item): RunInput => ({
  drop,
  source,
  read,
  settings,
  model,
  seed,
});

export const dataOf = ({ drop, source, variant, cuts, model }: Item): DataInput => ({
  drop,
  source,
  variant,
  cuts,
  model,
});

export const liteOf = ({ drop, source, lite }: Item, settings = lite): LiteInput => ({ drop, source, settings });

export const fitOf = (item: Item) => ({ run: runOf(item), fit: item.fit, name: item.name });

export const posteriorOf = ({ sample, items }: Workspace) => ({
  ...sample,
  data: items.filter(({ sampled }) => sampled).map(dataOf),
});

export const shownIn = ({ items }: Workspace) =>
  items.filter((item) => isRun(item) && item.visible && !awaitsAnswer(item));

export type Posterior = ReturnType<typeof posteriorOf>;

/** The same for every request that one chain answers: a goal only says how long the chain is to be. */
export function chainKeyOf({ data, model, recipe, priors, shared, sampler, seed }: Posterior): string {
  const settings = [Object.entries(priors.gaussians ?? {}), boundsIn(priors)].map((entries) =>
    entries.map((entry) => JSON.stringify(entry)).sort(),
  );
  return JSON.stringify([data, model, recipe, settings, shared, sampler, seed]);
}

/** The bounds that say something. */
export const boundsIn = ({ bounds = {} }: Posterior['priors']) =>
  Object.entries(bounds)
    .map(([name, { lower, upper }]) => [name, lower ?? undefined, upper ?? undefined] as const)
    .filter(([, lower, upper]) => (lower ?? upper) !== undefined);

/** An axis's settings hold while one of the runs that they were made for is drawn. */
export function axesInForce(workspace: Workspace): Workspace['figure']['axes'] {
  const shown = shownIn(workspace).map(({ id }) => id);
  const entries = Object.entries(workspace.figure.axes);
  return Object.fromEntries(entries.filter(([, { runs }]) => runs?.some((id) => shown.includes(id)) ?? true));
}

export const exploreRequest = (workspace: Workspace): Request<'posteriors'> => ({
  kind: 'posteriors',
  layers: shownIn(workspace).map((item) => ({
    run: runOf(item),
    name: item.name,
    colour: item.colour,
    filled: item.filled,
    dash: item.dash,
  })),
  figure: { ...workspace.figure, axes: axesInForce(workspace) },
});
