// What core is handed when it runs from the command line.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { theoriesFrom } from '../core/analyses/theories';
import { workerPool } from '../workers/pool';

export const theories = theoriesFrom((name) => readFile(new URL(`../app/emulators/${name}.bin`, import.meta.url)));

const WORKER = './worker.js';

export const pool = workerPool(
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
