// A session in a worker. The page starts one for each run, and one for everything else.

import { bundleFiles, readBundle, zipFiles } from '../api/bundle';
import type { SourceFile } from '../api/files';
import { FileSet, unpack } from '../api/files';
import { recogniseFiles } from '../api/intake';
import { fingerprintsOf, locateDrops, reappearances } from '../api/locating';
import type { Request } from '../api/requests';
import { type Made, savedFiles } from '../api/results';
import { checkpointFor, type RunOptions, Session } from '../api/session';
import type { Workspace } from '../api/workspace';
import { blobFile, copied, type DroppedFile, fetchEmulator, toDropped } from './blobs';
import { serve, WORKER_DIED } from './jobs';
import { workerPool } from './pool';

/** The page's own address, since a worker's differs between development and a build. */
let base = '';

const pool = workerPool(
  () => {
    const worker = new Worker(new URL('./pool.worker.ts', import.meta.url), { type: 'module' });
    const failed = new Promise<never>((_, reject) =>
      worker.addEventListener('error', () => reject(new Error(WORKER_DIED))),
    );
    return { endpoint: worker, failed, terminate: () => worker.terminate() };
  },
  Math.min(4, navigator.hardwareConcurrency),
);

const session = new Session({ pool, emulator: (name) => fetchEmulator(new URL(`emulators/${name}.bin`, base)) });

const unpacked = (files: readonly DroppedFile[]) => unpack(new FileSet(files.map(blobFile)));

async function allDropped(drops: ReadonlyMap<string, SourceFile[]>): Promise<Map<string, DroppedFile[]>> {
  const contents = new Map<string, DroppedFile[]>();
  for (const [drop, files] of drops) contents.set(drop, await toDropped(files));
  return contents;
}

const methods = {
  async start(_: RunOptions, address: string, forRun: boolean) {
    base = address;
    if (forRun) await import('../api/answers/runs');
  },
  attach: async (_: RunOptions, drop: string, held: DroppedFile[] | Made) =>
    void session.attach(Array.isArray(held) ? await unpacked(held) : held, drop),
  detach: (_: RunOptions, drop: string) => session.detach(drop),
  /** Files in an answer become blobs, which can leave the worker. */
  async run(options: RunOptions, request: Request): Promise<unknown> {
    const result = await session.run(request, options);
    return result && 'files' in result ? { ...result, files: await toDropped(result.files) } : result;
  },

  /** What the files are. A saved workspace comes with the files of its drops. */
  async recognise(_: RunOptions, files: DroppedFile[], beside: Workspace) {
    const { set, sources, notices } = await recogniseFiles(files.map(blobFile));
    const inputs = sources.filter((source) => source.kind !== 'workspace');
    const saved = sources.find((source) => source.kind === 'workspace');
    if (!saved) {
      const [fingerprints, again] = [await fingerprintsOf(set, inputs), await reappearances(beside, set.files)];
      return { sources: inputs, notices, fingerprints, again };
    }
    const { workspace, drops } = await readBundle(set, saved.path);
    return { sources: inputs, notices, opened: { workspace, contents: await allDropped(drops) } };
  },
  locate: async (_: RunOptions, workspace: Workspace, drops: string[], files: DroppedFile[]) =>
    allDropped(await locateDrops(workspace, drops, (await unpacked(files)).files)),
  copied: (_: RunOptions, files: DroppedFile[]) => copied(files),
  savedFiles: (_: RunOptions, made: Made) => toDropped(savedFiles(made)),
  zip: async (options: RunOptions, files: DroppedFile[]) =>
    new Blob(await zipFiles(files.map(blobFile), checkpointFor(options))),
  async bundle(options: RunOptions, workspace: Workspace, drops: Map<string, DroppedFile[]>) {
    const files = bundleFiles(workspace, new Map([...drops].map(([drop, dropped]) => [drop, dropped.map(blobFile)])));
    return new Blob(await zipFiles(files, checkpointFor(options)));
  },
};

export type SessionMethods = typeof methods;
serve(methods);
