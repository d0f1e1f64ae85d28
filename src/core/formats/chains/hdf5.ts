import type { Group } from 'h5wasm';
import { fileError, warning } from '../../errors';
import type { SourceFile } from '../files';
import { isArviz, readArviz } from './arviz';
import { isEmcee, readEmcee } from './emcee';
import { datasetIn, groupIn, withHdf5 } from './hdf5-file';
import { datasetsIn, readHdf5Table, recordsIn } from './hdf5-table';
import type { ChainReader, Reading, ReadRows } from './source';

const MAX_DEPTH = 2;
const SAMPLES = /(^|\/)(mcmc|posteriors?|(posterior_)?samples|chains?)$/i;

type Runs = Map<string, (reading: Reading) => ReadRows>;

/** By the path of each within the file. Below the top, a table counts only under a name that says it holds samples. */
function runsBelow(group: Group, path: string, depth: number): Runs {
  if (isEmcee(group)) return new Map([[path || '/', (reading) => readEmcee(reading, group)]]);
  const runs: Runs = new Map();
  const isOnlyGroup = (name: string) => depth === 0 && group.keys().join() === name;
  for (const name of group.keys()) {
    const own = path ? `${path}/${name}` : name;
    const [dataset, inner] = [datasetIn(group, name), groupIn(group, name)];
    const below = inner && depth < MAX_DEPTH ? runsBelow(inner, own, depth + 1) : new Map();
    const table = dataset ? recordsIn(dataset) : inner && below.size === 0 && datasetsIn(inner);
    if (table && (SAMPLES.test(own) || isOnlyGroup(name))) runs.set(own, (reading) => readHdf5Table(reading, table));
    for (const [key, read] of below) runs.set(key, read);
  }
  return runs;
}

function runsIn(path: string, root: Group): Runs {
  const posterior = groupIn(root, 'posterior');
  if (posterior && isArviz(posterior))
    return new Map([['posterior', (reading) => readArviz(reading, root, posterior)]]);
  if (groupIn(root, 'sampler')?.attrs.n_live)
    throw fileError(
      path,
      'is a checkpoint of nautilus, whose points lie in the unit cube. Save its posterior() as a table',
    );
  const runs = runsBelow(root, '', 0);
  const table = runs.size ? undefined : datasetsIn(root);
  if (table) runs.set('/', (reading) => readHdf5Table(reading, table));
  if (runs.size === 0)
    throw fileError(path, 'holds no emcee run, no ArviZ posterior, and no data sets of one length for its parameters');
  return runs;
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
    if (groups.length > 1)
      result.notices.push(warning(`The file holds the runs ${groups.join(', ')}; “${group}” is shown.`));
    return { ...result, groups };
  });
};
