import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Progress } from '../../api/notices';
import { messageOf } from '../../api/notices';
import type { RunOptions } from '../../api/session';
import { isCancelled } from '../../workers/jobs';
import { BY_USER } from './engine';
import { useStore } from './store';

export interface JobState<T> {
  /** While a job is pending or has failed, this is the last good result of the same scope. */
  value?: T;
  /** The value is not the answer to what is asked now, or is only a part of it that will not be finished. */
  old: boolean;
  pending: boolean;
  progress?: Progress;
  error?: string;
  cancelled?: boolean;
  cancel: () => void;
}

const CANCELLED = { error: 'Cancelled.', cancelled: true };

interface Outcome<T> {
  identity: unknown;
  scope: unknown;
  value?: T;
  /** The identity that the value answers. */
  answered?: unknown;
  done?: boolean;
  progress?: Progress;
  error?: string;
  cancelled?: boolean;
}

/** Runs `work` whenever `identity` changes, abandoning the run before it. Nothing runs while `identity` is undefined. */
export function useAsync<T>(
  identity: unknown,
  work: (options: RunOptions) => Promise<T>,
  scope?: unknown,
): JobState<T> {
  const attempt = useStore((store) => store.attempt);
  const [outcome, setOutcome] = useState<Outcome<T>>({ identity: undefined, scope });
  const controller = useRef<AbortController>(undefined);
  const start = useEffectEvent((signal: AbortSignal) => {
    const update = (part: Partial<Outcome<T>>) => {
      if (signal.aborted) return;
      setOutcome(({ scope: lastScope, value, answered }) => ({
        identity,
        scope,
        ...(lastScope === scope && { value, answered }),
        ...('value' in part && { answered: identity }),
        ...part,
      }));
    };
    if (outcome.error) update({});
    work({ signal, onProgress: (progress) => update({ progress }), onPartial: (value) => update({ value }) }).then(
      (value) => update({ value, done: true }),
      (error: unknown) => update({ ...(isCancelled(error) ? CANCELLED : { error: messageOf(error) }), done: true }),
    );
  });
  useEffect(() => {
    if (identity === undefined) return undefined;
    const started = new AbortController();
    controller.current = started;
    start(started.signal);
    return () => started.abort();
  }, [identity, attempt]);

  const current = outcome.identity === identity;
  const value = identity !== undefined && outcome.scope === scope ? outcome.value : undefined;
  return {
    value,
    old: value !== undefined && (outcome.answered !== identity || (current && outcome.error !== undefined)),
    pending: identity !== undefined && !(current && outcome.done),
    progress: current ? outcome.progress : undefined,
    error: current ? outcome.error : undefined,
    cancelled: current && outcome.cancelled,
    cancel() {
      controller.current?.abort(BY_USER);
      setOutcome((last) => ({ ...last, identity, ...CANCELLED, done: true }));
    },
  };
}
