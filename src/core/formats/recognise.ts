import { messageOf, type Notice, warning } from '../errors';
import { BAO_FILE } from './bandpowers/bao';
import { isBandTableHeader } from './bandpowers/plain';
import { PLIK_LITE_FILE, PLIK_VARIANTS } from './bandpowers/planck';
import { isIndex, readVariants } from './candl/read';
import { recogniseChains } from './chains/recognise';
import type { ChainSource } from './chains/source';
import { baseName, decode, type FileSet, folderOf, readBytes, type SourceFile, splitLines } from './files';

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

const HEAD_BYTES = 1 << 14;
const headOf = async (file: SourceFile, bytes = HEAD_BYTES) =>
  decode((await readBytes(file, bytes)).subarray(0, bytes));
const stemOf = (path: string) => baseName(path).replace(/\.[^.]*$/, '');

/** Formats whose folder holds tables of numbers that are not chains. */
const OWNS_FOLDER: DataFormat[] = ['dataset', 'newdat', 'cbi', 'candl', 'plik-lite', 'bao'];

async function describe(file: SourceFile, set: FileSet): Promise<DataSource | DocumentSource | undefined> {
  const { path } = file;
  const data = (format: DataFormat, name = stemOf(path), variants: string[] = []): DataSource => ({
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
    return data('candl', stemOf(path).replace(/_?index$/i, '') || baseName(folderOf(path).slice(0, -1)), [
      ...(await readVariants(file)).keys(),
    ]);
  if (/\.ya?ml$/i.test(path))
    return /^\uFEFF?spectra_info\s*:/m.test(await headOf(file, 1 << 18)) ? data('candl') : undefined;
  if (/\.json$/i.test(path)) {
    const kind = /"format"\s*:\s*"normalite-(fit|workspace)"/.exec(await headOf(file))?.[1] as
      | DocumentSource['kind']
      | undefined;
    return kind && { kind, name: stemOf(path), path };
  }
  if (BAO_FILE.test(path) && /_over_r[sd]/i.test(await headOf(file)))
    return data('bao', baseName(path).replace(BAO_FILE, ''));
  const small = /\.(txt|dat|csv|tsv)$/i.test(path) && file.size < 1 << 20 && !/window/i.test(path);
  return small && isBandTableHeader(splitLines(await headOf(file)).slice(0, 40)) ? data('band-table') : undefined;
}

/** The one place that tells what files are. `asked` are the paths that the user named one by one. */
export async function recognise(
  set: FileSet,
  asked: ReadonlySet<string> = new Set(),
): Promise<{ sources: Source[]; notices: Notice[] }> {
  const notices: Notice[] = [];
  const described: (DataSource | DocumentSource)[] = [];
  const variantFiles = new Set<string>();
  for (const file of set.files) {
    try {
      const source = await describe(file, set);
      if (source) described.push(source);
      if (source && isIndex(file.path))
        for (const name of (await readVariants(file)).values()) variantFiles.add(folderOf(file.path) + name);
    } catch (error) {
      notices.push(warning(messageOf(error)));
    }
  }
  // A workspace says itself what the files beside it are, unless it is one of those that is wanted.
  const workspace = described.find(({ kind, path }) => kind === 'workspace' && (asked.size === 0 || asked.has(path)));
  if (workspace) return { sources: [workspace], notices: [] };
  const sources = described.filter(({ path }) => !variantFiles.has(path) || asked.has(path));
  const owned = described
    .filter((source) => source.kind === 'data' && OWNS_FOLDER.includes(source.format))
    .map(({ path }) => folderOf(path));
  const isOwned = (path: string) => owned.some((folder) => path.startsWith(folder)) && !asked.has(path);
  const rest = set.files.filter(({ path }) => !described.some((source) => source.path === path));
  // Beside band powers, only a file that shows itself to be a sampler's output is a chain.
  const beside = rest.filter(({ path }) => isOwned(path) && /[._]\d+\.txt$/.test(path) && !/window/i.test(path));
  const chains = [
    ...(await recogniseChains(
      rest.filter(({ path }) => !isOwned(path)),
      set,
      asked,
      notices,
    )),
    ...(await recogniseChains(beside, set, asked, [])).filter(
      ({ format, question }) => format !== 'table' && !question,
    ),
  ];
  return { sources: [...chains, ...sources], notices };
}
