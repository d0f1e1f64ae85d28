import { info, listed, messageOf, type Notice, warning } from '../errors';
import { BAO_FILE } from './bandpowers/bao';
import { isBandTableHeader } from './bandpowers/plain';
import { PLIK_LITE_FILE, PLIK_VARIANTS } from './bandpowers/planck';
import { isIndex, readVariants } from './candl/read';
import { isLiteFile, LITE_DESCRIPTION, LITE_MARK } from './candl/write';
import { CERTAINTY } from './chains/claim';
import { type FoundRun, recogniseChains } from './chains/recognise';
import type { ChainSource } from './chains/source';
import { baseName, decode, type FileSet, folderOf, readBytes, type SourceFile, splitLines, stemOf } from './files';

export type DataFormat = 'dataset' | 'newdat' | 'cbi' | 'band-table' | 'candl' | 'plik-lite' | 'bao';

/** Band powers or distances, by the file that describes them. */
export interface DataSource {
  kind: 'data';
  name: string;
  path: string;
  format: DataFormat;
  variants: string[];
}

/** One of our own JSON files. */
export type DocumentSource =
  { kind: 'fit'; name: string; path: string } | { kind: 'workspace'; name: string; path: string };

export type Source = ChainSource | DataSource | DocumentSource;

export interface Recognised {
  sources: Source[];
  /** The files of each run among the sources. */
  runs: FoundRun[];
  /** Each with the files that it is about. */
  notices: (Notice & { paths: string[] })[];
}

const HEAD_BYTES = 1 << 14;
const headOf = async (file: SourceFile, bytes = HEAD_BYTES) =>
  decode((await readBytes(file, bytes)).subarray(0, bytes));

/** Formats whose folder holds tables of numbers that are not chains. */
const OWNS_FOLDER: DataFormat[] = ['dataset', 'newdat', 'cbi', 'candl', 'plik-lite', 'bao'];
const isWindow = (path: string) => /window[^/]*(\/[^/]+)?$/i.test(path);

async function describe(
  file: SourceFile,
  set: FileSet,
  asked: boolean,
): Promise<DataSource | DocumentSource | undefined> {
  const { path } = file;
  const stem = baseName(stemOf(path));
  const data = (format: DataFormat, name = stem, variants: string[] = []): DataSource => ({
    kind: 'data',
    name,
    path,
    format,
    variants,
  });
  if (/\.dataset$/i.test(path)) return data('dataset');
  if (/\.newdat$/i.test(path)) return data('newdat');
  if (/_qb\.dat$/i.test(path)) return data('cbi', 'CBI');
  if (PLIK_LITE_FILE.test(path))
    return data('plik-lite', 'Planck lite', set.files.some((own) => own.path.includes('low_ell')) ? PLIK_VARIANTS : []);
  if (isIndex(path))
    return data('candl', stem.replace(/_?index$/i, '') || baseName(folderOf(path).slice(0, -1)), [
      ...(await readVariants(file)).keys(),
    ]);
  if (/\.ya?ml$/i.test(path))
    return /^\uFEFF?spectra_info\s*:/m.test(await headOf(file, 1 << 18)) ? data('candl') : undefined;
  if (!asked && (isWindow(path) || !/\.(json|txt|dat|csv|tsv)$/i.test(path))) return undefined;
  const head = await headOf(file);
  const kind = /"format"\s*:\s*"normalite-(fit|workspace)"/.exec(head)?.[1] as DocumentSource['kind'] | undefined;
  if (kind) return { kind, name: stem, path };
  if (BAO_FILE.test(path) && /_over_r[sd]/i.test(head)) return data('bao', baseName(path).replace(BAO_FILE, ''));
  return file.size < 1 << 20 && isBandTableHeader(splitLines(head).slice(0, 40)) ? data('band-table') : undefined;
}

/** One notice for all these files, if there are any. */
function about(paths: string[], word: (list: string) => Notice): Recognised['notices'] {
  return paths.length ? [{ ...word(listed(paths)), paths }] : [];
}

const isBelow = (path: string, other: string) => path.startsWith(folderOf(other));

/** Runs that are read unasked: those with nothing surer in their folder or above it, and that are no data set's own tables. */
function isWanted({ source, certainty }: FoundRun, runs: readonly FoundRun[], data: readonly DataSource[]): boolean {
  const [path] = source.paths;
  const nearby = data.filter((own) => isBelow(path, own.path));
  if (nearby.some(({ format }) => OWNS_FOLDER.includes(format)) && ['table', 'npy'].includes(source.format))
    return false;
  if (nearby.length && certainty < CERTAINTY.sure) return false;
  return !runs.some((other) => other.certainty > certainty && isBelow(path, other.source.paths[0]));
}

