import { indexOf } from '../../chains/chain';
import { notice } from '../../notices/notice';
import { columnInFile } from '../text/columns';
import type { ReadRows } from './source';

/** Readers look at these, and at the first parameter, to tell a run's temperature and its restarts. */
const NEEDED = /^(chi2|minuslogprior)$/;

/** From a reading of a text file's first lines: the columns that need never be stored. */
export function unchosenColumns({ table }: ReadRows, names: readonly string[]): Set<number> {
  const chosen = names.map((name) => indexOf(table, name));
  const unwanted = table.columns.filter(
    (_, k) => k > 0 && !chosen.includes(k) && !NEEDED.test(table.parameters[k].name),
  );
  return new Set(unwanted.map(columnInFile).filter((place) => place >= 0));
}

export function withChosenColumns({ table, notices, ...rest }: ReadRows, names: readonly string[]): ReadRows {
  const indices = [...new Set(names)].map((name) => indexOf(table, name));
  return {
    ...rest,
    table: {
      ...table,
      parameters: indices.map((k) => table.parameters[k]),
      columns: indices.map((k) => table.columns[k]),
    },
    notices: [...notices, notice('parameters-loaded', { loaded: indices.length, all: table.parameters.length })],
  };
}
