import type { Item } from '../../../core/formats/workspace';
import { USUAL_CENTRE } from '../../../core/lite/likelihood';
import type { DataApi, LiteKey } from '../../../workers/data.worker';
import type { Client, JobOptions } from '../../../workers/jobs';
import { dataWorkerWith } from '../../workspace/engine';
import { useJob } from '../../workspace/use-job';

export const liteKey = ({ drop, source }: Item, settings: Item['lite']): LiteKey => ({ drop, source, settings });

export const centreOf = ({ calibration }: Item) => calibration ?? USUAL_CENTRE;

/** Asks something of a data set's reconstruction under some settings. `inputs` name the question. */
export function useLite<T>(
  item: Item | undefined,
  settings: Item['lite'] | undefined,
  inputs: readonly unknown[] | undefined,
  ask: (worker: Client<DataApi>, options: JobOptions, key: LiteKey) => Promise<T>,
) {
  const key = item && settings && liteKey(item, settings);
  return useJob(
    key && inputs && [key, inputs],
    async (options) => ask(await dataWorkerWith([key as LiteKey]), options, key as LiteKey),
    item?.id,
  );
}
