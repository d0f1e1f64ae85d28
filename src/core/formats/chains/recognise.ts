import { messageOf, type Notice, warning } from '../../errors';
import { column, type Matrix, zeros } from '../../numerics/matrix';
import { baseName, decode, type FileSet, folderOf, readBytes, type SourceFile, splitLines } from '../files';
import { looksLikeData, splitHeader } from '../text/dialect';
import { TableScanner } from '../text/scanner';
import { isCobayaHeader } from './cobaya';
import { isCosmosisHeader } from './cosmosis';
import { looksNested } from './getdist';
import { isHdf5 } from './hdf5';
import { AXES_QUESTION, isNpy, npyHeader } from './npy';
import type { ChainFormat, ChainSource } from './source';
import { isStanHeader } from './stan';

const HEAD_BYTES = 1 << 16;
const CANDIDATE = /\.(txt|dat|csv|tsv|tab|chain|h5|hdf5?|nc|npy)$/i;
/** Results and working files that samplers leave beside their chains. */
const BY_PRODUCT = /(^|\/)clusters\/|(stats|ev|resume|summary|post_separate|phys_live|_dead|_prior|IS)\.(txt|dat)$/;

/** Files with the same key are one run. Of a run's several views, those of the lowest rank are read. */
interface Claim {
  key: string;
  root: string;
  format: ChainFormat;
  rank?: number;
  question?: string;
}

const stemOf = (path: string) => path.replace(/\.[^./]*$/, '');
const unnumbered = (stem: string) => stem.replace(/[._-]\d+$/, '');
const claim = (root: string, format: ChainFormat, rank = 0): Claim => ({ key: root, root, format, rank });

function firstRows(path: string, head: Uint8Array): Matrix {
  let table = zeros(0);
  new TableScanner(path, (values, rows, cols) => (table = { rows, cols, data: values.slice(0, rows * cols) }), {
    unfinished: true,
    remarks: true,
  }).push(head);
  return table;
}

/** What bare numbers most resemble. It is only ever offered, never applied. */
function guessLayout(table: Matrix): ChainFormat {
  if (table.cols < 3) return 'table';
  const weights = column(table, 0);
  if (weights.every((weight) => Number.isInteger(weight) && weight > 0)) return 'cosmomc';
  if (weights.every((weight) => weight >= 0 && weight <= 1) && looksNested(weights, column(table, 1)))
    return 'multinest';
  return column(table, table.cols - 1).every((value) => value < 0) ? 'equal-weights' : 'table';
}

function claimByName(path: string, set: FileSet): Claim | undefined {
  const stem = stemOf(path);
  const has = (...paths: string[]) => paths.some((companion) => set.find(companion));
  if (
    /^(\d{4}-\d\d-\d\d_\d+_|chain_(NS|PC)_)_\w+\.txt$/.test(baseName(path)) ||
    (/__\w+\.txt$/.test(path) && has(`${folderOf(path)}log.param`))
  ) {
    return claim(folderOf(path).slice(0, -1), 'montepython');
  }
  const [, deadRoot] = /^(.*?)_?(?:dead|phys_live)-birth$/.exec(stem) ?? [];
  if (deadRoot !== undefined) return claim(deadRoot, 'dead-birth', 1);
  if (stem.endsWith('post_equal_weights')) return claim(stem.replace(/post_equal_weights$/, ''), 'equal-weights', 2);
  if (stem.endsWith('_equal_weights')) return claim(stem.replace(/_equal_weights$/, ''), 'polychord', 2);
  if (has(`${stem}.stats`, `${stem}_dead-birth.txt`)) return claim(stem, 'polychord');
  if (has(`${stem}stats.dat`, `${stem}ev.dat`, `${stem}post_equal_weights.dat`)) return claim(stem, 'multinest');
  const root = [stem, unnumbered(stem)].find((candidate) => has(`${candidate}.paramnames`));
  // Beside numbered chains, ROOT.txt is usually their merged copy.
  return root === undefined ? undefined : claim(root, 'cosmomc', root === stem ? 1 : 0);
}

