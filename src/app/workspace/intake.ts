// Files become items.
import { hasWholeRecipe } from '../../api/choices';
import type { ExampleId } from '../../api/content';
import { baseName } from '../../api/files';
import type { Reappearance } from '../../api/locating';
import { unusedName } from '../../api/naming';
import { distinct, faultNotice, type Notice, notice, warningsAmong } from '../../api/notices';
import type { RunOptions } from '../../api/session';
import { type Drop, type Item, isRun, newItem, pathsOf, type Workspace } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { isCancelled } from '../../workers/jobs';
import { ask, dataWorker, dropFiles, warmUp } from './engine';
import { type DescribedItem, type Found, independent, putInUse, takeOver } from './placing';
import { describeRequest } from './queries';
import { sampleSoon, useSampler } from './sampling';
import { change, newId, say, tryAgain, withItems, workspaceNow } from './store';
import { soleTask } from './tasks';

function openWorkspace(opened: Workspace, contents: Map<string, DroppedFile[]>): void {
  for (const [drop, files] of contents) dropFiles.set(drop, files);
  if (workspaceNow().items.length)
    say('info', 'The saved workspace was opened over this one, with its own settings. Undo takes that back.');
  change(({ items, drops, name: present }) => {
    // A run that was continued here since it was saved keeps its later rows.
    const restored = opened.items.map((item) => {
      const later = items.find(({ id }) => id === item.id && id in useSampler.getState().runs);
      return later ? { ...item, drop: later.drop, source: later.source } : item;
    });
    // What else was loaded stays, out of the way.
    for (const item of items.filter(({ id }) => !opened.items.some((other) => other.id === id))) {
      const name = unusedName(
        item.name,
        restored.map((other) => other.name),
      );
      restored.push({ ...item, name, visible: false, sampled: false });
    }
    return {
      ...opened,
      name: present ?? opened.name,
      ...withItems({ drops: { ...drops, ...opened.drops } }, restored),
    };
  });
  tryAgain();
  if (opened.screen === 'sample') sampleSoon();
}

/** Those of the items that can be read as data. Why the others cannot goes into `faults`. */
async function describeAll(
  items: readonly Item[],
  options: RunOptions,
  faults: Notice[] = [],
): Promise<DescribedItem[]> {
  const described: DescribedItem[] = [];
  for (const item of items) {
    try {
      described.push({ item, info: await ask(describeRequest(item), options) });
    } catch (error) {
      if (isCancelled(error)) throw error;
      faults.push(faultNotice(error));
    }
  }
  return described;
}

/** The sources that can be used. Chains are not read yet. */
async function usableAmong(sources: readonly Item['source'][], drop: string, options: RunOptions) {
  const faults: Notice[] = [];
  const probes = sources
    .filter(({ kind }) => kind !== 'chain')
    .map((source) => newItem({ id: '', name: '', colour: 0, drop, source }));
  const described = await describeAll(probes, options, faults);
  const infos = new Map(described.map(({ item, info }) => [pathsOf(item)[0], info]));
  const found = sources.flatMap((source): Found[] => {
    if (source.kind === 'chain') return [{ source, name: source.name }];
    const info = infos.get(source.path);
    return info ? [{ source, info, name: source.kind === 'data' ? info.record.name : source.name }] : [];
  });
  // Where a paper's own sets are taken, what else the folder holds does not matter.
  const level = hasWholeRecipe([...infos.values()]) ? 'info' : 'warning';
  return { found, faults: faults.map((fault): Notice => ({ ...fault, level })) };
}

/** Shows what has come: data go into the likelihood or to their reconstruction, and runs into the figure. */
function welcomed(
  workspace: Workspace,
  holders: readonly Item[],
  added: readonly DescribedItem[],
  { inUse, shownFits }: Record<'inUse' | 'shownFits', DescribedItem[]>,
): Partial<Workspace> {
  const data = holders.filter((item) => !isRun(item));
  const multiFrequency = data.find((item) => item.multiFrequency);
  if (multiFrequency) return { screen: 'lite', selected: multiFrequency.id };
  if (data.length || (added.length && workspace.screen === 'sample')) {
    // A fit that is ticked when the first data come is used with them.
    const likelihood = putInUse(workspace, added, inUse.length || !data.length ? inUse : independent(shownFits));
    return { ...likelihood, screen: 'sample', selected: (data[0] ?? added[0].item).id };
  }
  const [{ id }] = holders;
  const items = workspace.items.map((item) => (item.id === id ? { ...item, visible: true } : item));
  return { items, screen: 'explore', selected: id };
}

const editionOf = (files: readonly DroppedFile[] = []) =>
  files
    .map(({ blob }) => `${blob.size} ${blob instanceof File ? blob.lastModified : ''}`)
    .sort()
    .join();

export const COMPANION = /(\.(paramnames|ranges|ya?ml|ini|stats)|^log\.param)$/i;

