import { type ContextOf, startWork, type WorkKind } from '../api/work';

let work: ((task: never) => unknown) | undefined;

export const poolApi = {
  load(kind: WorkKind, context: unknown): void {
    work = startWork(kind, context as ContextOf<WorkKind>);
  },
  run: (task: unknown): unknown => work?.(task as never),
};
