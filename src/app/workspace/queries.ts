import type { ChainInfo } from '../../core/analyses/chain-session';
import { dataKey } from '../../core/analyses/views';
import { messageOf } from '../../core/errors';
import type { Item } from '../../core/formats/workspace';
import type { ChainApi } from '../../workers/chain.worker';
import type { Client, JobOptions } from '../../workers/jobs';
import { chainWorker, dataWorkerWith, runKey } from './engine';
import { cached, useJob } from './use-job';

/** Its files do not say how to read them, and the user has not yet. */
export const awaitsAnswer = ({ source, read }: Item) =>
  source.kind === 'chain' && Boolean(source.question) && !read.format && !read.axes;

/** Asks a run's worker something, under the run's settings. `inputs` name the question. */
export function askRun<T>(
  item: Item,
  inputs: readonly unknown[],
  options: JobOptions,
  ask: (worker: Client<ChainApi>) => Promise<T>,
): Promise<T> {
  return cached(JSON.stringify([runKey(item), item.settings, inputs]), async () =>
    ask(await chainWorker(item, options)),
  );
}

export function useRun<T>(
  item: Item | undefined,
  inputs: readonly unknown[] | undefined,
  ask: (worker: Client<ChainApi>, options: JobOptions, item: Item) => Promise<T>,
) {
  const ready = item && inputs && !awaitsAnswer(item);
  return useJob(
    ready ? ['run', runKey(item), item.settings, inputs] : undefined,
    async (options) => ask(await chainWorker(item as Item, options), options, item as Item),
    item?.id,
  );
}

/** If the settings are at fault, the run is described without them, so that they can still be put right. */
export function describeRun(item: Item, options: JobOptions): Promise<ChainInfo & { fault?: string }> {
  return askRun(item, ['describe'], options, (worker) =>
    worker.describe(options, item.settings).catch(async (error: unknown) => {
      if (!(error instanceof Error) || error.name !== 'InputError') throw error;
      return { ...(await worker.describe(options, { burnIn: 0 })), fault: messageOf(error) };
    }),
  );
}

export function useRunInfo(item: Item | undefined) {
  const ready = item && item.source.kind !== 'data' && !awaitsAnswer(item);
  return useJob(
    ready ? ['info', runKey(item), item.settings] : undefined,
    (options) => describeRun(item as Item, options),
    item?.id,
  );
}

export function describeDataItem(item: Item, options: JobOptions) {
  const key = { ...dataKey(item), hints: [] };
  return cached(JSON.stringify(['data', key]), async () => (await dataWorkerWith([item])).describe(options, key));
}

export function useDataInfo(item: Item | undefined) {
  const ready = item && item.source.kind === 'data';
  return useJob(
    ready ? ['data info', item.drop, item.source, item.variant] : undefined,
    (options) => describeDataItem(item as Item, options),
    item?.id,
  );
}