/** A chain that is dropped again keeps the companions that it had. */
function companionsLacked(files: readonly DroppedFile[], again: readonly Reappearance[]): DroppedFile[] {
  const paths = new Set(files.map(({ path }) => path));
  return again.flatMap(({ drop, before, now }) =>
    (dropFiles.get(drop) ?? [])
      .filter(({ path }) => path.startsWith(before) && COMPANION.test(baseName(path)))
      .map(({ path, blob }) => ({ path: now + path.slice(before.length), blob }))
      .filter(({ path }) => !paths.has(path)),
  );
}

/** The drop that these files already are. Only a run is worth a second copy, to compare under other settings. */
function twinOf(files: readonly DroppedFile[], origin: Drop, again: readonly Reappearance[]): string | undefined {
  const { drops, items } = workspaceNow();
  const originOf = ({ example, madeFrom, edition }: Drop) => [example, madeFrom, edition].join();
  if (origin.example ?? origin.madeFrom)
    return Object.keys(drops).find((drop) => originOf(drops[drop]) === originOf(origin));
  return again.find(
    ({ drop, before, now }) =>
      before === now &&
      editionOf(dropFiles.get(drop)) === editionOf(files) &&
      !items.some((item) => item.drop === drop && isRun(item)),
  )?.drop;
}

export interface Arrival {
  origin?: Drop;
  /** In place of the names that the files give. */
  name?: string;
  /** A drop that this one takes the place of. */
  replacing?: string;
  /** Its items are brought up to date, and nothing else changes. */
  quietly?: boolean;
  /** Changes to the workspace that come with the new items. */
  settle?: (workspace: Workspace, added: Item[]) => Partial<Workspace>;
}

/** Recognises files and adds what they hold, as one step that can be undone. Returns the new drop and its faults. */
export async function addFiles(
  files: DroppedFile[],
  options: RunOptions,
  arrival: Arrival = {},
): Promise<{ drop: string; faults: Notice[] }> {
  const { origin = {}, name, replacing, quietly, settle } = arrival;
  warmUp();
  const {
    sources,
    notices,
    fingerprints,
    again = [],
    opened,
  } = await dataWorker().recognise(options, files, workspaceNow());
  const lacked = companionsLacked(files, again);
  if (lacked.length)
    return addFiles([...files, ...new Map(lacked.map((file) => [file.path, file])).values()], options, arrival);
  const twin = twinOf(files, origin, again);
  const drop = twin ?? newId();
  if (opened) {
    openWorkspace(opened.workspace, opened.contents);
    return { drop, faults: [] };
  }
  // Files that have grown take their old place.
  const earlier = twin ?? replacing;
  const replaced: Reappearance[] = earlier
    ? [{ drop: earlier, before: '', now: '' }]
    : again.filter((old) => editionOf(dropFiles.get(old.drop)) !== editionOf(files));
  dropFiles.set(drop, files);
  const usable = await usableAmong(sources, drop, options);
  const faults = [...warningsAmong(notices), ...usable.faults];
  if (sources.length === 0 && faults.length === 0) {
    const what = files.length === 1 ? files[0].path : `These ${files.length} files`;
    faults.push(
      notice('unreadable', { message: `${what}: no chain, band powers, fit or workspace that normalite reads.` }),
    );
  }
  if (!quietly)
    for (const { level, text } of distinct([...faults, ...(sources.length ? notices : [])])) say(level, text);
  const found = usable.found.map((thing) => ({ ...thing, name: name ?? thing.name }));
  if (found.length === 0) {
    if (!twin) dropFiles.delete(drop);
    return { drop, faults };
  }
  const others = found.some(({ info }) => info) ? workspaceNow().items : [];
  const beside = {
    inUse: await describeAll(
      others.filter(({ sampled }) => sampled),
      options,
    ),
    shownFits: await describeAll(
      others.filter(({ source, visible }) => source.kind === 'fit' && visible),
      options,
    ),
  };
  change((before) => {
    const { items, holders } = takeOver(before.items, replaced, found, drop);
    const entry = origin.example ? origin : { ...origin, files: fingerprints };
    const drops = { ...before.drops, [drop]: entry };
    if (quietly)
      return withItems(
        { drops },
        items.filter((item) => before.items.some(({ id }) => id === item.id)),
      );
    const added = found.flatMap(({ info }, k) => (info ? { item: holders[k], info } : []));
    const placed = { ...before, ...withItems({ drops }, items) };
    const shown = { ...placed, ...welcomed(placed, holders, added, beside) };
    return { ...shown, ...settle?.(shown, holders) };
  });
  if (twin) tryAgain();
  if (!quietly && workspaceNow().screen === 'sample') sampleSoon();
  return { drop, faults };
}

const EXAMPLE_STARTS: Partial<Record<ExampleId, Arrival['settle']>> = {
  chain: () => ({ screen: 'fit' }),
  // The slower sampler, so that the contours can be watched as they form.
  experiments: ({ sample }) => ({ sample: { ...sample, sampler: 'metropolis' } }),
};

export function openExample(example: ExampleId): Promise<void> {
  return soleTask(example === 'table1' ? 'Opening the published fit' : `Simulating the ${example}`, async (options) => {
    warmUp();
    const { files } = await ask({ kind: 'example', id: example }, options);
    await addFiles(files, options, { origin: { example }, settle: EXAMPLE_STARTS[example] });
  });
}
