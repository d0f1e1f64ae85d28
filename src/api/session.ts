import { modelNamed } from '../content/models';
import { InputError } from '../core/errors';
import { FileSet } from '../core/formats/files';
import type { Pool } from '../core/inference/parallel';
import type { Checkpoint, Progress } from '../core/job';
import { once } from '../core/numerics/once';
import { theoriesFrom } from '../core/theory/theories';
import type { contentAnswers } from './answers/content';
import type { dataAnswers } from './answers/data';
import type { liteAnswers } from './answers/lite';
import type { runAnswers } from './answers/runs';
import type { Context, Job } from './context';
import type { Input } from './inputs';
import { Latest } from './latest';
import { type Posteriors, posteriorsOf } from './posteriors';
import {
  CONTENT_REQUESTS,
  DATA_REQUESTS,
  dropsIn,
  type Kind,
  LITE_REQUESTS,
  parseRequest,
  type Request,
  RUN_REQUESTS,
} from './requests';
import { type Made, sourceOf } from './results';

type AllAnswers = ReturnType<typeof runAnswers> &
  ReturnType<typeof dataAnswers> &
  ReturnType<typeof liteAnswers> &
  ReturnType<typeof contentAnswers> & { posteriors(): Posteriors };

export type Result<K extends Kind> = Awaited<ReturnType<AllAnswers[K]>>;

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Frames of a sampler, or rounds of the Gibbs check. */
  onPartial?: (partial: never) => void;
}

export type Ask = <K extends Kind>(request: Request<K> & { kind: K }) => Promise<Result<K>>;

/** What differs between Node and a browser. */
export interface Platform {
  emulator(name: string): Promise<Uint8Array>;
  pool: Pool;
}

/** How long a job may hold its thread before it reports, and lets a cancellation in. */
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

export function checkpointFor({ signal, onProgress }: RunOptions): Checkpoint {
  let last = performance.now();
  return (stage, fraction) => {
    signal?.throwIfAborted();
    if (performance.now() - last < SLICE_MS) return undefined;
    onProgress?.({ stage, fraction });
    last = performance.now();
    if (!signal) return undefined;
    return nextTask().then(() => {
      last = performance.now();
      signal.throwIfAborted();
    });
  };
}

/** Holds files and results, and answers requests about them. Every request carries all its settings, so no answer goes stale. */
export class Session {
  private readonly drops = new Map<string, FileSet | Made>();
  private readonly caches: Latest<unknown>[] = [];
  private readonly context: Context;
  private kept = 0;

  /** Each group's code is loaded when it is first needed. */
  private readonly groups = [
    [RUN_REQUESTS, once(async () => (await import('./answers/runs')).runAnswers(this.context))],
    [DATA_REQUESTS, once(async () => (await import('./answers/data')).dataAnswers(this.context))],
    [LITE_REQUESTS, once(async () => (await import('./answers/lite')).liteAnswers(this.context))],
    [CONTENT_REQUESTS, once(async () => (await import('./answers/content')).contentAnswers(this.context))],
  ] as const;

  constructor(platform: Platform) {
    this.context = {
      theories: theoriesFrom(modelNamed, (name) => platform.emulator(name)),
      pool: platform.pool,
      made: (drop) => {
        const held = this.drops.get(drop);
        return held instanceof FileSet ? undefined : held;
      },
      files: (drop) => {
        const held = this.drops.get(drop);
        if (held instanceof FileSet) return held;
        throw new InputError('Its files are not here. Open them again.');
      },
      cache: <T>(capacity: number) => {
        const cache = new Latest<T>(capacity);
        this.caches.push(cache);
        return cache;
      },
    };
  }

  /** Without an id, the drop gets a new one. */
  attach(held: FileSet | Made, drop = `#${++this.kept}`): string {
    this.detach(drop);
    this.drops.set(drop, held);
    return drop;
  }

  /** Frees a drop and what was computed from it. Nothing else is touched. */
  detach(drop: string): void {
    if (this.drops.delete(drop)) for (const cache of this.caches) cache.forget((key) => dropsIn(key).includes(drop));
  }

  /** Makes a sampled chain, draws or a fit an input of later requests. */
  keep(made: Made): Input {
    if (!made || !('table' in made || 'verdict' in made))
      throw new InputError(
        'Only a chain or a fit can be kept: the `chain` of a sample, the `saved` of a fit, or draws',
      );
    return { drop: this.attach(made), source: sourceOf(made) };
  }

  async run<K extends Kind>(request: Request<K> & { kind: K }, options: RunOptions = {}): Promise<Result<K>> {
    const { kind } = request;
    const parsed = parseRequest<Kind>(request as Request);
    const group = this.groups.find(([requests]) => kind in requests)?.[1];
    if (!group)
      return (await posteriorsOf(request as Request<'posteriors'>, (part) => this.run(part, options))) as Result<K>;
    const answers = (await group()) as unknown as Record<Kind, (request: unknown, job: Job) => Result<K>>;
    return answers[kind](parsed, { checkpoint: checkpointFor(options), emit: options.onPartial as Job['emit'] });
  }
}
