import type { Run } from '../../chains/run';
import type { Checkpoint } from '../../job';
import type { FileSet, SourceFile } from '../files';

export const CHAIN_FORMATS = {
  cosmomc: 'CosmoMC / GetDist',
  cobaya: 'Cobaya',
  montepython: 'MontePython',
  cosmosis: 'CosmoSIS',
  polychord: 'PolyChord',
  'dead-birth': 'Nested dead points',
  multinest: 'MultiNest',
  'equal-weights': 'MultiNest equal weights',
  stan: 'Stan CSV',
  hdf5: 'HDF5 (emcee, ArviZ)',
  npy: 'NumPy',
  table: 'Plain table',
} as const;

export type ChainFormat = keyof typeof CHAIN_FORMATS;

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
  axes?: 'steps-first' | 'walkers-first';
  /** For an HDF5 file that holds several runs. */
  group?: string;
  /** Keep one row in this many while loading text. */
  every?: number;
  /** Keep only these parameters. */
  only?: string[];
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
  /** Columns of text that need not be stored. */
  skipped?: ReadonlySet<number>;
  checkpoint: Checkpoint;
}

export type ChainReader = (reading: Reading) => Promise<Omit<ReadRun, 'name' | 'format'>>;