/** The one place that tells what files are. `asked` are the files or roots that the user named one by one. */
export async function recognise(set: FileSet, asked: ReadonlySet<string> = new Set()): Promise<Recognised> {
  const faults = new Map<string, string>();
  const described: (DataSource | DocumentSource)[] = [];
  const variantFiles = new Set<string>();
  const liteFolders: string[] = [];
  for (const file of set.files) {
    try {
      const source = await describe(file, set, asked.has(file.path));
      if (source) described.push(source);
      if (source && baseName(file.path) === LITE_DESCRIPTION && (await headOf(file)).includes(LITE_MARK))
        liteFolders.push(folderOf(file.path));
      if (source && isIndex(file.path))
        for (const name of (await readVariants(file)).values()) variantFiles.add(folderOf(file.path) + name);
    } catch (error) {
      faults.set(file.path, messageOf(error));
    }
  }
  // A workspace says itself what the files beside it are, unless it is one of those that is wanted.
  const workspace = described.find(({ kind, path }) => kind === 'workspace' && (asked.size === 0 || asked.has(path)));
  if (workspace) return { sources: [workspace], runs: [], notices: [] };
  const data = described.filter((source) => source.kind === 'data');
  // We know every file of a lite likelihood that we wrote, so it has no say over the rest of its folder.
  const isOwnLite = (path: string) =>
    liteFolders.some((folder) => path.startsWith(folder) && isLiteFile(path.slice(folder.length)));
  const foreign = data.filter(({ path }) => !isOwnLite(path));
  const homes = foreign.filter(({ format }) => OWNS_FOLDER.includes(format)).map(({ path }) => folderOf(path));
  const isDataFile = (path: string) => homes.some((folder) => path.startsWith(folder));
  // A lite likelihood in its parent's folder is the same sky again.
  const products = data
    .map(({ path }) => path)
    .filter((path) => baseName(path) === LITE_DESCRIPTION && !asked.has(path))
    .filter((path) =>
      data.some(
        (other) => other.format === 'candl' && folderOf(other.path) !== folderOf(path) && isBelow(path, other.path),
      ),
    );
  const sources = described.filter(
    ({ path }) => asked.has(path) || !(variantFiles.has(path) || products.includes(path)),
  );

  const taken = new Set(described.map(({ path }) => path));
  const rest = set.files.filter(
    ({ path }) => !taken.has(path) && (asked.has(path) || !(isOwnLite(path) || (isDataFile(path) && isWindow(path)))),
  );
  const found = await recogniseChains(rest, set);
  const isAsked = ({ source, files }: FoundRun) => asked.has(source.root) || files.some((path) => asked.has(path));
  const runs = found.runs.filter((run) => isAsked(run) || isWanted(run, found.runs, foreign));
  for (const [path, fault] of found.faults)
    if (asked.has(path) || !isDataFile(path) || !/, line \d+:/.test(fault)) faults.set(path, fault);

  const passedOver = found.runs.filter(
    (run) =>
      !runs.includes(run) && run.certainty > (isDataFile(run.views[0]) ? CERTAINTY.possible : CERTAINTY.unlikely),
  );
  const known = new Set([...faults.keys(), ...[...runs, ...passedOver].flatMap(({ files }) => files)]);
  const unknown = rest.map(({ path }) => path).filter((path) => !known.has(path) && !isDataFile(path));
  const merged = runs.flatMap(({ source, views }) =>
    source.format === 'cosmomc' ? views.slice(source.paths.length) : [],
  );
  const notices = [
    ...[...faults].map(([path, text]) => ({ ...warning(text), paths: [path] })),
    ...about(
      passedOver.flatMap(({ source }) => source.paths),
      (list) => info(`Not read, though they may be chains: ${list}. Give one alone to read it.`),
    ),
    ...about(merged, (list) => info(`Not read, as a merged copy of the numbered chains beside it: ${list}.`)),
    ...about([...set.doubled], (list) => info(`Read in place of a gzipped file of the same name: ${list}.`)),
    ...about(products, (list) =>
      info(`Not read, as made from the data set around it: ${list}. Give its own folder to read it.`),
    ),
    ...about(unknown, (list) => info(`Not read, as no chain, band powers or fit: ${list}.`)),
  ];
  return { sources: [...runs.map(({ source }) => source), ...sources], runs, notices };
}
