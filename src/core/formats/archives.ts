import { Gunzip, unzipSync } from 'fflate';
import { fileError, InputError, messageOf } from '../errors';
import { LIMITS } from '../limits';
import { baseName, FileSet, memoryFile, readBytes, type SourceFile, tooLarge } from './files';

const MAX_NESTING = 3;
/** Deflate expands at most about a thousandfold, so a slice this long unpacks to a bounded size. */
const PACKED_SLICE = 1 << 16;
const TYPICAL_RATIO = 3;

function unpacking<T>(path: string, unpack: () => T): T {
  try {
    return unpack();
  } catch (error) {
    throw error instanceof InputError
      ? error
      : fileError(path, `cannot be unpacked: it is damaged or cut short (${messageOf(error)})`);
  }
}

function gunzipped(file: SourceFile): SourceFile {
  let ratio = TYPICAL_RATIO;
  return {
    path: file.path.replace(/\.gz$/i, ''),
    get size() {
      return Math.round(ratio * file.size);
    },
    async *chunks() {
      const ready: Uint8Array[] = [];
      let [taken, given] = [0, 0];
      const stream = new Gunzip((chunk) => {
        ready.push(chunk);
        given += chunk.length;
      });
      for await (const packed of file.chunks(PACKED_SLICE)) {
        unpacking(file.path, () => stream.push(packed.slice()));
        taken += packed.length;
        if (given) ratio = given / taken;
        yield* ready.splice(0);
      }
      unpacking(file.path, () => stream.push(new Uint8Array(), true));
      yield* ready;
    },
  };
}

/** Entries appear in a folder named after the archive. Each is unpacked when it is read, and never written to disk. */
async function zipEntries(file: SourceFile): Promise<SourceFile[]> {
  const bytes = await readBytes(file);
  const entries: SourceFile[] = [];
  const list = ({ name, originalSize }: { name: string; originalSize: number }) => {
    const path = `${file.path}/${name.replaceAll('\\', '/')}`;
    const chunks = (chunkBytes?: number) => {
      if (originalSize > LIMITS.fileBytes) throw tooLarge(path);
      const content = unpacking(path, () => unzipSync(bytes, { filter: (entry) => entry.name === name })[name]);
      return memoryFile(path, content).chunks(chunkBytes);
    };
    if (!path.endsWith('/')) entries.push({ path, size: originalSize, chunks });
    return false;
  };
  unpacking(file.path, () => unzipSync(bytes, { filter: list }));
  return entries;
}

/** What macOS and editors leave beside real files. */
const isClutter = ({ path }: SourceFile) =>
  /(^|\/)(__MACOSX|\.git)\//.test(path) || /^(\._|\.DS_Store$|~\$)/.test(baseName(path));

async function expand(file: SourceFile, depth: number): Promise<SourceFile[]> {
  if (isClutter(file)) return [];
  if (depth === MAX_NESTING || !/\.(gz|zip|npz)$/i.test(file.path)) return [file];
  const [first, second] = await readBytes(file, 2);
  // A browser may unpack a download and keep its name.
  let inner = [{ ...file, path: file.path.replace(/\.gz$/i, ''), chunks: (bytes?: number) => file.chunks(bytes) }];
  if (first === 0x1f && second === 0x8b) inner = [gunzipped(file)];
  else if (first === 0x50 && second === 0x4b) inner = await zipEntries(file);
  else if (!/\.gz$/i.test(file.path)) throw fileError(file.path, 'is not a zip archive');
  return (await Promise.all(inner.map((entry) => expand(entry, depth + 1)))).flat();
}

/** The same files with gzip and zip unwrapped. Where `x` and `x.gz` both exist, `x` is used. */
export async function unpack(set: FileSet): Promise<FileSet> {
  const expanded = await Promise.all(
    set.files.toSorted((a, b) => b.path.length - a.path.length).map((file) => expand(file, 0)),
  );
  const files = [...new Map(expanded.flat().map((file) => [file.path, file])).values()];
  return new FileSet(
    files.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true })),
    set.lookUp,
  );
}
