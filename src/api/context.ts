import type { FileSet } from '../core/formats/files';
import type { Pool } from '../core/inference/parallel';
import type { Checkpoint } from '../core/job';
import type { Theories } from '../core/theory/theory';
import type { Latest } from './latest';
import type { Kind, Parsed } from './requests';
import type { Made } from './results';

/** What a session lends to the code that answers its requests. */
export interface Context {
  theories: Theories;
  pool: Pool;
  /** What a drop holds, if it is a chain or a fit that was made here. */
  made(drop: string): Made | undefined;
  files: (drop: string) => FileSet;
  /** It lets go of an entry when a drop that the key names is detached. */
  cache: <T>(capacity: number) => Latest<T>;
}

export interface Job {
  checkpoint: Checkpoint;
  /** Takes results on the way, if the caller wants them. */
  emit?: (partial: unknown) => void;
}

export type Answers<Requests> = { [K in keyof Requests & Kind]: (request: Parsed<K>, job: Job) => unknown };
