// Where new items go, and what they displace.

import type { DataInfo } from '../../api/answers/open-data';
import { overlap, usualChoice, usualStyle } from '../../api/choices';
import { MODELS } from '../../api/content';
import { folderOf } from '../../api/files';
import type { Input } from '../../api/inputs';
import { type Item, isRun, newItem, pathsOf, type Workspace } from '../../api/workspace';
import { newId } from './store';

const MOST_SHOWN = 4;

export function itemsFor(sources: readonly Input['source'][], drop: string, existing: readonly Item[]): Item[] {
  const taken = existing.filter(isRun).map(({ colour }) => colour);
  const items = sources.map((source) => {
    let colour = 0;
    while (source.kind !== 'data' && taken.includes(colour)) colour++;
    taken.push(colour);
    return newItem({ id: newId(), name: source.name, drop, source, colour });
  });
  // Runs from one folder are overlaid; a folder of folders is a collection, of which the first is shown.
  const runs = items.filter(isRun);
  const shown = runs
    .filter((item) => folderOf(pathsOf(item)[0]) === folderOf(pathsOf(runs[0])[0]))
    .slice(0, MOST_SHOWN);
  const below = existing.filter((item) => isRun(item) && item.visible).length;
  return items.map((item) => ({
    ...item,
    visible: shown.includes(item),
    filled: usualStyle(below + shown.indexOf(item)).filled,
  }));
}

export interface DescribedItem {
  item: Item;
  info: DataInfo;
}

/** Where new data sets lead: a multi-frequency one to its reconstruction, and the rest into the likelihood, beside those `inUse`. */
export function placeData(
  workspace: Workspace,
  added: readonly DescribedItem[],
  inUse: readonly DescribedItem[],
): Partial<Workspace> {
  const items = added.map(({ item }) => item);
  const multiFrequency = items.find((item) => item.multiFrequency);
  if (multiFrequency) return { items: [...workspace.items, ...items], screen: 'lite', selected: multiFrequency.id };
  const chosen = usualChoice(added.map(({ info }) => info));
  const base = MODELS.find(({ id }) => id === workspace.sample.model)?.base;
  const wanted = new Set(added.map(({ info }) => info.model ?? 'lcdm'));
  const model = wanted.size === 1 ? [...wanted][0] : 'lcdm';
  const joins = model === base || added.every(({ info }) => !info.model);
  const isDisplaced = ({ id }: Item) =>
    !joins || inUse.some((old) => old.item.id === id && added.some(({ info }) => overlap(info, old.info)));
  return {
    items: [
      ...workspace.items.map((item) => (isDisplaced(item) ? { ...item, sampled: false } : item)),
      ...items.map((item, k) => ({ ...item, sampled: chosen[k] })),
    ],
    sample: model === base ? workspace.sample : { ...workspace.sample, model, priors: {}, shared: [] },
    screen: 'sample',
    selected: items[0].id,
  };
}
