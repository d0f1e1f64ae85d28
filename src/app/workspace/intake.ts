import type { ExampleId } from '../../api/content';
import { baseName, folderOf } from '../../api/files';
import type { Notice } from '../../api/notices';
import { distinct, faultNotice, notice, warningsAmong } from '../../api/notices';
import type { Made } from '../../api/results';
import { sourceOf } from '../../api/results';
import type { RunOptions } from '../../api/session';
import { type Item, isRun, type Workspace } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { isCancelled } from '../../workers/jobs';
import { ask, dataWorker, dropFiles, dropsMade, warmUp } from './engine';
import type { DescribedItem } from './placing';
import { itemsFor, placeData } from './placing';
import { describeRequest } from './queries';
import { change, newId, say, tryAgain, withItems, workspaceNow } from './store';
import { task } from './tasks';

const COMPANION = /(\.(paramnames|ranges|ya?ml|ini|stats)|^log\.param)$/i;

/** The last files that the user gave, and what was wrong with them, in case the next are the companions that they lacked. */
let last: { drop: string; files: DroppedFile[]; faults: Notice[] } | undefined;

export function openWorkspace(opened: Workspace, contents: Map<string, DroppedFile[]>): void {
  for (const [drop, files] of contents) dropFiles.set(drop, files);
  // What was already loaded stays, out of the way.
  change(({ items, drops }) => {
    const kept = items
      .filter(({ id }) => !opened.items.some((item) => item.id === id))
      .map((item) => ({ ...item, visible: false, sampled: false }));
    return { ...opened, ...withItems({ drops: { ...drops, ...opened.drops } }, [...opened.items, ...kept]) };
  });
  tryAgain();
}

