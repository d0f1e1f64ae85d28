// Where new items go, and what they displace.
import type { DataInfo } from '../../api/answers/open-data';
import { overlap, usualChoice, usualStyle } from '../../api/choices';
import { MODELS } from '../../api/content';
import { folderOf } from '../../api/files';
import type { Input } from '../../api/inputs';
import type { Reappearance } from '../../api/locating';
import { distinctNames } from '../../api/naming';
import { type Item, isRun, newItem, pathsOf, type Workspace } from '../../api/workspace';
import { newId } from './store';

const MOST_SHOWN = 4;

/** Something in a drop. Data sets and fits come with what they are as a likelihood. */
export interface Found {
  source: Input['source'];
  name: string;
  info?: DataInfo;
}

export function itemsFor(found: readonly Found[], drop: string, existing: readonly Item[]): Item[] {
  const paths = new Set(existing.flatMap(pathsOf));
  const names = distinctNames(
    // A folder does not tell apart two things from the same path.
    found.map(({ name, source }) => ({ name, path: pathsOf({ source }).find((path) => !paths.has(path)) ?? '' })),
    existing.map(({ name }) => name),
  );
  const taken = new Set(existing.filter(isRun).map(({ colour }) => colour));
  const items = found.map(({ source, info }, k) => {
    let colour = 0;
    while (isRun({ source }) && taken.has(colour)) colour++;
    if (isRun({ source })) taken.add(colour);
    return newItem({ id: newId(), name: names[k], drop, source, colour, multiFrequency: info?.multiFrequency });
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

/** An answer on how to read some files lapses once they say it themselves. */
const readsAlike = (a: Item['source'], b: Item['source']) =>
  a.kind !== 'chain' || (b.kind === 'chain' && a.format === b.format && a.question === b.question);

/**
 * The items of earlier drops move to the one that replaces them, with all their settings.
 * Gives every item, and for each thing found the item that holds it.
 */
export function takeOver(
  existing: readonly Item[],
  replaced: readonly Reappearance[],
  found: readonly Found[],
  drop: string,
): { items: Item[]; holders: Item[] } {
  const heirs = new Map<Found, Item>();
  const succeeded = new Set<string>();
  const kept = existing.flatMap((item) => {
    const { before, now } = replaced.find((earlier) => earlier.drop === item.drop) ?? {};
    if (before === undefined) return item;
    const paths = pathsOf(item).map((path) => now + path.slice(before.length));
    const place = found.findIndex(
      ({ source }) => source.kind === item.source.kind && pathsOf({ source }).some((path) => paths.includes(path)),
    );
    if (place < 0) return item;
    // Files that were runs of their own may now be one.
    if (succeeded.has(`${item.drop} ${place}`)) return [];
    succeeded.add(`${item.drop} ${place}`);
    const { source } = found[place];
    const heir = { ...item, drop, source, read: readsAlike(item.source, source) ? item.read : {} };
    heirs.set(found[place], heir);
    return heir;
  });
  const fresh = found.filter((thing) => !heirs.has(thing));
  const added = itemsFor(fresh, drop, kept);
  return { items: [...kept, ...added], holders: found.map((thing) => heirs.get(thing) ?? added[fresh.indexOf(thing)]) };
}

export interface DescribedItem {
  item: Item;
  info: DataInfo;
}

export function independent(described: readonly DescribedItem[]): DescribedItem[] {
  const isChosen = usualChoice(described.map(({ info }) => info));
  return described.filter((_, k) => isChosen[k]);
}

/** The user's model stays, unless the new data call for another kind. */
function modelFor(current: string, chosen: readonly DataInfo[], joining: boolean): string {
  const base = MODELS.find(({ id }) => id === current)?.base;
  // One more set joins the analysis, unless it has polarisation, which only ΛCDM predicts.
  const fitsIn = ({ model, types }: DataInfo) =>
    joining && chosen.length === 1 && (model !== 'lcdm' || types.join() === 'TT');
  const wanted = new Set(chosen.flatMap((info) => (info.model && !fitsIn(info) ? info.model : [])));
  if (wanted.size === 0) return base || chosen.every(({ record }) => record.from) ? current : 'lcdm';
  const model = wanted.size === 1 ? [...wanted][0] : 'lcdm';
  return model === base ? current : model;
}

/** Puts new data sets and fits into the likelihood, beside those `inUse` that they can join. */
export function putInUse(
  { items, sample }: Workspace,
  added: readonly DescribedItem[],
  inUse: readonly DescribedItem[],
): Pick<Workspace, 'items' | 'sample'> {
  const chosen = independent(added);
  const model = modelFor(
    sample.model,
    chosen.map(({ info }) => info),
    inUse.length > 0,
  );
  const joins = model === sample.model || sample.model === 'none';
  const staying = inUse.filter((old) => joins && !chosen.some(({ info }) => overlap(info, old.info)));
  const used = [...staying, ...chosen].map(({ item }) => item.id);
  return {
    items: items.map((item) => ({ ...item, sampled: used.includes(item.id) })),
    // Priors are on the parameters of one kind of model.
    sample: joins ? { ...sample, model } : { ...sample, model, priors: {}, shared: [] },
  };
}
