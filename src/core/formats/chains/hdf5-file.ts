import type { Dataset, Group } from 'h5wasm';
import { fileError, InputError, messageOf } from '../../errors';
import { baseName, readBytes, type SourceFile } from '../files';
import type { NamedArray } from './array-grid';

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
const [INTEGER, FLOAT, ENUMERATION] = [0, 1, 8];
const NUMERIC = [INTEGER, FLOAT, ENUMERATION];
export const isNumeric = ({ type }: { type: number }) => NUMERIC.includes(type);

/** For each axis: nothing for all of it, or start, end and step. */
export type Slices = Parameters<Dataset['slice']>[0];

/** With NetCDF's marks for missing values and its packing (CF conventions 2.5.1 and 8.1). */
export function readSlice(dataset: Dataset, slices: Slices): Float64Array {
  const { type, size } = dataset.metadata;
  if (type === FLOAT && size !== 4 && size !== 8)
    throw new InputError(`${dataset.path} holds floats of ${8 * size} bits; save them with 32 or 64`);
  const stored = dataset.slice(slices);
  const values = stored instanceof Float64Array ? stored : Float64Array.from(stored as Iterable<number>, Number);
  const { attrs } = dataset;
  const [fill, missing, scale, offset] = ['_FillValue', 'missing_value', 'scale_factor', 'add_offset'].map((name) =>
    Number(attrs[name]?.value),
  );
  if ([fill, missing, scale, offset].every(Number.isNaN)) return values;
  return values.map((value) =>
    value === fill || value === missing ? Number.NaN : value * (scale || 1) + (offset || 0),
  );
}

/** The names of a data set's axes, where it has them. */
export const dimensionsOf = (dataset: Dataset) =>
  (dataset.shape ?? []).map((_, axis) => baseName(dataset.get_attached_scales(axis)[0] ?? ''));

export type StoredArray = NamedArray & { dataset: Dataset };

/** The group's data sets of more than one number. */
export function arraysIn(group: Group): StoredArray[] {
  return group.keys().flatMap((name) => {
    const dataset = datasetIn(group, name);
    const shape = dataset && isNumeric(dataset.metadata) ? (dataset.shape ?? []) : [];
    if (!dataset || !(shape[0] > 1)) return [];
    const dimensions = dimensionsOf(dataset);
    const read = () => readSlice(dataset, []);
    return { name, dataset, shape, dimensions: dimensions.every(Boolean) ? dimensions : undefined, read };
  });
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
