// Where a chain, a fit or a lite likelihood came from. What is absent is unknown.
import { version } from '../../../package.json';
import { distinct, isNoticeCode, type Notice } from '../notices/notice';
import { z } from '../zod';
import { Observation } from './observation';

export const StoredNotice = z
  .object({
    code: z.string(),
    level: z.enum(['info', 'warning']),
    text: z.string(),
    values: z.record(z.string(), z.unknown()).optional(),
  })
  .transform(({ code, ...rest }): Notice => ({ code: isNoticeCode(code) ? code : 'stored-warning', ...rest }));

const ModelRecord = z.object({
  /** One of our models. */
  id: z.string().optional(),
  /** The id is the user's word, and not the files'. */
  stated: z.boolean().optional(),
  /** The cosmological parameters that varied, and the values of those that did not, by quantity. */
  free: z.array(z.string()).optional(),
  held: z.record(z.string(), z.number()).optional(),
});
export type ModelRecord = z.output<typeof ModelRecord>;

const Step = z.object({
  step: z.enum(['read', 'sample', 'edit', 'fit', 'draw', 'lite']),
  /** Of normalite. */
  version: z.string(),
  settings: z.record(z.string(), z.unknown()),
});
export type Step = z.output<typeof Step>;

export interface DataRecord {
  name: string;
  variant?: string;
  cuts?: string[];
  observations: Observation[];
  /** Its own parameters, as the chain names them. */
  parameters?: string[];
  citation?: string;
  /** If it is itself a fit or a lite likelihood. */
  from?: Provenance;
}

export interface Provenance {
  model: ModelRecord;
  data?: DataRecord[];
  priors?: string[];
  /** The cosmological quantities and formulas that have a Gaussian prior in it. */
  constrained?: string[];
  /** A fingerprint of the rows, by which two fits of one chain are known. */
  samples?: string;
  steps: Step[];
  /** What stays with the result: every warning, and what was assumed in making it. */
  notices: Notice[];
}

const DataRecord: z.ZodType<DataRecord> = z.object({
  name: z.string(),
  variant: z.string().optional(),
  cuts: z.array(z.string()).optional(),
  observations: z.array(Observation),
  parameters: z.array(z.string()).optional(),
  citation: z.string().optional(),
  from: z.lazy(() => Provenance).optional(),
});

export const Provenance: z.ZodType<Provenance> = z.object({
  model: ModelRecord,
  data: z.array(DataRecord).optional(),
  priors: z.array(z.string()).optional(),
  constrained: z.array(z.string()).optional(),
  samples: z.string().optional(),
  steps: z.array(Step),
  notices: z.array(StoredNotice),
});

export const UNKNOWN: Provenance = { model: {}, steps: [], notices: [] };

export const withNotices = (provenance: Provenance, notices: readonly Notice[]): Provenance => ({
  ...provenance,
  notices: distinct([...provenance.notices, ...notices]),
});

/** A step adds to the record, and drops nothing. */
export function after(
  provenance: Provenance,
  step: Step['step'],
  settings: object,
  notices: readonly Notice[] = [],
): Provenance {
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  return withNotices({ ...provenance, steps: [...provenance.steps, { step, version, settings: given }] }, notices);
}

export const observationsOf = ({ data = [], samples }: Provenance): Observation[] => [
  ...data.flatMap(({ observations }) => observations),
  ...(samples ? [{ survey: samples, probe: 'samples' }] : []),
];
