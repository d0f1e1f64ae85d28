import type { Run } from '../../chains/run';
import type { Checkpoint } from '../../job';
import { Provenance } from '../../provenance/provenance';
import { z } from '../../zod';
import type { FileSet, SourceFile } from '../files';
import type { Part } from '../text/columns';
import type { RunOrigin } from './origin';

export const CHAIN_FORMATS = {
  cosmomc: 'CosmoMC / GetDist',
  cobaya: 'Cobaya',
  montepython: 'MontePython',
  cosmosis: 'CosmoSIS',
  polychord: 'PolyChord',
  'dead-birth': 'Nested dead points',
  multinest: 'MultiNest',
  'equal-weights': 'MultiNest equal weights',
  'nested-fit': 'Nested_fit',
  ultranest: 'UltraNest',
  anesthetic: 'anesthetic CSV',
  bilby: 'bilby JSON',
  stan: 'Stan CSV',
  hdf5: 'HDF5',
  npy: 'NumPy',
  table: 'Plain table',
} as const;

export type ChainFormat = keyof typeof CHAIN_FORMATS;

export const AXES = ['steps-first', 'walkers-first'] as const;
export type Axes = (typeof AXES)[number];

/** What rows of bare numbers may be. */
export const LAYOUTS = ['cosmomc', 'multinest', 'equal-weights', 'table'] as const satisfies ChainFormat[];
export type Layout = (typeof LAYOUTS)[number];

const Format = z.enum(Object.keys(CHAIN_FORMATS) as ChainFormat[]);

/** The files of one run. */
export const ChainSource = z.object({
  kind: z.literal('chain'),
  name: z.string(),
  /** The path that its files and their companions begin with. */
  root: z.string(),
  paths: z.array(z.string()).min(1),
  format: Format,
  /** Set when `format` is only a guess: why the files do not say. They are not read until the user chooses. */
  question: z.string().optional(),
  /** The likelier answer, if the question is of an array's axes. */
  axes: z.enum(AXES).optional(),
});
export type ChainSource = z.output<typeof ChainSource>;

export const LIKELIHOOD_KINDS = { 'minus-log': 1, log: -1, chi2: 0.5 } as const;

/** What the user has said about how to read a run. */
export const ReadOptions = z.strictObject({
  format: Format.optional(),
  /** For tables and arrays: a column's name, or null for none. */
  weight: z.strictObject({ column: z.string(), log: z.boolean().optional() }).nullish(),
  likelihood: z.strictObject({ column: z.string(), kind: z.enum(['minus-log', 'log', 'chi2']) }).nullish(),
  chain: z.strictObject({ column: z.string() }).nullish(),
  /** For a three-dimensional array. */
  axes: z.enum(AXES).optional(),
  /** For an HDF5 file that holds several runs. */
  group: z.string().optional(),
  /** Keep one row in this many while loading; of an ensemble, one step. */
  every: z.number().int().positive().optional(),
  /** Keep only these parameters. */
  only: z.array(z.string()).optional(),
});
export type ReadOptions = z.output<typeof ReadOptions>;

/** The answers to a source's question, the likeliest first. */
export function answersTo({ format: likeliest, axes: order }: ChainSource): ({ format: Layout } | { axes: Axes })[] {
  const likeliestFirst = <T>(all: readonly T[], first: unknown) =>
    all.toSorted((a, b) => Number(b === first) - Number(a === first));
  return likeliest === 'npy'
    ? likeliestFirst(AXES, order).map((axes) => ({ axes }))
    : likeliestFirst(LAYOUTS, likeliest).map((format) => ({ format }));
}

/** A run, with the columns that could take each role and those that did. */
export interface ReadRun extends Run {
  roles?: { columns: string[] } & Pick<ReadOptions, 'weight' | 'likelihood' | 'chain'>;
  /** The runs in an HDF5 file. */
  groups?: string[];
}

export interface Reading {
  source: ChainSource;
  files: SourceFile[];
  set: FileSet;
  options: ReadOptions;
  /** What need not be stored, of text. */
  part?: Part;
  checkpoint: Checkpoint;
}

export interface ReadRows extends Omit<ReadRun, 'name' | 'format' | 'provenance'> {
  /** The record that normalite left in the files or, failing that, what they state. */
  provenance?: Provenance;
  origin?: RunOrigin;
  /** The place in a text file of the column that tells its chains apart. */
  chainColumn?: number;
}

export type ChainReader = (reading: Reading) => Promise<ReadRows>;
