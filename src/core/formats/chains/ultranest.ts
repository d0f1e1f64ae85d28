import { parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { range } from '../../numerics/matrix';
import { type FileSet, type SourceFile } from '../files';
import { assertChainSize, headerOf } from '../text/columns';
import { field, readPythonJson } from '../text/settings';
import { weighByBirths } from './birth-contours';
import { splitLeadingColumns } from './getdist';
import { datasetIn, readSlice, withHdf5 } from './hdf5-file';
import { nestedRun } from './nested';
import { evidenceNotices, readSamplerOutput, scaleInPlace, unitWeights } from './rows';
import type { ChainReader, Reading } from './source';

/** Where a run's folder keeps its samples, the best first. */
const VIEWS = ['chains/weighted_post.txt', 'results/points.hdf5', 'chains/equal_weighted_post.txt'];
const OWN_FILE =
  /^(.*\/|)(chains\/((equal_)?weighted_post\w*|run)\.txt|results\/points\.\w+|info\/(results\.json|post_summary\.csv)|plots\/\w+\.pdf)$/;
export const ULTRANEST_RESULTS = 'info/results.json';

/** The folder of the run that this file is part of, and the file to read it from. */
export function findUltraNest(set: FileSet, path: string): { root: string; path: string } | undefined {
  const root = OWN_FILE.exec(path)?.[1];
  const view = root === undefined ? undefined : VIEWS.map((name) => set.find(root + name)).find(Boolean);
  return view && { root: root as string, path: view.path };
}

const describe = (names: readonly string[], sampled = Infinity) =>
  identify(
    names.map((name, k) => parameter(name, { derived: k >= sampled })),
    'camb',
  );

/** Rows are ln L at birth, ln L, the number of calls, the point in the unit cube, and the parameters. */
function readPoints(
  file: SourceFile,
  { options: { every = 1 } }: Reading,
  names: string[] | undefined,
  notices: Notice[],
) {
  return withHdf5(file, (root) => {
    const points = datasetIn(root, 'points');
    const [rows = 0, width = 0] = points?.shape ?? [];
    const parameters = names?.length ?? (width - 3) / 2;
    const cube = width - 3 - parameters;
    if (!points || rows === 0 || !(Number.isInteger(cube) && cube > 0 && cube <= parameters))
      throw fileError(file.path, `does not hold the points that ${ULTRANEST_RESULTS} describes`);
    assertChainSize(file.path, rows / every, parameters);
    if (!names) notices.push(notice('no-results-file', { file: ULTRANEST_RESULTS }));
    const column = (k: number) =>
      readSlice(points, [
        [0, rows, every],
        [k, k + 1],
      ]);
    const columns = range(3 + cube, width).map(column);
    return nestedRun(
      weighByBirths(file.path, { columns, births: column(0), deaths: column(1) }, notices),
      describe(names ?? range(0, parameters).map((k) => `p${k}`), cube),
      notices,
    );
  });
}

export const readUltraNest: ChainReader = async (reading) => {
  const [file] = reading.files;
  const summary = reading.set.find(reading.source.root + ULTRANEST_RESULTS);
  const results = summary && (await readPythonJson(summary));
  const notices = evidenceNotices(field(results, 'logz') as number, field(results, 'logzerr') as number);
  const stated = field(results, 'paramnames');
  if (file.path.endsWith('.hdf5'))
    return readPoints(file, reading, Array.isArray(stated) ? stated.map(String) : undefined, notices);

  const text = await readSamplerOutput(reading, false);
  const weighted = !file.path.endsWith('equal_weighted_post.txt');
  const rows = weighted
    ? splitLeadingColumns(file.path, text.columns)
    : { columns: text.columns, weights: unitWeights(text.lengths[0]), minusLogPosterior: undefined };
  if (rows.minusLogPosterior) scaleInPlace(rows.minusLogPosterior, -1);
  // The header joins names with blanks, so names that hold blanks are whole only in the summary.
  const names =
    Array.isArray(stated) && stated.length === rows.columns.length
      ? stated.map(String)
      : headerOf(text, () => true)?.slice(weighted ? 2 : 0);
  if (!names) throw fileError(file.path, 'has no header');
  const cube = field(results, 'maximum_likelihood', 'point_untransformed', 'length') as number | undefined;
  return nestedRun(rows, describe(names, cube), [...text.notices, ...notices]);
};
