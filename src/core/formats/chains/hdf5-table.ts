import type { Dataset, Group } from 'h5wasm';
import { range, vector } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { datasetIn, isNumeric, loadColumns, readSlice, type StoredColumn } from './hdf5-file';
import type { Reading, ReadRows } from './source';
import { rolesOf, tableRun } from './table';

/** Rows of named columns: a group with a data set for each, or one data set of records. */
export interface Hdf5Table {
  rows: number;
  columns(every: number): StoredColumn[];
}

export function recordsIn(dataset: Dataset): Hdf5Table | undefined {
  const members = dataset.metadata.compound_type?.members ?? [];
  const [rows = 0, ...rest] = dataset.shape ?? [];
  if (rows < 2 || rest.length || !members.some(isNumeric)) return undefined;
  const columns = (every: number) => {
    const records = once(() => dataset.slice([[0, rows, every]]) as ArrayLike<number>[][]);
    return members.flatMap((member, k) =>
      isNumeric(member)
        ? { name: member.name, read: () => Float64Array.from(records(), (record) => Number(record[k][0] ?? record[k])) }
        : [],
    );
  };
  return { rows, columns };
}

/** Every array of the group must have the same number of rows. One of two dimensions is a vector of parameters. */
export function datasetsIn(group: Group): Hdf5Table | undefined {
  const arrays = group.keys().flatMap((name) => {
    const dataset = datasetIn(group, name);
    const shape = dataset && isNumeric(dataset.metadata) ? (dataset.shape ?? []) : [];
    return dataset && shape[0] > 1 ? { name, dataset, shape } : [];
  });
  const rows = arrays.at(0)?.shape[0] ?? 0;
  if (rows === 0 || arrays.some(({ shape }) => shape[0] !== rows || shape.length > 2 || shape[1] >= rows))
    return undefined;
  const columns = (every: number) =>
    arrays.flatMap(({ name, dataset, shape: [, width] }) => {
      const all = once(() => readSlice(dataset, [[0, rows, every]]));
      if (width === undefined) return { name, read: all };
      const read = (k: number) => vector(Math.ceil(rows / every), (i) => all()[i * width + k]);
      return range(0, width).map((k) => ({ name: `${name}[${k}]`, read: () => read(k) }));
    });
  return { rows, columns };
}

export function readHdf5Table(reading: Reading, table: Hdf5Table): ReadRows {
  const { files, options } = reading;
  const { every = 1 } = options;
  const [stored, rows] = [table.columns(every), Math.ceil(table.rows / every)];
  const names = stored.map(({ name }) => name);
  const needed = Object.values(rolesOf(names, options)).map((role) => role?.column);
  const columns = loadColumns(files[0].path, stored, rows, options, needed);
  return tableRun(reading, { names, columns, lengths: [rows], notices: [] });
}
