import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { dirname, join, normalize, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import {
  CHUNK_BYTES,
  FileSet,
  isArchive,
  isPartOf,
  type Recognised,
  recognise,
  type Source,
  type SourceFile,
  unpack,
  unreadable,
} from '../api/files';
import { fileError, InputError, messageOf } from '../api/notices';

const MAX_DEPTH = 6;
const MAX_FILES = 50_000;
const MOST_FAULTS = 5;
const NOT_THERE = 'there is no such file, folder or chain root';

export const slashed = (path: string) => normalize(path).replaceAll(sep, '/');

/** The system's own words for a failure, without the call and the path. */
export const causeOf = (error: unknown) =>
  getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);

/** Nothing where there is nothing to be had: also inside an archive, or along a loop of links. */
export function statOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw fileError(slashed(path), `cannot be read: ${causeOf(error)}`);
  }
}

/** The files that have been read through, as opposed to glanced at. */
export const filesRead = new Set<string>();

interface DiskFile extends SourceFile {
  chunks(chunkBytes?: number): Iterable<Uint8Array>;
}

export function diskFile(path: string): DiskFile | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  return {
    path: slashed(path),
    size: stats.size,
    *chunks(chunkBytes = CHUNK_BYTES) {
      const descriptor = reading(path, () => openSync(path, 'r'));
      if (chunkBytes >= CHUNK_BYTES) filesRead.add(path);
      const buffer = new Uint8Array(Math.min(chunkBytes, stats.size + 1));
      const next = () => reading(path, () => readSync(descriptor, buffer));
      try {
        for (let length = next(); length > 0; length = next()) yield buffer.subarray(0, length);
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

/** What cannot be opened, or is not followed, is listed as a file that says so. */
function listFiles(folder: string, depth: number, found: SourceFile[] = []): SourceFile[] {
  for (const entry of reading(folder, () => readdirSync(folder, { withFileTypes: true }))) {
    const path = join(folder, entry.name);
    try {
      const file = diskFile(path);
      if (file) found.push(file);
      else if (!reading(path, () => statSync(path)).isDirectory() || depth === 0) continue;
      else if (entry.isSymbolicLink())
        throw fileError(path, 'is a link to a folder, and is not followed. Name it to read it');
      else if (!/^(\.|node_modules$)/.test(entry.name)) listFiles(path, depth - 1, found);
    } catch (error) {
      if (found.length <= MAX_FILES) found.push(unreadable(slashed(path), error));
    }
    if (found.length > MAX_FILES)
      throw fileError(folder, `holds more than ${MAX_FILES} files; name a folder further down`);
  }
  return found;
}

/** The archive that this path is, or lies inside. */
function archiveAt(path: string): SourceFile | undefined {
  if (statOf(path)) return isArchive(path) ? diskFile(path) : undefined;
  return dirname(path) === path ? undefined : archiveAt(dirname(path));
}

/** The files that a path stands for: a folder's contents, an archive, or a file or chain root with its neighbours. */
export function filesAt(path: string): SourceFile[] {
  if (statOf(path)?.isDirectory()) return listFiles(path, MAX_DEPTH);
  const archive = archiveAt(path);
  if (archive) return [archive];
  if (!statOf(dirname(path))?.isDirectory()) throw fileError(path, NOT_THERE);
  return listFiles(dirname(path), 0).filter((file) => !isArchive(file.path));
}

export interface Opened extends Recognised {
  set: FileSet;
}

/** What a path holds. One file of a run stands for the whole run. */
export async function open(given: string): Promise<Opened> {
  const path = slashed(given)
    .replace(/\.gz$/i, '')
    .replace(/(?<=.)\/$/, '');
  const set = await unpack(new FileSet(filesAt(given), diskFile));
  const isInside = (other: string) => other.startsWith(`${path}/`) || path === '.' || path === '/';
  const whole = statOf(given)?.isDirectory() || set.files.some((file) => isInside(file.path));
  const found = await recognise(set, new Set(whole ? [] : [path]));
  const byFile = found.runs.filter(({ files }) => files.includes(path));
  const byRoot = found.runs.filter(({ source: { root } }) => root === path || root.replace(/[-_]$/, '') === path);
  const runs = whole ? found.runs.filter(({ files }) => files.some(isInside)) : byFile.length ? byFile : byRoot;
  const isChosen = (source: Source) =>
    source.kind === 'chain'
      ? runs.some((run) => run.source === source)
      : whole
        ? isInside(source.path)
        : source.path === path;
  const sources = found.sources.filter(isChosen);
  const isNear = (other: string) =>
    other === path ||
    other.startsWith(`${path}.`) ||
    isPartOf({ root: path }, other) ||
    runs.some(({ source }) => isPartOf(source, other));
  const notices = found.notices.filter(({ level, paths }) =>
    whole
      ? paths.some(isInside)
      : level === 'warning'
        ? paths.some(isNear)
        : paths.every((path) => runs.some(({ files }) => files.includes(path))),
  );
  if (sources.length) return { set, sources, runs, notices };
  const faults = notices.filter(({ level }) => level === 'warning').map(({ text }) => text);
  if (faults.length) throw new InputError(faults.slice(0, MOST_FAULTS).join('\n'));
  throw fileError(
    given,
    whole || set.find(path) ? 'holds no chain, band powers or fit that normalite reads' : NOT_THERE,
  );
}
