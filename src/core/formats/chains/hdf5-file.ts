import type { Dataset, Group } from 'h5wasm';
import { fileError, InputError, messageOf } from '../../errors';
import { readBytes, type SourceFile } from '../files';
import { assertChainSize } from '../text/columns';
import type { ReadOptions } from './source';

function child<T extends Group | Dataset>(
  group: Group | undefined,
  name: string,
  type: 'Group' | 'Dataset',
): T | undefined {
  const entity = group?.keys().includes(name) ? (group.get(name) as T) : undefined;
  return entity?.type === type ? entity : undefined;
}

export const datasetIn = (group: Group | undefined, name: string) => child<Dataset>(group, name, 'Dataset');
export const groupIn = (group: Group, name: string) => child<Group>(group, name, 'Group');

/** HDF5's classes of integers, floats and enumerations, which h5py stores booleans as. */
const NUMERIC = [0, 1, 8];
export const isNumeric = ({ type }: { type: number }) => NUMERIC.includes(type);

/** For each axis: nothing for all of it, or start, end and step. */
export type Slices = Parameters<Dataset['slice']>[0];

export function readSlice(dataset: Dataset, slices: Slices): Float64Array {
  const values = dataset.slice(slices);
  if (!dataset.metadata.littleEndian && ArrayBuffer.isView(values)) {
    // The library hands over the file's bytes as they are.
    const [bytes, { size }] = [new Uint8Array(values.buffer), dataset.metadata];
    for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
  }
  return values instanceof Float64Array ? values : Float64Array.from(values as Iterable<number>, Number);
}

/** A column that is not read until it is wanted. */
export interface StoredColumn {
  name: string;
  read(): Float64Array;
}

/** Reads the columns that the user chose, and those `needed`. The rest share one array of zeros. */
export function loadColumns(
  path: string,
  stored: readonly StoredColumn[],
  rows: number,
  { only = [] }: ReadOptions,
  needed: readonly (string | undefined)[] = [],
): Float64Array[] {
  const isWanted = ({ name }: StoredColumn) => only.length === 0 || only.includes(name) || needed.includes(name);
  assertChainSize(path, rows, stored.filter(isWanted).length);
  const unused = new Float64Array(only.length ? rows : 0);
  return stored.map((column) => (isWanted(column) ? column.read() : unused));
}

export async function withHdf5<T>(file: SourceFile, read: (root: Group) => T): Promise<T> {
  const { default: h5wasm } = await import('h5wasm');
  const module = await h5wasm.ready;
  module.activate_throwing_error_handler();
  const bytes = await readBytes(file);
  // The library's file system is in memory.
  module.FS.writeFile('chain.h5', bytes, { canOwn: true } as object);
  let root: InstanceType<typeof h5wasm.File> | undefined;
  try {
    root = new h5wasm.File('chain.h5', 'r');
    return read(root);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw fileError(
      file.path,
      `cannot be read as HDF5: it is damaged, cut short or still being written (${messageOf(error).split('\n').at(-2)?.trim() ?? ''})`,
    );
  } finally {
    root?.close();
    module.FS.unlink('chain.h5');
  }
}
