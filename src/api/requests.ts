// Every question that a session answers. The page, the command line and scripts all ask these.
import { EXAMPLE_IDS } from '../content/examples/ids';
import { InputError } from '../core/errors';
import type { SamplerRecord } from '../core/inference/samplers/record';
import { validate } from '../core/validate';
import { z } from '../core/zod';
import {
  Calibration,
  Dash,
  DataInput,
  FigureChoice,
  FitChoice,
  LiteInput,
  RunInput,
  SampleChoice,
  Seed,
} from './inputs';

const text = z.string();
const texts = z.array(text);
const count = z.number().int().positive();
const values = z.record(text, z.number()).default({});
const colour = z.number().int().nonnegative();

const record = z.custom<SamplerRecord>((given) => Array.isArray((given as SamplerRecord | null)?.rounds));

const onRun = z.strictObject({ run: RunInput });
const onFit = onRun.extend({ fit: FitChoice.default({}), name: text.optional() });
const onData = z.strictObject({ data: z.array(DataInput) });
const onPosterior = onData.extend(SampleChoice.shape);
const onLite = z.strictObject({ lite: LiteInput });
const onLikelihood = onLite.extend({ calibration: Calibration });

/** Each is about one run, and goes to whoever holds its rows. */
export const RUN_REQUESTS = {
  load: onRun,
  describe: onRun,
  constraints: onRun,
  convergence: onRun,
  diagnostics: onRun,
  correlation: onRun.extend({ names: texts }),
  traces: onRun.extend({ keys: texts }),
  densities: onRun.extend({ keys: texts, levels: FigureChoice.shape.levels.unwrap().optional() }),
  scatter: onRun.extend({ keys: texts }),
  /** With `axes`, only those parameters, under the names and in the units of a figure. */
  chainFiles: onRun.extend({
    root: text,
    axes: z.array(z.strictObject({ key: text, name: text, label: text, factor: z.number() })).optional(),
  }),
  fit: onFit,
  fitFigure: onFit.extend({ colour: colour.default(0) }),
  fitPair: onFit.extend({ pair: z.tuple([colour, colour]) }),
  fitFiles: onFit,
  draw: onRun.extend({ rows: count, derived: z.boolean().default(false) }),
};

export const DATA_REQUESTS = {
  describeData: z.strictObject({ data: DataInput }),
  spectrum: z.strictObject({ model: SampleChoice.shape.model, values }),
  logLike: onData.extend({
    spectrum: z.strictObject({ drop: text, path: text }),
    values,
    recipe: z.boolean().default(false),
  }),
  tensions: onData,
  bestFit: onPosterior,
  /** Starts a run or, with the `record` of an earlier one or of one of its frames, carries that on. */
  sample: onPosterior.extend({ name: text.default('run'), record: record.optional() }),
  /** The chain of a record, and its picture. */
  sampled: onPosterior.extend({ name: text.default('run'), record }),
};

export const LITE_REQUESTS = {
  lite: onLite,
  liteSpectra: onLite,
  liteFiles: onLikelihood.extend({ folder: text }),
  liteModels: onLikelihood,
  liteBias: onLikelihood,
  litePosteriors: onLikelihood.extend({ seed: Seed }),
  liteMocks: onLite.extend({ mocks: count.default(1000), seed: Seed }),
  liteGibbs: onLite.extend({ samples: count.default(1600), seed: Seed }),
};

export const CONTENT_REQUESTS = {
  example: z.strictObject({ id: z.enum(EXAMPLE_IDS) }),
  lesson: z.strictObject({ id: text, values, sliders: texts }),
};

/** A run in a figure. What is not given follows from its place. */
const Layer = onRun.extend({
  name: text.optional(),
  colour: z.union([colour, z.literal('ink')]).optional(),
  filled: z.boolean().optional(),
  dash: Dash,
});

export const REQUESTS = {
  ...RUN_REQUESTS,
  ...DATA_REQUESTS,
  ...LITE_REQUESTS,
  ...CONTENT_REQUESTS,
  posteriors: z.strictObject({ layers: z.array(Layer), figure: FigureChoice.prefault({}) }),
};

export type Kind = keyof typeof REQUESTS;

/** As a caller writes it. */
export type Request<K extends Kind = Kind> = { [Each in K]: { kind: Each } & z.input<(typeof REQUESTS)[Each]> }[K];

/** With its defaults filled in. */
export type Parsed<K extends Kind> = z.output<(typeof REQUESTS)[K]>;

export function parseRequest<K extends Kind>({ kind, ...rest }: Request<K>): Parsed<K> {
  if (!Object.hasOwn(REQUESTS, kind))
    throw new InputError(`There is no request “${kind}”. There are ${Object.keys(REQUESTS).join(', ')}.`);
  return validate(REQUESTS[kind], rest, `The request “${kind}”`) as Parsed<K>;
}

/** The drops that a request, or any part of one, reads. */
export function dropsIn(value: unknown): string[] {
  if (!value || typeof value !== 'object' || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === 'drop' && typeof inner === 'string' ? inner : dropsIn(inner),
  );
}
