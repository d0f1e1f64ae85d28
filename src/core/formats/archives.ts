import type { FileEntry } from '@zip.js/zip.js';
import { group } from 'd3-array';
import { Inflate } from 'pako';
import { fileError, InputError, messageOf } from '../errors';
import { LIMITS } from '../limits';
import { baseName, FileSet, moved, readBytes, type SourceFile, tooLarge, unreadable } from './files';
import { assertReadable, isGzip, isZip, SIGNATURE_BYTES } from './signatures';

const MAX_NESTING = 3;
/** Deflate expands at most about a thousandfold, so a slice this long unpacks to a bounded size. */
const PACKED_SLICE = 1 << 16;
const TYPICAL_RATIO = 3;

export class DamagedFile extends InputError {}

const damaged = (path: string, cause: string) =>
  new DamagedFile(`${path}: is damaged or cut short: its checksum fails, or it cannot be unpacked (${cause})`);

const withoutGz = (path: string) => path.replace(/\.gz$/i, '');

function gunzipped(file: SourceFile): SourceFile {
  let ratio = TYPICAL_RATIO;
  return {
    path: withoutGz(file.path),
    get size() {
      return Math.round(ratio * file.size);
    },
    async *chunks(chunkBytes) {
      const ready: Uint8Array[] = [];
      let [taken, given] = [0, 0];
      const member = () => {
        const stream = new Inflate({ chunkSize: Math.min(chunkBytes ?? Infinity, PACKED_SLICE) });
        stream.onData = (chunk) => {
          ready.push(chunk);
          given += chunk.length;
        };
        return stream;
      };
      let stream = member();
      for await (const chunk of file.chunks(chunkBytes)) {
        for (let start = 0; start < chunk.length; start += PACKED_SLICE) {
          const packed = chunk.subarray(start, start + PACKED_SLICE);
          // Joined gzips are one file, and zeros may pad its end.
          if (stream.ended && packed[0] !== 0) stream = member();
          if (!stream.push(packed)) throw damaged(file.path, stream.msg);
          taken += packed.length;
          if (given > PACKED_SLICE) ratio = given / taken;
          yield* ready.splice(0);
        }
      }
      if (!stream.ended) throw damaged(file.path, 'it ends before its checksum');
    },
  };
}

function entryFile(path: string, entry: FileEntry): SourceFile {
  return {
    path,
    size: entry.uncompressedSize,
    async *chunks() {
      if (entry.uncompressedSize > LIMITS.fileBytes) throw tooLarge(path);
      if (entry.encrypted) throw fileError(path, 'is locked with a password. Unpack it first');
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
      const reader = readable.getReader();
      // Unpacking may fail before it takes hold of the stream.
      const failure = entry.getData(writable, { checkCrc32: true, useWebWorkers: false }).then(
        () => undefined,
        (error: unknown) =>
          reader.cancel().then(
            () => error,
            () => error,
          ),
      );
      const next = () =>
        reader.read().then(
          ({ value }) => value,
          () => undefined,
        );
      try {
        for (let chunk = await next(); chunk; chunk = await next()) yield chunk;
        if (await failure) throw damaged(path, messageOf(await failure));
      } finally {
        void reader.cancel().catch(() => {});
      }
    },
  };
}

/** Entries appear in a folder named after the archive. Each is unpacked when it is read, and never written to disk. */
async function zipEntries(file: SourceFile): Promise<SourceFile[]> {
  const { Uint8ArrayReader, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-native.js');
  // Saved workspaces have headers that disagree in a flag. The checksums are what vouches for the contents.
  const archive = new ZipReader(new Uint8ArrayReader(await readBytes(file)), { strictness: 'tolerant' });
  const entries = await archive.getEntries().catch((error: unknown) => {
    throw damaged(file.path, messageOf(error));
  });
  return entries.flatMap((entry) =>
    entry.directory
      ? []
      : entryFile(`${file.path}/${entry.filename.replaceAll('\\', '/').replace(/^\.\//, '')}`, entry),
  );
}

/** What macOS and editors leave beside real files. */
const isClutter = ({ path }: SourceFile) =>
  /(^|\/)(__MACOSX|\.git)\//.test(path) || /^(\._|\.DS_Store$|~\$)/.test(baseName(path));

export const isArchive = (path: string) => /\.(zip|npz)(\.gz)?$/i.test(path);

/** An archive that cannot be opened stays one file, which says so when it is read. */
async function expand(file: SourceFile, depth: number): Promise<SourceFile[]> {
  if (isClutter(file)) return [];
  if (depth === MAX_NESTING) return [file];
  try {
    const head = await readBytes(file, SIGNATURE_BYTES);
    if (isGzip(head)) return await expand(gunzipped(file), depth + 1);
    // A browser may unpack a download and keep its name. Office documents are zips too, so a zip goes by its name.
    if (!isArchive(file.path)) return [/\.gz$/i.test(file.path) ? moved(file, withoutGz(file.path)) : file];
    assertReadable(file.path, head);
    if (!isZip(head)) throw fileError(file.path, 'is not a zip archive');
    const inner = [];
    for (const entry of await zipEntries(file)) inner.push(await expand(entry, depth + 1));
    return inner.flat();
  } catch (error) {
    return [unreadable(withoutGz(file.path), error)];
  }
}

/** The same files with gzip and zip unwrapped. Where `x` and `x.gz` both exist, `x` is used. */
export async function unpack({ files: packed, lookUp }: FileSet): Promise<FileSet> {
  const expanded = await Promise.all(
    packed.toSorted((a, b) => b.path.length - a.path.length).map((file) => expand(file, 0)),
  );
  const copies = [...group(expanded.flat(), ({ path }) => path).values()];
  const files = copies.map((versions) => versions[versions.length - 1]);
  const order = new Intl.Collator('en', { numeric: true });
  const lookUpGzip = (path: string) => {
    const file = lookUp?.(`${path}.gz`);
    return file && gunzipped(file);
  };
  return new FileSet(
    files.sort((a, b) => order.compare(a.path, b.path)),
    lookUp && ((path) => lookUp(path) ?? lookUpGzip(path)),
    copies.filter(({ length }) => length > 1).map(([{ path }]) => path),
  );
}