/** Gives these files to any drop that was saved without its own. */
async function supplyMissing(files: DroppedFile[], options: RunOptions): Promise<boolean> {
  const workspace = workspaceNow();
  const missing = Object.keys(workspace.drops).filter(
    (drop) => !workspace.drops[drop].example && !dropFiles.has(drop) && !dropsMade.has(drop),
  );
  const found = missing.length
    ? await dataWorker().locate(options, workspace, missing, files)
    : new Map<string, DroppedFile[]>();
  for (const [drop, located] of found) dropFiles.set(drop, located);
  if (found.size) tryAgain();
  return found.size > 0;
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

/** A chain or a fit that was made here becomes an item. If `revising` is still there, it keeps its name and its settings. */
export function addMade(made: Made, name: string, revising?: string): string {
  const [drop, source] = [newId(), sourceOf(made)];
  dropsMade.set(drop, made);
  const { items } = workspaceNow();
  const earlier = items.find(({ id }) => id === revising);
  const item = earlier ? { ...earlier, drop, source } : { ...itemsFor([source], drop, items)[0], name };
  const all = earlier ? items.with(items.indexOf(earlier), item) : [...items, item];
  change(({ drops }) => withItems({ drops: { ...drops, [drop]: { result: true } } }, all));
  return item.id;
}

export interface Arrival {
  origin?: Workspace['drops'][string];
  /** A drop that this one takes the place of. */
  replacing?: string;
  /** Changes to the workspace that come with the new items, in place of the usual move to their screen. */
  settle?: (workspace: Workspace, added: Item[]) => Partial<Workspace>;
}

/** Recognises files and adds what they hold, as one step that can be undone. Returns the new drop and its faults. */
export async function addFiles(
  files: DroppedFile[],
  options: RunOptions,
  { origin = {}, replacing, settle }: Arrival = {},
) {
  warmUp();
  const { sources, notices, fingerprints, opened } = await dataWorker().recognise(options, files);
  const drop = newId();
  const faults = warningsAmong(notices);
  if (opened) {
    openWorkspace(opened.workspace, opened.contents);
    return { drop, faults };
  }
  dropFiles.set(drop, files);
  const remaining = ({ items }: Workspace) => items.filter((item) => item.drop !== replacing);
  const items = itemsFor(sources, drop, remaining(workspaceNow()));
  const runs = items.filter(isRun);
  const described = await describeAll(
    items.filter((item) => !isRun(item)),
    options,
    faults,
  );
  const data = described.map(({ item, info }) => ({
    item: { ...item, name: info.record.name, multiFrequency: info.multiFrequency },
    info,
  }));
  const inUse = data.length
    ? await describeAll(
        remaining(workspaceNow()).filter(({ sampled }) => sampled),
        options,
      )
    : [];

  if (sources.length === 0 && faults.length === 0) {
    const what = files.length === 1 ? files[0].path : `These ${files.length} files`;
    faults.push(
      notice('unreadable', { message: `${what}: no chain, band powers, fit or workspace that normalite reads.` }),
    );
  }
  for (const { level, text } of distinct([...faults, ...(sources.length ? notices : [])])) say(level, text);
  if (runs.length + data.length === 0) {
    dropFiles.delete(drop);
    return { drop, faults };
  }
  change((before) => {
    const withRuns = { ...before, items: [...remaining(before), ...runs] };
    const placed = data.length ? { ...withRuns, ...placeData(withRuns, data, inUse) } : withRuns;
    const usual = runs.length ? { screen: 'explore' as const, selected: runs[0].id } : {};
    const result = { ...placed, ...(settle?.(placed, [...runs, ...data.map(({ item }) => item)]) ?? usual) };
    const entry = origin.example ? origin : { ...origin, files: fingerprints };
    return { ...result, ...withItems({ drops: { ...before.drops, [drop]: entry } }, result.items) };
  });
  return { drop, faults };
}

/** Set when new data should be sampled without a further click. The Sample screen takes it. */
export const arrivals = { unsampled: false };

export function takeFiles(given: DroppedFile[]): Promise<void> {
  return task('Reading the files', async (options) => {
    if (given.length === 0 || (await supplyMissing(given, options))) return;
    const earlier = last;
    const lacked = ({ path }: DroppedFile) =>
      COMPANION.test(baseName(path)) || earlier?.faults.some((fault) => fault.values?.missing === baseName(path));
    const isIndex = ({ path }: DroppedFile) => /index\.ya?ml$|\.dataset$|\.newdat$/i.test(path);
    const completes =
      earlier && !given.some(isIndex) && (earlier.faults.length ? given.some(lacked) : given.every(lacked));
    const home = completes
      ? folderOf(earlier.files.reduce((a, b) => (b.path.split('/').length < a.path.split('/').length ? b : a)).path)
      : '';
    const files = completes
      ? [
          ...earlier.files,
          ...given.map((file) => ({ ...file, path: file.path.startsWith(home) ? file.path : home + file.path })),
        ]
      : given;
    if (completes) say('info', 'These files were added to the last ones.');
    arrivals.unsampled = true;
    last = { ...(await addFiles(files, options, { replacing: completes ? earlier.drop : undefined })), files };
  });
}

const EXAMPLE_STARTS: Partial<Record<ExampleId, Arrival['settle']>> = {
  chain: (_, [item]) => ({ screen: 'fit', selected: item.id }),
  // The slower sampler, so that the contours can be watched as they form.
  experiments: ({ sample }) => ({ sample: { ...sample, sampler: 'metropolis' } }),
};

export function openExample(example: ExampleId): Promise<void> {
  return task(example === 'table1' ? 'Opening the published fit' : 'Simulating', async (options) => {
    warmUp();
    const replacing = Object.entries(workspaceNow().drops).find(([, drop]) => drop.example === example)?.[0];
    const files = (await ask({ kind: 'example', id: example }, options)).files;
    arrivals.unsampled = true;
    await addFiles(files, options, { origin: { example }, replacing, settle: EXAMPLE_STARTS[example] });
  });
}
