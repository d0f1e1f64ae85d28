import { useLayoutEffect, useState } from 'react';
import type { DroppedFile } from '../../workers/blobs';
import { takeFiles } from '../workspace/dropping';
import { warmUp } from '../workspace/engine';
import { task } from '../workspace/tasks';

async function filesIn(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: DroppedFile[][] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.filter(({ name }) => name !== '.git').map(filesIn))));
  }
}

async function filesOfItem(item: DataTransferItem): Promise<DroppedFile[]> {
  const [entry, blob] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry ? filesIn(entry) : blob ? [{ path: blob.name, blob }] : [];
}

/** Files can be dropped anywhere, at any time. */
export function DropTarget() {
  const [over, setOver] = useState(false);
  // Before the first paint, so that no drop on a visible page is missed.
  useLayoutEffect(() => {
    const controller = new AbortController();
    const listen = (name: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      window.addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        { signal: controller.signal },
      );
    listen('dragover', () => {
      setOver(true);
      warmUp();
    });
    listen('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    listen('drop', (event) => {
      setOver(false);
      void task('Listing the files', async () => {
        void takeFiles((await Promise.all(Array.from(event.dataTransfer?.items ?? [], filesOfItem))).flat());
      });
    });
    return () => controller.abort();
  }, []);
  return over && <div className="drop-veil">Drop to open. Nothing leaves this machine.</div>;
}
