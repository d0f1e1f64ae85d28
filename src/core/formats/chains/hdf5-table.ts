// Rows of named columns in HDF5: a data set for each, or one data set of records.
import type { Dataset } from 'h5wasm';
import { range, vector } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { isNumeric, readSlice, type StoredArray } from './hdf5-file';
import type { StoredTable } from './stored-table';

export function recordsIn(dataset: Dataset): StoredTable | undefined {
  const members = dataset.metadata.compound_type?.members ?? [];
  const [steps = 0, ...rest] = dataset.shape ?? [];
  if (steps < 2 || rest.length || !members.some(isNumeric)) return undefined;
  const columns = (every: number, end: number) => {
    const records = once(() => dataset.slice([[0, end, every]]) as ArrayLike<number>[][]);
    return members.flatMap((member, k) =>
      isNumeric(member)
        ? { name: member.name, read: () => Float64Array.from(records(), (record) => Number(record[k][0] ?? record[k])) }
        : [],
    );
  };
  return { steps, columns };
}

/** Every array must have the same number of rows. One of two dimensions is a vector of parameters. */
export function tableOfArrays(arrays: readonly StoredArray[]): StoredTable | undefined {
  const steps = arrays.at(0)?.shape[0] ?? 0;
  if (steps === 0 || arrays.some(({ shape }) => shape[0] !== steps || shape.length > 2 || shape[1] >= steps))
    return undefined;
  const columns = (every: number, end: number) =>
    arrays.flatMap(({ name, dataset, shape: [, width] }) => {
      const all = () => readSlice(dataset, [[0, end, every]]);
      if (width === undefined) return { name, read: all };
      const kept = once(all);
      const read = (k: number) => vector(Math.ceil(end / every), (i) => kept()[i * width + k]);
      return range(0, width).map((k) => ({ name: `${name}[${k}]`, read: () => read(k) }));
    });
  return { steps, columns };
}

/** Weights and likelihoods are often kept beside the samples, with a value for each. */
export function withNeighbours(table: StoredTable, neighbours: readonly StoredArray[]): StoredTable {
  const tableNames = table.columns(1, table.steps).map(({ name }) => name);
  const beside = tableOfArrays(
    neighbours.filter(({ name, shape }) => shape.join() === `${table.steps}` && !tableNames.includes(name)),
  );
  return { ...table, columns: (every, end) => [...table.columns(every, end), ...(beside?.columns(every, end) ?? [])] };
}
