// Named columns of a binary file, of which only what is wanted is read.

import { gather } from '../../chains/chain';
import type { Notice } from '../../notices/notice';
import { range } from '../../numerics/matrix';
import { assertChainSize, thinning } from '../text/columns';
import { assertNoGrid } from './grid';
import { rolesOf } from './roles';
import type { Reading, ReadOptions, ReadRows } from './source';
import { tableRun } from './table';

export interface StoredColumn {
  name: string;
  read(): Float64Array;
}

export interface StoredTable {
  /** Rows in each chain. */
  steps: number;
  chains?: number;
  /** One step in `every`, of the first `steps`, chain after chain. */
  columns(every: number, steps: number): StoredColumn[];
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

const PREVIEW_VALUES = 500_000;

export function readStoredTable(reading: Reading, table: StoredTable, notices: Notice[] = []): ReadRows {
  const { files, options } = reading;
  const { every = 1, only } = options;
  const { steps, chains = 1 } = table;
  const whole = table.columns(1, steps);
  const names = whole.map(({ name }) => name);
  const roles = rolesOf(names, options);
  if (chains === 1 && (every > 1 || only?.length)) {
    const first = Math.min(steps, Math.ceil(PREVIEW_VALUES / names.length));
    const columns = loadColumns(files[0].path, table.columns(1, first), first, {});
    assertNoGrid(tableRun(reading, { names, columns, lengths: [first], notices: [] }), files[0].path);
  }
  let [stored, lengths] = [table.columns(every, steps), range(0, chains).map(() => Math.ceil(steps / every))];
  const ids = every > 1 ? whole.find(({ name }) => name === roles.chain?.column)?.read() : undefined;
  if (ids) {
    const isKept = thinning(every);
    const kept = Int32Array.from(ids.keys()).filter((row) => isKept(ids[row]));
    stored = whole.map((column) => ({ name: column.name, read: () => gather(column.read(), kept) }));
    lengths = [kept.length];
  }
  const needed = Object.values(roles).map((role) => role?.column);
  const columns = loadColumns(files[0].path, stored, lengths.length * lengths[0], options, needed);
  return tableRun(reading, { names, columns, lengths, notices });
}
