import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, normalize, sep } from 'node:path';
import { fileError, InputError, type Notice } from '../core/errors';
import { unpack } from '../core/formats/archives';
import { baseName, CHUNK_BYTES, FileSet, type SourceFile } from '../core/formats/files';
import { recognise, type Source } from '../core/formats/recognise';

const MAX_DEPTH = 6;
const MAX_FILES = 50_000;

const slashed = (path: string) => normalize(path).replaceAll(sep, '/');
const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** The real paths of the files that have been read through, as opposed to glanced at. */
export const filesRead = new Set<string>();

export function diskFile(path: string): SourceFile | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  return {
    path: slashed(path),
    size: stats.size,
    *chunks(chunkBytes = CHUNK_BYTES) {
      if (chunkBytes >= CHUNK_BYTES || path.endsWith('.gz')) filesRead.add(realpathSync(path));
      const descriptor = openSync(path, 'r');
      const buffer = new Uint8Array(Math.min(chunkBytes, stats.size + 1));
      try {
        for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer))
          yield buffer.subarray(0, length);
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

function listFiles(folder: string, depth: number, found: SourceFile[] = []): SourceFile[] {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const file = entry.isDirectory() ? undefined : diskFile(path);
    if (file) found.push(file);
    else if (entry.isDirectory() && depth > 0 && !entry.name.startsWith('.') && entry.name !== 'node_modules')
      listFiles(path, depth - 1, found);
    if (found.length > MAX_FILES)
      throw fileError(folder, `holds more than ${MAX_FILES} files; name a folder further down`);
  }
  return found;
}

/** The files that a path stands for: a folder's contents, an archive, or a file or chain root with its neighbours. */
export function filesAt(path: string): SourceFile[] {
  if (statOf(path)?.isDirectory()) return listFiles(path, MAX_DEPTH);
  const own = diskFile(path);
  if (own && /\.(zip|npz)$/i.test(path)) return [own];
  if (!statOf(dirname(path))?.isDirectory()) throw fileError(path, 'there is no such file, folder or chain root');
  return listFiles(dirname(path), 0).filter((file) => !/\.(zip|npz)$/i.test(file.path));
}

export interface Opened {
  set: FileSet;
  sources: Source[];
  notices: Notice[];
}

function belongsTo(source: Source, path: string): boolean {
  if (source.kind !== 'chain') return source.path === path;
  return source.root === path || source.paths.includes(path) || path.startsWith(`${source.root}.`);
}

/** What a path holds. One file of a run stands for the whole run. */
export async function open(given: string): Promise<Opened> {
  const path = slashed(given).replace(/\.gz$/i, '');
  const whole = statOf(given)?.isDirectory() || /\.(zip|npz)$/i.test(given);
  const set = await unpack(new FileSet(filesAt(given), diskFile));
  const found = await recognise(set, new Set(whole ? [] : [path]));
  const sources = whole ? found.sources : found.sources.filter((source) => belongsTo(source, path));
  const notices = found.notices.filter(({ text }) => whole || text.includes(baseName(path)));
  if (sources.length) return { set, sources, notices };
  if (notices.length) throw new InputError(notices[0].text);
  throw fileError(
    given,
    statOf(given)
      ? 'holds no chain, band powers or fit that normalite reads'
      : 'there is no such file, folder or chain root',
  );
}
