import { type Endpoint, expose, proxy, wrap } from 'comlink';
import type { Progress } from '../api/notices';
import { InputError } from '../api/notices';
import type { RunOptions } from '../api/session';

// oxlint-disable-next-line typescript/no-explicit-any -- Only `any` lets methods of every signature satisfy it.
type Api = Record<string, (options: RunOptions, ...args: any[]) => unknown>;
type Message = { progress: Progress } | { partial: unknown };

export class Cancelled extends Error {
  override name = 'Cancelled';
}

export const isCancelled = (error: unknown) => error instanceof Cancelled;

/** Comlink would keep only an error's message. */
type Outcome = { value: unknown } | { fault: string; details: InputError['details'] };

function jobRunner(api: Api) {
  const running = new Map<number, AbortController>();
  return {
    async start(
      id: number,
      method: string,
      args: unknown[],
      wantsPartials: boolean,
      send: (message: Message) => void,
    ): Promise<Outcome> {
      const controller = new AbortController();
      running.set(id, controller);
      const options: RunOptions = {
        signal: controller.signal,
        onProgress: (progress) => send({ progress }),
        onPartial: wantsPartials ? (partial) => send({ partial }) : undefined,
      };
      try {
        return { value: await api[method](options, ...args) };
      } catch (error) {
        if (error instanceof InputError) return { fault: error.message, details: error.details };
        throw error;
      } finally {
        running.delete(id);
      }
    },
    cancel(id: number) {
      running.get(id)?.abort(new Cancelled('Cancelled'));
    },
  };
}

export const serve = (api: Api) => expose(jobRunner(api));

/** A worker's methods, each as a job that reports progress and can be cancelled. */
export type Client<Methods extends Api> = {
  [Name in keyof Methods]: Methods[Name] extends (options: RunOptions, ...args: infer Args) => infer Result
    ? (options: RunOptions, ...args: Args) => Promise<Awaited<Result>>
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
  const run = (method: string, { signal, onProgress, onPartial }: RunOptions, args: unknown[]) =>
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
        .start(id, method, args, Boolean(onPartial), proxy(receive))
        .finally(() => (settled = true))
        .then(
          (outcome) =>
            'value' in outcome ? resolve(outcome.value) : reject(new InputError(outcome.fault, outcome.details)),
          reject,
        )
        .finally(() => stop.removeEventListener('abort', abort));
    });
  const call = new Proxy(
    {},
    {
      get: (_, method: string) =>
        method === 'then' ? undefined : (options: RunOptions, ...args: unknown[]) => run(method, options, args),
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
