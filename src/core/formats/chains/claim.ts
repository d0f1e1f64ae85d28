import type { SourceFile } from '../files';
import type { ChainFormat, ChainSource } from './source';

/** How much a file looks like a chain. Beside one that is surer, it is not read unless it is asked for. */
export const CERTAINTY = { unlikely: 0, possible: 1, sure: 2 } as const;

export interface Claim extends Pick<ChainSource, 'root' | 'format' | 'question' | 'axes'> {
  /** Files with the same key are one run. */
  key: string;
  /** Of a run's several views, those of the lowest rank are read. */
  rank: number;
  certainty: number;
  /** A sampler's header or its own companion files vouch for it, so it is no other run's working file. */
  signed?: boolean;
  /** The file to read in this one's place. */
  instead?: string;
  name?: string;
  /** A companion in another folder. */
  needs?: SourceFile;
}

export const HEAD_BYTES = 1 << 16;
export const LEAST_ROWS = 10;

export const claim = (root: string, format: ChainFormat, rest: Partial<Claim> = {}): Claim => ({
  key: `root\n${root}`,
  root,
  format,
  rank: 0,
  certainty: CERTAINTY.sure,
  ...rest,
});