function claimArray(path: string, head: Uint8Array): Claim | undefined {
  const { shape, fields } = npyHeader(path, head);
  const rank = shape.length + (fields[0].name ? 1 : 0);
  if (rank === 0) return undefined;
  // Vectors of one length are columns of one chain; in an archive, so is a table of that length.
  const joins = rank === 1 || (rank === 2 && /\.npz\/$/i.test(folderOf(path)));
  if (joins)
    return { key: `${folderOf(path)}\n${shape[0]}`, root: folderOf(path).slice(0, -1) || stemOf(path), format: 'npy' };
  return { ...claim(stemOf(path), 'npy'), question: rank === 3 ? AXES_QUESTION : undefined };
}

async function claimFile(file: SourceFile, set: FileSet): Promise<Claim | undefined> {
  const { path } = file;
  const stem = stemOf(path);
  const head = await readBytes(file, HEAD_BYTES);
  if (isHdf5(head)) return { ...claim(stem, 'hdf5'), key: path };
  if (isNpy(head)) return claimArray(path, head);
  if (decode(head.subarray(0, 3)) === 'CDF')
    throw new Error(`${path}: is classic NetCDF; only NetCDF-4, which ArviZ writes, is read`);

  const lines = splitLines(decode(head.subarray(0, HEAD_BYTES)));
  const firstRow = lines.findIndex(looksLikeData);
  const headers = lines
    .slice(0, firstRow < 0 ? undefined : firstRow)
    .map((line) => splitHeader(line, { delimiter: '', decimalComma: false }));
  if (headers.some(isCosmosisHeader)) {
    const parallel = lines.some((line) => line.startsWith('#sampler=metropolis'));
    return claim(parallel ? unnumbered(stem) : stem, 'cosmosis');
  }
  if (headers.some(isCobayaHeader)) return claim(stem.replace(/[._]\d+$/, ''), 'cobaya');
  if (headers.some(isStanHeader)) return claim(unnumbered(stem), 'stan');
  const named = claimByName(path, set);
  if (named || (firstRow < 0 && head.length < HEAD_BYTES && !head.subarray(0, 8).includes(0))) return named;

  const table = firstRows(path, head);
  const titled = lines.slice(0, firstRow).some((line) => /^[^#]*\p{L}/u.test(line));
  const root = stem.replace(/_\d+$/, '');
  if (
    titled ||
    headers.some(({ length }) => length === table.cols) ||
    table.cols === 1 ||
    Number.isNaN(table.data[0])
  ) {
    return { ...claim(stem, 'table'), key: path };
  }
  const question = `holds bare numbers and ${baseName(root)}.paramnames is missing, so nothing says whether a column is a weight or a likelihood`;
  return { ...claim(root, guessLayout(table)), question };
}

/** Sorts files into runs. `asked` files are tried whatever their names. */
export async function recogniseChains(
  files: readonly SourceFile[],
  set: FileSet,
  asked: ReadonlySet<string>,
  notices: Notice[],
): Promise<ChainSource[]> {
  const runs = new Map<string, Claim & { paths: string[] }>();
  for (const file of files) {
    const { path } = file;
    if (!asked.has(path) && (!CANDIDATE.test(path) || BY_PRODUCT.test(path))) continue;
    try {
      const own = await claimFile(file, set);
      const known = own && runs.get(own.key);
      if (!own || (known && (own.rank ?? 0) > (known.rank ?? 0))) continue;
      if (known && known.rank === own.rank) known.paths.push(path);
      else runs.set(own.key, { ...own, paths: [path] });
    } catch (error) {
      notices.push(warning(messageOf(error)));
    }
  }
  return [...runs.values()].map(({ root, format, question, paths }) => {
    const name = (format === 'npy' && paths.length === 1 ? baseName(stemOf(paths[0])) : baseName(root)).replace(
      /[-_.]+$/,
      '',
    );
    const folder = baseName(folderOf(paths[0]).slice(0, -1));
    return { kind: 'chain', name: (/^\d*$/.test(name) && folder) || name || 'chain', root, paths, format, question };
  });
}
