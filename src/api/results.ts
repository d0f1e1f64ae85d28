// Chains and fits that a session made. They are used as they are, and become text only to be saved.
import { chainOf } from '../core/chains/chain';
import type { Run } from '../core/chains/run';
import { getDistFiles, type MadeFile, madeFile, textFile } from '../core/formats/chains/write';
import { fitJson } from '../core/formats/fit-file';
import type { SavedFit } from '../core/normal/saved-fit';
import type { Input } from './inputs';

export type Made = Run | SavedFit;

export const isFit = (made: Made): made is SavedFit => 'fit' in made;

const rootOf = ({ name }: Made) => name.replace(/[\\/]/g, '');

/** How it is found again among its saved files. */
export function sourceOf(made: Made): Input['source'] {
  const [{ name }, root] = [made, rootOf(made)];
  if (isFit(made)) return { kind: 'fit', name, path: `${root}.json` };
  return {
    kind: 'chain',
    name,
    root,
    paths: made.table.lengths.map((_, c) => `${root}_${c + 1}.txt`),
    format: 'cosmomc',
  };
}

export function savedFiles(made: Made): MadeFile[] {
  const files = isFit(made) ? [textFile('.json', fitJson(made))] : getDistFiles(chainOf(made.table), made.provenance);
  return files.map((file) => madeFile(rootOf(made), file));
}
