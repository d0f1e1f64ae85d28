import { type Endpoint, expose, proxy, wrap } from 'comlink';
import type { Checkpoint, Progress } from '../core/job';

/** What a worker's method gets first. */
export interface Job {
  checkpoint: Checkpoint;
  /** Sends a partial result to the page. */
  emit: (partial: unknown) => void;
}

// oxlint-disable-next-line typescript/no-explicit-any -- Only `any` lets methods of every signature satisfy it.
type Api = Record<string, (job: Job, ...args: any[]) => unknown>;
type Message = { progress: Progress } | { partial: unknown };

export class Cancelled extends Error {
  override name = 'Cancelled';
}

export const isCancelled = (error: unknown) => error instanceof Error && error.name === 'Cancelled';

/** How long a job may hold its worker before it lets messages in. */
const SLICE_MS = 25;

/** A message to oneself comes back after those already waiting, and is not slowed as a nested timer is. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

function jobRunner(api: Api) {
  const running = new Set<number>();
  return {
    async start(id: number, method: string, args: unknown[], send: (message: Message) => void) {
      running.add(id);
      let last = performance.now();
      const checkpoint: Checkpoint = (stage, fraction) => {
        if (!running.has(id)) throw new Cancelled('Cancelled');
        if (performance.now() - last < SLICE_MS) return undefined;
        send({ progress: { stage, fraction } });
        return nextTask().then(() => {
          last = performance.now();
          if (!running.has(id)) throw new Cancelled('Cancelled');
        });
      };
      try {
        return await api[method]({ checkpoint, emit: (partial) => send({ partial }) }, ...args);
      } finally {
        running.delete(id);
      }
    },
    cancel(id: number) {
      running.delete(id);
    },
  };
}

export const serve = (api: Api) => expose(jobRunner(api));

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onPartial?: (partial: never) => void;
}

/** A worker's methods, each as a job that reports progress and can be cancelled. */
export type Client<Methods extends Api> = {
  [Name in keyof Methods]: Methods[Name] extends (job: Job, ...args: infer Args) => infer Result
    ? (options: JobOptions, ...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Connection<Methods extends Api> {
  call: Client<Methods>;
  /** Ends the worker. Jobs under way reject with `reason`. */
  close(reason?: Error): void;
  readonly closed: boolean;
}

export const WORKER_DIED =
  'A background worker stopped, perhaps for lack of memory. Nothing in the workspace is lost; try again, or load fewer rows.';

export function connect<Methods extends Api>(worker: Endpoint & Pick<Worker, 'terminate'>): Connection<Methods> {
  const remote = wrap<ReturnType<typeof jobRunner>>(worker);
  const ended = new AbortController();
  const close = (reason: Error = new Cancelled('Cancelled')) => {
    worker.terminate();
    ended.abort(reason);
  };
  worker.addEventListener('error', () => close(new Error(WORKER_DIED)));
  let count = 0;
  const run = (method: string, { signal, onProgress, onPartial }: JobOptions, args: unknown[]) =>
    new Promise((resolve, reject) => {
      const id = ++count;
      const stop = AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]);
      const abort = () => {
        if (!ended.signal.aborted) void remote.cancel(id);
        reject(ended.signal.aborted ? ended.signal.reason : new Cancelled('Cancelled'));
      };
      if (stop.aborted) return abort();
      stop.addEventListener('abort', abort);
      // Messages come by a port of their own, so one may arrive after the result.
      let settled = false;
      const receive = (message: Message) => {
        if (stop.aborted || settled) return;
        if ('progress' in message) onProgress?.(message.progress);
        else onPartial?.(message.partial as never);
      };
      return void remote
        .start(id, method, args, proxy(receive))
        .finally(() => (settled = true))
        .then(resolve, reject)
        .finally(() => stop.removeEventListener('abort', abort));
    });
  const call = new Proxy(
    {},
    {
      get: (_, method: string) =>
        method === 'then' ? undefined : (options: JobOptions, ...args: unknown[]) => run(method, options, args),
    },
  );
  return {
    call: call as Client<Methods>,
    close,
    get closed() {
      return ended.signal.aborted;
    },
  };
}
