import { type Endpoint, wrap } from 'comlink';
import type { Pool, ResultOf } from '../api/work';
import type { poolApi } from './pool-api';

export interface PoolWorker {
  endpoint: Endpoint;
  /** Rejects if the worker dies. */
  failed: Promise<never>;
  terminate(): void;
}

const CHECK_MS = 30;

/** Disposable workers: a team is ended by terminating them, which stops their work at once. */
export function workerPool(spawn: () => PoolWorker, size: number): Pool {
  return (kind, context) => {
    const workers = Array.from({ length: size }, spawn);
    const remotes = workers.map(({ endpoint }) => wrap<typeof poolApi>(endpoint));
    const ready = remotes.map((remote) => remote.load(kind, context));
    const failed = Promise.race(workers.map((worker) => worker.failed));
    failed.catch(() => {});
    return {
      async run(tasks, checkpoint) {
        const results: ResultOf<typeof kind>[] = [];
        let [next, done] = [0, 0];
        const finished = Promise.all(
          remotes.map(async (remote, k) => {
            await ready[k];
            for (; next < tasks.length; done++) {
              const index = next++;
              results[index] = (await remote.run(tasks[index])) as ResultOf<typeof kind>;
            }
          }),
        );
        for (;;) {
          let timer: ReturnType<typeof setTimeout> | undefined;
          const tick = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), CHECK_MS)));
          if (await Promise.race([finished, failed, tick]).finally(() => clearTimeout(timer))) return results;
          await checkpoint(done);
        }
      },
      close() {
        for (const worker of workers) worker.terminate();
      },
    };
  };
}
