import type { Checkpoint } from '../job';
import { gibbsSampler } from '../lite/gibbs';
import { walking } from './samplers/walking';
import { mocking } from './validation/mocks';

/** Work that can be shared out: each kind turns a context into a function of tasks. Both are plain data. */
export const WORK = { walking, mocking, gibbs: gibbsSampler };

export type WorkKind = keyof typeof WORK;
export type ContextOf<Kind extends WorkKind> = Parameters<(typeof WORK)[Kind]>[0];
export type TaskOf<Kind extends WorkKind> = Parameters<ReturnType<(typeof WORK)[Kind]>>[0];
export type ResultOf<Kind extends WorkKind> = ReturnType<ReturnType<(typeof WORK)[Kind]>>;

/** Workers that hold one context. A result depends on its task alone, never on which worker took it. */
export interface Team<Kind extends WorkKind> {
  /** Calls `checkpoint` while it waits, and rejects if that does. */
  run(tasks: TaskOf<Kind>[], checkpoint: (done: number) => ReturnType<Checkpoint>): Promise<ResultOf<Kind>[]>;
  close(): void;
}

export type Pool = <Kind extends WorkKind>(kind: Kind, context: ContextOf<Kind>) => Team<Kind>;

export function startWork<Kind extends WorkKind>(kind: Kind, context: ContextOf<Kind>) {
  return (WORK[kind] as (context: unknown) => unknown)(context) as (task: TaskOf<Kind>) => ResultOf<Kind>;
}

/** Does the work in the calling thread. */
export const serialPool: Pool = (kind, context) => {
  const work = startWork(kind, context);
  return {
    async run(tasks, checkpoint) {
      const results = [];
      for (const task of tasks) {
        await checkpoint(results.length);
        results.push(work(task));
      }
      return results;
    },
    close() {},
  };
};
