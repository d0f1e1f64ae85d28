import { fileError, InputError } from '../errors';
import { LIMITS } from '../limits';
import { assertReadable } from './signatures';

/** A dropped file, a file on disk or an archive's entry. Paths use `/`. */
export interface SourceFile {
  path: string;
  /** Bytes, or for a compressed file an estimate, which improves as it is read. */
  size: number;
  /** A chunk is valid until the next is asked for. */
  chunks(chunkBytes?: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const CHUNK_BYTES = 1 << 20;

export const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** With its closing slash, or empty. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);

/** The folder above this one, with its closing slash. */
export const parentOf = (folder: string) =>
  /(^|(^|\/)\.\.\/)$/.test(folder) ? `${folder}../` : folderOf(folder.slice(0, -1));

/** The path without its extension. */
export const stemOf = (path: string) => path.replace(/\.[^./]*$/, '');

export const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

export const splitLines = (text: string) => text.split(/\r\n|\r|\n/);

export function memoryFile(path: string, content: string | Uint8Array): SourceFile {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return {
    path,
    size: bytes.length,
    *chunks(chunkBytes = CHUNK_BYTES) {
      for (let start = 0; start < bytes.length; start += chunkBytes) yield bytes.subarray(start, start + chunkBytes);
    },
  };
}

export const moved = (file: SourceFile, path: string): SourceFile => ({
  path,
  size: file.size,
  chunks: (bytes) => file.chunks(bytes),
});

/** Stands for a file that cannot be opened, so that it fails only whatever needs it. */
export const unreadable = (path: string, error: unknown): SourceFile => ({
  path,
  size: 0,
  chunks() {
    throw error;
  },
});

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const result = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}

export function tooLarge(path: string) {
  return fileError(path, `is larger than ${LIMITS.fileBytes / 1e9} GB, the limit for a file that is read whole`);
}

/** The whole file, or at least its first `enough` bytes. */
export async function readBytes(file: SourceFile, enough = Infinity): Promise<Uint8Array<ArrayBuffer>> {
  if (Math.min(enough, file.size) > LIMITS.fileBytes) throw tooLarge(file.path);
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of file.chunks(Math.min(enough, CHUNK_BYTES))) {
    parts.push(chunk.slice());
    length += chunk.length;
    if (length > LIMITS.fileBytes) throw tooLarge(file.path);
    if (length >= enough) break;
  }
  return joinBytes(parts);
}

export const headOf = async (file: SourceFile, bytes = 1 << 14) =>
  decode((await readBytes(file, bytes)).subarray(0, bytes));

/** The first lines of a file, as a file. */
export async function firstLines(file: SourceFile, enough: number): Promise<SourceFile> {
  const bytes = await readBytes(file, enough);
  const end = bytes.length < enough ? bytes.length : Math.max(bytes.lastIndexOf(10), bytes.lastIndexOf(13)) + 1;
  return memoryFile(file.path, bytes.subarray(0, end));
}

export function assertText(path: string, bytes: Uint8Array): void {
  assertReadable(path, bytes);
  if (/^[^\0]{1,3}\0[^\0]\0/.test(decode(bytes.subarray(0, 16))))
    throw fileError(path, 'is not UTF-8 text; if it is UTF-16 (“Unicode text”), save it again as UTF-8');
}

export async function readText(file: SourceFile): Promise<string> {
  const bytes = await readBytes(file);
  assertText(file.path, bytes);
  return decode(bytes);
}

/** The files of one drop. `lookUp` finds a companion that was not listed, as the command line can. */
export class FileSet {
  private readonly byPath = new Map<string, SourceFile>();

  constructor(
    readonly files: readonly SourceFile[],
    readonly lookUp?: (path: string) => SourceFile | undefined,
    /** Files that were given both plain and gzipped. */
    readonly doubled: readonly string[] = [],
  ) {
    for (const file of files) this.byPath.set(file.path.toLowerCase(), file);
    for (const file of files) this.byPath.set(file.path, file);
  }

  find(path: string): SourceFile | undefined {
    return this.byPath.get(path) ?? this.byPath.get(path.toLowerCase()) ?? this.lookUp?.(path);
  }

  /** A file that `owner` names, relative to its own folder. A file picker flattens folders, so it may lie beside the owner. */
  findBeside(owner: string, name: string): SourceFile | undefined {
    const parts = name.split(/[\\/]/);
    if (parts.includes('..') || parts[0] === '' || parts[0].includes(':')) {
      throw fileError(owner, `names “${name}”, which lies outside its own folder`);
    }
    const relative = parts.filter((part) => part && part !== '.').join('/');
    return this.find(folderOf(owner) + relative) ?? this.find(folderOf(owner) + baseName(relative));
  }

  requireBeside(owner: string, name: string): SourceFile {
    const file = this.findBeside(owner, name);
    if (!file)
      throw new InputError(`${owner}: needs ${name}, which is missing. Give the whole folder.`, {
        missing: baseName(name),
      });
    return file;
  }

  require(path: string): SourceFile {
    const file = this.find(path);
    if (!file) throw fileError(path, 'is missing');
    return file;
  }
}
