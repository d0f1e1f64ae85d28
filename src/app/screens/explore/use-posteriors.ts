import type { ChainInfo } from '../../../core/analyses/chain-session';
import { densitiesWanted, isRun, keysToPlot } from '../../../core/analyses/views';
import { messageOf } from '../../../core/errors';
import type { Item, Workspace } from '../../../core/formats/workspace';
import { isCancelled } from '../../../workers/jobs';
import { runKey } from '../../workspace/engine';
import { askRun, awaitsAnswer, describeRun } from '../../workspace/queries';
import { useAsync } from '../../workspace/use-job';

/** The densities of every visible run. A run that fails is reported, and the others are drawn all the same. */
export function usePosteriors({ items, figure }: Workspace) {
  const visible = items.filter((item) => isRun(item) && item.visible && !awaitsAnswer(item));
  const { layout, levels, colourBy } = figure;
  const identity = JSON.stringify([
    visible.map((item) => [item.id, runKey(item), item.settings]),
    figure.keys,
    layout,
    levels,
    colourBy,
  ]);
  return useAsync(identity, async (options) => {
    const faults: string[] = [];
    const described = await Promise.all(
      visible.map(async (item): Promise<{ item: Item; info: ChainInfo }[]> => {
        try {
          const info = await describeRun(item, options);
          if (!info.fault) return [{ item, info }];
          faults.push(info.fault);
        } catch (error) {
          if (isCancelled(error)) throw error;
          faults.push(messageOf(error));
        }
        return [];
      }),
    );
    const loaded = described.flat();
    const chosen = keysToPlot(
      figure.keys,
      loaded.map(({ info }) => info.parameters),
    );
    const wanted = densitiesWanted(figure, chosen);
    const runs = await Promise.all(
      loaded.map(async ({ item, info }) => {
        const densities = await askRun(item, ['densities', wanted], options, (worker) =>
          worker.densities(options, item.settings, wanted.keys, wanted.levels),
        );
        return { id: item.id, info, densities };
      }),
    );
    const [first] = loaded;
    const coloured = first && layout === 'pair' && colourBy ? [...wanted.keys, colourBy] : undefined;
    const scatter =
      coloured &&
      (await askRun(first.item, ['scatter', coloured], options, (worker) =>
        worker.scatter(options, first.item.settings, coloured),
      ));
    return { chosen, keys: wanted.keys, runs, scatter, faults };
  });
}

export type Posteriors = NonNullable<ReturnType<typeof usePosteriors>['value']>;
