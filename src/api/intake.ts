import { unpack } from '../core/formats/archives';
import { FileSet, type SourceFile } from '../core/formats/files';
import { recognise } from '../core/formats/recognise';

/** What some files are, with gzip and zip unwrapped. A file that comes alone is read if it can be. */
export async function recogniseFiles(files: readonly SourceFile[]) {
  const set = await unpack(new FileSet(files));
  const isAlone = files.length === 1 && set.files.length === 1;
  return { set, ...(await recognise(set, new Set(isAlone ? [set.files[0].path] : []))) };
}
