// What one file says that it is. recognise.ts sorts the claims into runs.
import { column, range, tabulate } from '../../numerics/matrix';
import {
  assertText,
  baseName,
  decode,
  type FileSet,
  folderOf,
  parentOf,
  readBytes,
  type SourceFile,
  splitLines,
  stemOf,
} from '../files';
import { assertReadable, isHdf5, isNpy } from '../signatures';
import { looksLikeData, splitHeader } from '../text/dialect';
import { TableScanner } from '../text/scanner';
import { isAnestheticHeader } from './anesthetic';
import { claimArray } from './array-claims';
import { isBilbyResult } from './bilby';
import { CERTAINTY, type Claim, claim, HEAD_BYTES, LEAST_ROWS } from './claim';
import { isCobayaHeader } from './cobaya';
import { assertSamples } from './cosmosis';
import { isCosmosisHeader, statedIn } from './cosmosis-header';
import { companionOf } from './getdist';
import { guessLayout } from './layouts';
import { isConvertedNested, logParamAbove } from './montepython';
import { isModeColumn, isNestedFitHeader } from './nested';
import type { ChainFormat } from './source';
import { isStanHeader } from './stan';
import { namesColumns } from './table';
import { findUltraNest, ULTRANEST_RESULTS } from './ultranest';

const MOST_SUMMARY_ROWS = 500;
const USUAL_EXTENSION = /\.(txt|dat|csv|tsv|tab|chain)$/i;

/** A run that its own header describes shares its root with no other format. */
const signed = (root: string, format: ChainFormat) => claim(root, format, { key: `${format}\n${root}`, signed: true });

/** The first rows of a text file. */
interface Head {
  path: string;
  bytes: Uint8Array;
  /** It is the whole file. */
  whole: boolean;
}

function scan({ path, bytes }: Head) {
  let columns: Float64Array[] = [];
  const scanner = new TableScanner(
    path,
    (data, rows, cols) => (columns = range(0, cols).map((k) => column({ rows, cols, data }, k))),
    { unfinished: true, remarks: true },
  );
  scanner.push(bytes);
  const { preamble, dialect, remarks, rows } = scanner;
  return {
    columns,
    rows,
    preamble,
    remarks,
    headers: dialect ? preamble.map((line) => splitHeader(line, dialect)) : [],
  };
}

function claimByHeader(path: string, lines: string[], set: FileSet): Claim | undefined {
  const stem = stemOf(path);
  const headers = lines.map((line) => splitHeader(line, { delimiter: '', decimalComma: false }));
  if (headers.some(isCosmosisHeader)) {
    const sampler = statedIn(lines, 'sampler') ?? '';
    assertSamples(path, sampler);
    return signed(sampler === 'metropolis' ? stem.replace(/_\d{1,3}$/, '') : stem, 'cosmosis');
  }
  if (headers.some(isCobayaHeader)) {
    // A best fit has a chain's header. An output that is a folder has bare numbers for names.
    if (/(^|[./])(minimum|bestfit)$/.test(stem))
      return { ...signed(stem, 'cobaya'), signed: false, certainty: CERTAINTY.unlikely };
    return signed(stem.replace(/(^|[._]|(?<=\/))\d+$/, ''), 'cobaya');
  }
  // CmdStanR puts a hash of the run after the chain's number.
  if (headers.some(isStanHeader)) {
    const claimed = signed(stem.replace(/-\d+(?=-[\da-f]{6}$)|[._-]?(?<!\d)\d{1,3}$/, ''), 'stan');
    const isDiagnostic = headers.some((names) =>
      names.some((name) => name.startsWith('p_') && names.includes(`g_${name.slice(2)}`)),
    );
    return isDiagnostic ? { ...claimed, certainty: CERTAINTY.unlikely } : claimed;
  }
  if (isAnestheticHeader(headers)) return signed(stem, 'anesthetic');
  const named = headers.some(
    (names) => isNestedFitHeader(names) && (/^param/i.test(names[2]) || set.find(`${stem}.paramnames`)),
  );
  return named || baseName(stem) === 'nf_output_points' ? signed(stem, 'nested-fit') : undefined;
}

function claimNested(head: Head, set: FileSet): Claim | undefined {
  const stem = stemOf(head.path);
  const has = (...suffixes: string[]) => suffixes.some((suffix) => set.find(stem + suffix));
  const [, deadRoot] = /^(.*)(?:dead|phys_live)-birth$/.exec(stem) ?? [];
  if (deadRoot !== undefined) {
    const last = scan(head).columns.at(-1);
    return last && claim(isModeColumn(last) ? deadRoot : deadRoot.replace(/_$/, ''), 'dead-birth', { rank: 1 });
  }
  if (stem.endsWith('post_equal_weights'))
    return claim(stem.replace(/post_equal_weights$/, ''), 'equal-weights', { rank: 2 });
  if (stem.endsWith('_equal_weights')) return claim(stem.replace(/_equal_weights$/, ''), 'polychord', { rank: 2 });
  if (!head.path.endsWith('.txt')) return undefined;
  if (has('.stats', '_dead-birth.txt')) return claim(stem, 'polychord');
  const named = stem.endsWith('-') && !has('.paramnames') && companionOf(set, stem, '.paramnames');
  return named || has('stats.dat', 'ev.dat', 'post_equal_weights.dat', 'dead-birth.txt')
    ? claim(stem, 'multinest')
    : undefined;
}

