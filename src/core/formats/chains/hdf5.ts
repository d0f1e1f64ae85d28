import type { Group } from 'h5wasm';
import { fileError } from '../../errors';
import { notice } from '../../notices/notice';
import type { SourceFile } from '../files';
import { arrayGrid } from './array-grid';
import { drawsIn, readArviz } from './arviz';
import { isEmcee, readEmcee } from './emcee';
import { arraysIn, datasetIn, groupIn, withHdf5 } from './hdf5-file';
import { recordsIn, tableOfArrays, withNeighbours } from './hdf5-table';
import type { ChainReader, Reading, ReadRows } from './source';
import { readStoredTable, type StoredTable } from './stored-table';

const MAX_DEPTH = 2;
const SAMPLES = /(^|\/)(mcmc|posteriors?|(posterior_)?samples|chains?)$/i;

type Reader = (reading: Reading) => ReadRows;
type Runs = Map<string, Reader>;

const readerOf = (table: StoredTable | undefined): Reader | undefined =>
  table && ((reading) => readStoredTable(reading, table));

/** A group's own data sets, or one data set of records, with any columns that lie beside it in `parent`. */
function readerAt(parent: Group, name: string): Reader | undefined {
  const [dataset, group] = [datasetIn(parent, name), groupIn(parent, name)];
  const arrays = group ? arraysIn(group) : [];
  const table = dataset ? recordsIn(dataset) : tableOfArrays(arrays);
  return arrayGrid(arrays) ?? readerOf((group && drawsIn(group)) ?? (table && withNeighbours(table, arraysIn(parent))));
}

/** By the path of each within the file. Below the top, a table counts only under a name that says it holds samples. */
function runsBelow(group: Group, path: string, depth: number): Runs {
  if (isEmcee(group)) return new Map([[path || '/', (reading) => readEmcee(reading, group)]]);
  const runs: Runs = new Map();
  const names = group.keys();
  for (const name of names) {
    const memberPath = path ? `${path}/${name}` : name;
    const inner = groupIn(group, name);
    const below = inner && depth < MAX_DEPTH ? runsBelow(inner, memberPath, depth + 1) : new Map();
    const isNamed = SAMPLES.test(memberPath) || (depth === 0 && names.length === 1);
    const read = isNamed && below.size === 0 && readerAt(group, name);
    if (read) runs.set(memberPath, read);
    for (const [key, other] of below) runs.set(key, other);
  }
  return runs;
}

function runsIn(path: string, root: Group): Runs {
  const posterior = groupIn(root, 'posterior');
  if (posterior && drawsIn(posterior))
    return new Map([['posterior', (reading) => readArviz(reading, root, posterior)]]);
  if (groupIn(root, 'sampler')?.attrs.n_live)
    throw fileError(
      path,
      'is a checkpoint of nautilus, whose points lie in the unit cube. Save its posterior() as a table',
    );
  const runs = runsBelow(root, '', 0);
  if (runs.size) return runs;
  const arrays = arraysIn(root);
  const read = arrayGrid(arrays) ?? readerOf(drawsIn(root) ?? tableOfArrays(arrays));
  if (read) return new Map([['/', read]]);
  throw fileError(
    path,
    'holds no emcee run, no ArviZ posterior, no grid, and no data sets of one length for its parameters',
  );
}

export const assertHdf5Run = (file: SourceFile) => withHdf5(file, (root) => void runsIn(file.path, root));

export const readHdf5: ChainReader = async (reading) => {
  const [file] = reading.files;
  await reading.checkpoint('Loading the HDF5 reader');
  return withHdf5(file, (root) => {
    const runs = runsIn(file.path, root);
    // The page shows the first as chosen.
    const rank = (name: string) => (/^(mcmc|posterior)$/.test(name) ? 0 : 1);
    const groups = [...runs.keys()].sort((a, b) => rank(a) - rank(b));
    const { group = groups[0] } = reading.options;
    const result = runs.get(group)?.(reading);
    if (!result) throw fileError(file.path, `has no run “${group}”; it has ${groups.join(', ')}`);
    if (groups.length > 1) result.notices.push(notice('several-groups', { groups, group }));
    return { ...result, groups };
  });
};
