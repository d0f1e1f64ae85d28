import type { Notice } from '../notices/notice';
import { faultNotice, notice } from '../notices/notice';
import { isLiteFile, LITE_DESCRIPTION, LITE_MARK } from './candl/lite-files';
import { isIndex, readVariants } from './candl/read';
import { CERTAINTY } from './chains/claim';
import { type FoundRun, recogniseChains } from './chains/recognise';
import type { ChainSource } from './chains/source';
import { DATA_FORMATS, formatOf } from './data';
import { DataSource } from './data-format';
import { baseName, type FileSet, folderOf, headOf, type SourceFile, stemOf } from './files';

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

const ownsFolder = (source: DataSource) => formatOf(source).ownsFolder;
const isWindow = (path: string) => /window[^/]*(\/[^/]+)?$/i.test(path);

async function describe(
  file: SourceFile,
  set: FileSet,
  asked: boolean,
): Promise<DataSource | DocumentSource | undefined> {
  const { path } = file;
  const stem = baseName(stemOf(path));
  const isText = asked || (!isWindow(path) && /\.(json|txt|dat|csv|tsv)$/i.test(path));
  const head = isText ? await headOf(file) : '';
  const kind = /"format"\s*:\s*"normalite-(fit|workspace)"/.exec(head)?.[1] as DocumentSource['kind'] | undefined;
  if (kind) return { kind, name: stem, path };
  for (const format of DATA_FORMATS) {
    const found = await format.recognise({ file, set, head });
    if (found)
      return { kind: 'data', name: found.name ?? stem, path, format: format.id, variants: found.variants ?? [] };
  }
  return undefined;
}

/** One notice for all these files, if there are any. */
function about(paths: string[], word: (paths: string[]) => Notice): Recognised['notices'] {
  return paths.length ? [{ ...word(paths), paths }] : [];
}

const isBelow = (path: string, other: string) => path.startsWith(folderOf(other));

/** Runs that are read unasked: those with nothing surer in their folder or above it, and that are no data set's own tables. */
function isWanted({ source, certainty }: FoundRun, runs: readonly FoundRun[], data: readonly DataSource[]): boolean {
  const [path] = source.paths;
  const nearby = data.filter((dataSet) => isBelow(path, dataSet.path));
  if (nearby.some(ownsFolder) && ['table', 'npy'].includes(source.format)) return false;
  if (nearby.length && certainty < CERTAINTY.sure) return false;
  return !runs.some((other) => other.certainty > certainty && isBelow(path, other.source.paths[0]));
}

/** The one place that tells what files are. `asked` are the files or roots that the user named one by one. */
export async function recognise(set: FileSet, asked: ReadonlySet<string> = new Set()): Promise<Recognised> {
  const faults = new Map<string, Notice>();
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
      faults.set(file.path, faultNotice(error));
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
  const homes = foreign.filter(ownsFolder).map(({ path }) => folderOf(path));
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
    if (asked.has(path) || !isDataFile(path) || fault.values?.line === undefined) faults.set(path, fault);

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
    ...[...faults].map(([path, fault]) => ({ ...fault, paths: [path] })),
    ...about(
      passedOver.flatMap(({ source }) => source.paths),
      (paths) => notice('passed-over', { paths }),
    ),
    ...about(merged, (paths) => notice('merged-copy', { paths })),
    ...about([...set.doubled], (paths) => notice('gzipped-copy', { paths })),
    ...about(products, (paths) => notice('lite-inside', { paths })),
    ...about(unknown, (paths) => notice('not-understood', { paths })),
  ];
  return { sources: [...runs.map(({ source }) => source), ...sources], runs, notices };
}