/** Files with no header of their own, known by their names and their companions. */
function claimByCompanions(head: Head, titled: boolean, set: FileSet): Claim | undefined {
  const { path } = head;
  const [stem, folder] = [stemOf(path), folderOf(path)];
  const inFolder = (key: string, rest: Partial<Claim> = {}) =>
    claim(folder.slice(0, -1), 'montepython', { key: folder + key, ...rest });
  if (isConvertedNested(path))
    return inFolder(`\n${baseName(path).slice(6, 8)}`, { rank: path.includes('__accepted') ? 3 : 4 });
  const root = [stem, stem.replace(/[._-]\d+$/, '')].find((candidate) => set.find(`${candidate}.paramnames`));
  const isGetDist = root !== undefined && set.find(`${root}.properties.ini`);
  if (
    /^\d{4}-\d\d-\d\d_\d+__\w+\.txt$/.test(baseName(path)) ||
    (/__\w+\.txt$/.test(path) && !isGetDist && set.find(`${folder}log.param`))
  )
    return inFolder('\nMontePython');
  const nested = claimNested(head, set);
  // MontePython converts a nested run, and leaves the copy in the folder above.
  const sampler = /(?:^|\/)(PC|NS)\/$/.exec(folder)?.[1];
  const needs = sampler ? logParamAbove(set, path) : undefined;
  if (nested && needs) return { ...nested, needs, key: `${parentOf(folder)}\n${sampler}` };
  if (nested || root === undefined || (titled && !path.endsWith('.txt'))) return nested;
  // Beside numbered chains, ROOT.txt is usually their merged copy.
  return claim(root, 'cosmomc', { rank: root === stem ? 1 : 0, signed: true });
}

/** A Fisher matrix, a spectrum, or a summary with a row for each parameter. */
function isOtherTable(
  { columns, rows, remarks }: ReturnType<typeof scan>,
  names: string[] | undefined,
  whole: boolean,
): boolean {
  const mirror = tabulate(
    columns.length === rows ? rows : 0,
    rows,
    (i, j) => Math.abs(columns[i][j] / columns[j][i] - 1) || 0,
  );
  if (mirror.rows > 1 && mirror.data.every((gap) => gap < 1e-3)) return true;
  if (/^(\d+:)?(l|ell|ℓ)$/i.test(names?.[0] ?? '') && columns[0].every((ell, i) => i === 0 || ell > columns[0][i - 1]))
    return true;
  return whole && rows <= MOST_SUMMARY_ROWS && (remarks.has(0) || names?.[0] === 'Mode');
}

function claimTable(head: Head): Claim | undefined {
  const { path, whole } = head;
  const table = scan(head);
  const { columns, rows, preamble, headers } = table;
  const names = headers.findLast((header) => namesColumns(header, columns.length));
  const few = whole && rows < LEAST_ROWS;
  if (!USUAL_EXTENSION.test(path) && (few || rows === 0)) return undefined;
  const likely = rows === 0 || isOtherTable(table, names, whole) ? CERTAINTY.unlikely : CERTAINTY.possible;
  const alone = { key: path, certainty: names && !few && likely ? CERTAINTY.sure : likely };
  // A title that is meant for a header gets the reader's own message.
  const misnamed = headers.some(
    (header, k) => !preamble[k].trimStart().startsWith('#') && namesColumns(header, header.length),
  );
  if (names || misnamed || columns.length <= 1 || Number.isNaN(columns[0][0]))
    return claim(stemOf(path), 'table', alone);
  const root = stemOf(path).replace(/_\d+$/, '');
  const question = `holds bare numbers and ${baseName(root)}.paramnames is missing, so nothing says whether a column is a weight or a likelihood`;
  const key = root === stemOf(path) ? path : `bare\n${root}${path.slice(stemOf(path).length)}`;
  return claim(root, guessLayout(columns), { key, certainty: likely, question });
}

function claimText(head: Head, set: FileSet): Claim | undefined {
  const { path, bytes, whole } = head;
  const lines = splitLines(decode(bytes));
  const firstRow = lines.findIndex(looksLikeData);
  const preamble = lines.slice(0, firstRow < 0 ? undefined : firstRow).filter((line) => /[^\s,;]/.test(line));
  const usual = USUAL_EXTENSION.test(path);
  const titled = preamble.some((line) => /^[^#]*\p{L}/u.test(line));
  const known = claimByHeader(path, preamble, set) ?? (usual ? claimByCompanions(head, titled, set) : undefined);
  if (usual) assertText(path, bytes);
  if (usual) return known ?? (firstRow < 0 && whole ? undefined : claimTable(head));
  // Under another name it may be a backup, or no table at all.
  try {
    const claimed = known ? { ...known, key: path, signed: false } : firstRow < 0 ? undefined : claimTable(head);
    return claimed && { ...claimed, certainty: Math.min(claimed.certainty, CERTAINTY.possible) };
  } catch {
    return undefined;
  }
}

/** Nothing if the file is not a chain. One that may be, but cannot be read, is an error. */
export async function claimFile(file: SourceFile, set: FileSet): Promise<Claim | undefined> {
  const { path } = file;
  const ultranest = findUltraNest(set, path);
  if (ultranest)
    return claim(ultranest.root, 'ultranest', {
      instead: ultranest.path,
      needs: set.find(ultranest.root + ULTRANEST_RESULTS),
    });
  const head = await readBytes(file, HEAD_BYTES);
  assertReadable(path, head);
  if (isHdf5(head)) return claim(stemOf(path), 'hdf5', { key: path });
  if (isNpy(head)) return claimArray(file, head, set);
  const start = decode(head.subarray(0, 1024));
  if (/^\s*\{\s*"/.test(start))
    return isBilbyResult(decode(head)) ? signed(stemOf(path).replace(/_result$/, ''), 'bilby') : undefined;
  if (!USUAL_EXTENSION.test(path) && start.includes('\0')) return undefined;
  return claimText({ path, bytes: head.subarray(0, HEAD_BYTES), whole: head.length < HEAD_BYTES }, set);
}
