import { CHUNK_BYTES, type SourceFile } from '../api/files';
import { fileError } from '../api/notices';

/** A file as the page keeps it. A Blob passes to a worker without being copied. */
export interface DroppedFile {
  path: string;
  blob: Blob;
}

const changed = (path: string) =>
  fileError(path, 'cannot be read: it has changed or moved since it was dropped. Drop it again.');

/** A File only points at the disk, and cannot be read once that changes. Its copy can. */
export async function copied(files: readonly DroppedFile[]): Promise<DroppedFile[]> {
  const copies: DroppedFile[] = [];
  for (const { path, blob } of files) {
    if (blob instanceof File) {
      const bytes = await new Response(blob.stream()).blob().catch(() => Promise.reject(changed(path)));
      copies.push({ path, blob: new File([bytes], blob.name, { lastModified: blob.lastModified }) });
    } else copies.push({ path, blob });
  }
  return copies;
}

export function blobFile({ path, blob }: DroppedFile): SourceFile {
  const read = (start: number, length: number) =>
    blob
      .slice(start, start + length)
      .arrayBuffer()
      .then(
        (buffer) => new Uint8Array(buffer),
        () => undefined,
      );
  return {
    path,
    size: blob.size,
    async *chunks(chunkBytes = 4 * CHUNK_BYTES) {
      // The next chunk is read while this one is parsed.
      for (let start = 0, next = read(0, chunkBytes); start < blob.size; ) {
        const chunk = await next;
        if (!chunk) throw changed(path);
        start += chunkBytes;
        if (start < blob.size) next = read(start, chunkBytes);
        yield chunk;
      }
    },
  };
}

export async function toDropped(files: readonly SourceFile[]): Promise<DroppedFile[]> {
  const dropped: DroppedFile[] = [];
  for (const file of files) {
    const parts: Blob[] = [];
    for await (const chunk of file.chunks()) parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
    dropped.push({ path: file.path, blob: new Blob(parts) });
  }
  return dropped;
}

export async function fetchEmulator(address: URL | string): Promise<Uint8Array> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The emulator at ${address.toString()} could not be loaded (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}
