// The package's entry point in a browser. It works in the thread that imports it.

import { recogniseFiles } from '../api/intake';
import type { Opened } from '../api/published';
import { Session } from '../api/session';
import { serialPool } from '../api/work';
import { blobFile, fetchEmulator } from './blobs';

export * from '../api/published';

const EMULATORS = '../app/emulators/';

export class BrowserSession extends Session {
  /** Files from a picker or a drop, with their companions. */
  async open(files: Iterable<File>): Promise<Opened> {
    const { set, sources, notices } = await recogniseFiles(
      Array.from(files, (blob) => blobFile({ path: blob.webkitRelativePath || blob.name, blob })),
    );
    const drop = this.attach(set);
    return {
      drop,
      inputs: sources.flatMap((source) => (source.kind === 'workspace' ? [] : { drop, source })),
      notices,
    };
  }
}

/** `emulators` is the address of the package's dist/app/emulators/, if a bundler has moved this file away from it. */
export function createSession({ emulators = new URL(EMULATORS, import.meta.url).href } = {}): BrowserSession {
  return new BrowserSession({
    pool: serialPool,
    emulator: (name) => fetchEmulator(`${emulators.replace(/\/?$/, '/')}${name}.bin`),
  });
}
