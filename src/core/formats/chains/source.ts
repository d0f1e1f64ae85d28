import type { Run } from '../../chains/run';
import type { Checkpoint } from '../../job';
import type { FileSet, SourceFile } from '../files';
import type { Part } from '../text/columns';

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

/** The files of one run. */
export interface ChainSource {
  kind: 'chain';
  name: string;
  /** The path that its files and their companions begin with. */
  root: string;
  paths: string[];
  format: ChainFormat;
  /** Set when `format` is only a guess: why the files do not say. They are not read until the user chooses. */
  question?: string;
  /** The likelier answer, if the question is of an array's axes. */
  axes?: Axes;
}

export const LIKELIHOOD_KINDS = { 'minus-log': 1, log: -1, chi2: 0.5 } as const;

/** What the user has said about how to read a run. */
export interface ReadOptions {
  format?: ChainFormat;
  /** For tables and arrays: a column's name, or null for none. */
  weight?: { column: string; log?: boolean } | null;
  likelihood?: { column: string; kind: keyof typeof LIKELIHOOD_KINDS } | null;
  chain?: { column: string } | null;
  /** For a three-dimensional array. */
  axes?: Axes;
  /** For an HDF5 file that holds several runs. */
  group?: string;
  /** Keep one row in this many while loading; of an ensemble, one step. */
  every?: number;
  /** Keep only these parameters. */
  only?: string[];
}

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

export interface ReadRows extends Omit<ReadRun, 'name' | 'format'> {
  /** The place in a text file of the column that tells its chains apart. */
  chainColumn?: number;
}

export type ChainReader = (reading: Reading) => Promise<ReadRows>;
