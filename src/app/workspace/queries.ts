import type { RunInfo } from '../../api/answers/runs';
import { RunInput } from '../../api/inputs';
import { InputError } from '../../api/notices';
import type { Kind, Request } from '../../api/requests';
import { awaitsAnswer, dataOf, type Item, isRun, runOf } from '../../api/workspace';
import { type Answer, ask } from './engine';
import { type JobState, useAsync } from './use-job';

/** The answer to a request, asked again whenever it changes. Meanwhile the last answer of the same `scope` stands. */
export function useAnswer<K extends Kind>(
  request: (Request<K> & { kind: K }) | undefined | false,
  scope?: unknown,
): JobState<Answer<K>> {
  return useAsync(
    request ? JSON.stringify(request) : undefined,
    (options) => ask(request as Request<K> & { kind: K }, options),
    scope,
  );
}

/** If the settings are at fault, the run is described without them, so that they can still be put right. */
export function useRunInfo(item: Item | undefined): JobState<RunInfo & { fault?: string }> {
  const run = item && isRun(item) && !awaitsAnswer(item) ? runOf(item) : undefined;
  return useAsync(
    JSON.stringify(run),
    (options) =>
      ask({ kind: 'describe', run: run as RunInput }, options).catch(async (error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        const plain = { ...(run as RunInput), settings: { burnIn: 0 }, model: undefined };
        return { ...(await ask({ kind: 'describe', run: plain }, options)), fault: error.message };
      }),
    item?.id,
  );
}

export const describeRequest = (item: Item) => ({ kind: 'describeData' as const, data: { ...dataOf(item), cuts: [] } });

export const useDataInfo = (item: Item | undefined) =>
  useAnswer(item && !isRun(item) && describeRequest(item), item?.id);
