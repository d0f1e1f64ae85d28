// What an NPY file, or an array of an NPZ, says that it is.
import { range } from '../../numerics/matrix';
import { baseName, type FileSet, folderOf, readBytes, type SourceFile, stemOf } from '../files';
import { npyArray, npyHeader, readNpy } from '../npy';
import { arraysWithLikelihood } from './array-grid';
import { AXES_QUESTION } from './arrays';
import { CERTAINTY, type Claim, claim, HEAD_BYTES, LEAST_ROWS } from './claim';
import { guessLayout } from './layouts';
import { namesLikelihood } from './roles';

const ROWS_LOOKED_AT = 2000;

const archives = new WeakMap<SourceFile, ReturnType<typeof arraysWithLikelihood<{ name: string; shape: number[] }>>>();

/** An archive's grid or ensemble, if it holds one. */
async function groupInArchive(set: FileSet, folder: string) {
  const files = set.files.filter(({ path }) => folderOf(path) === folder);
  const nameOf = ({ path }: SourceFile) => baseName(stemOf(path));
  if (!archives.has(files[0]) && files.map(nameOf).some(namesLikelihood)) {
    const headers = await Promise.allSettled(
      files.map(async (file) => ({ name: nameOf(file), ...npyHeader(file.path, await readBytes(file, HEAD_BYTES)) })),
    );
    archives.set(
      files[0],
      arraysWithLikelihood(headers.flatMap((header) => (header.status === 'fulfilled' ? header.value : []))),
    );
  }
  return archives.get(files[0]);
}

export async function claimArray(
  file: SourceFile,
  head: Uint8Array<ArrayBuffer>,
  set: FileSet,
): Promise<Claim | undefined> {
  const { path } = file;
  const { shape, fields, fortranOrder, itemBytes, dataStart } = npyHeader(path, head);
  const rank = shape.length + (fields[0].name ? 1 : 0);
  if (rank === 0) return undefined;
  const [stem, folder] = [stemOf(path), folderOf(path)];
  const certainty =
    shape[0] < LEAST_ROWS || (rank === 2 && shape[0] === shape[1]) ? CERTAINTY.unlikely : CERTAINTY.sure;
  const claimed = claim(stem, 'npy', { key: path, certainty, name: baseName(stem) });
  const asked = {
    question: AXES_QUESTION,
    axes: shape[0] < shape[1] ? ('walkers-first' as const) : ('steps-first' as const),
  };
  // Vectors of one length are columns of one chain; in an archive, so is a table of that length.
  const inArchive = /\.npz\/$/i.test(folder);
  const joined = { ...claimed, key: `${folder}\n${shape[0]}`, root: folder.slice(0, -1) || stem };
  const group = inArchive ? await groupInArchive(set, folder) : undefined;
  if (group?.members.some(({ name }) => name === claimed.name))
    return { ...joined, key: folder, certainty: CERTAINTY.sure, ...(group.ensemble && rank === 3 && asked) };
  if (rank === 3) return { ...claimed, certainty: CERTAINTY.sure, ...asked };
  if (
    rank === 1 ||
    fields[0].name ||
    set.files.some((other) => inArchive && other !== file && folderOf(other.path) === folder)
  )
    return rank === 1 || inArchive ? joined : claimed;

  const rows = Math.min(shape[0], ROWS_LOOKED_AT);
  const array = fortranOrder
    ? await readNpy(file)
    : npyArray(path, await readBytes(file, dataStart + rows * shape[1] * itemBytes), rows);
  const format = guessLayout(
    range(0, shape[1]).map((k) => array.read(new Float64Array(rows), k * array.strides[1], array.strides[0])),
  );
  if (format === 'table') return inArchive ? joined : claimed;
  const looks =
    format === 'equal-weights' ? 'last column looks like ln L' : 'first columns look like a weight and a likelihood';
  return { ...claimed, format, question: `its ${looks}, but an array does not say` };
}
