// What a session is handed in Node.

import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import type { Platform } from '../api/session';
import { workerPool } from '../workers/pool';

const WORKER = './worker.js';

const pool = workerPool(
  () => {
    const worker = new Worker(new URL(WORKER, import.meta.url));
    return {
      endpoint: nodeEndpoint(worker),
      failed: new Promise((_, reject) => worker.on('error', reject)),
      terminate: () => void worker.terminate(),
    };
  },
  Math.min(4, availableParallelism()),
);

export const NODE: Platform = {
  pool,
  emulator: (name) => readFile(new URL(`../app/emulators/${name}.bin`, import.meta.url)),
};
