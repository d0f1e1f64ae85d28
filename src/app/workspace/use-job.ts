import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { Latest } from '../../core/analyses/latest';
import { messageOf } from '../../core/errors';
import type { Progress } from '../../core/job';
import { isCancelled, type JobOptions } from '../../workers/jobs';
import { BY_USER } from './engine';
import { useStore } from './store';

export interface JobState<T> {
  /** While a job is pending or has failed, this is the last good result of the same scope. */
  value?: T;
  pending: boolean;
  progress?: Progress;
  error?: string;
  cancel: () => void;
}

export const CANCELLED = 'Cancelled.';

/** Results by key, so that coming back to a tab costs nothing. Keys hold every input, so none goes stale. */
const results = new Latest<unknown>(60);

interface Outcome<T> {
  identity: unknown;
  scope: unknown;
  value?: T;
  done?: boolean;
  progress?: Progress;
  error?: string;
}

/** Runs `work` whenever `identity` changes, abandoning the run before it. Nothing runs while `identity` is undefined. */
export function useAsync<T>(
  identity: unknown,
  work: (options: JobOptions) => Promise<T>,
  scope?: unknown,
): JobState<T> {
  const attempt = useStore((store) => store.attempt);
  const [outcome, setOutcome] = useState<Outcome<T>>({ identity: undefined, scope });
  const controller = useRef<AbortController>(undefined);
  const start = useEffectEvent((signal: AbortSignal) => {
    const update = (part: Partial<Outcome<T>>) => {
      if (signal.aborted) return;
      setOutcome((last) => ({ identity, scope, value: last.scope === scope ? last.value : undefined, ...part }));
    };
    if (outcome.error) update({});
    work({ signal, onProgress: (progress) => update({ progress }), onPartial: (value) => update({ value }) }).then(
      (value) => update({ value, done: true }),
      (error: unknown) => update({ error: isCancelled(error) ? CANCELLED : messageOf(error), done: true }),
    );
  });
  useEffect(() => {
    if (identity === undefined) return undefined;
    const own = new AbortController();
    controller.current = own;
    start(own.signal);
    return () => own.abort();
  }, [identity, attempt]);

  const current = outcome.identity === identity;
  return {
    value: identity !== undefined && outcome.scope === scope ? outcome.value : undefined,
    pending: identity !== undefined && !(current && outcome.done),
    progress: current ? outcome.progress : undefined,
    error: current ? outcome.error : undefined,
    cancel() {
      controller.current?.abort(BY_USER);
      setOutcome((last) => ({ ...last, identity, error: CANCELLED, done: true }));
    },
  };
}

/** The same, for work that plain data identify. Its results are remembered. */
export function useJob<T>(
  inputs: readonly unknown[] | undefined,
  work: (options: JobOptions) => Promise<T>,
  scope?: unknown,
): JobState<T> {
  const key = inputs && JSON.stringify(inputs);
  return useAsync(key, (options) => cached(key as string, () => work(options)), scope);
}

export const cached = <T>(key: string, work: () => Promise<T>) => results.get(key, work) as Promise<T>;
