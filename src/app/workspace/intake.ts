import type { DataInfo } from '../../core/analyses/data-session';
import { isRun, usualChoice, warningsIn } from '../../core/analyses/views';
import { info, messageOf, warning } from '../../core/errors';
import { baseName, folderOf } from '../../core/formats/files';
import type { Source } from '../../core/formats/recognise';
import { type ExampleId, type Item, newItem, pathsOf, type Workspace } from '../../core/formats/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { isCancelled, type JobOptions } from '../../workers/jobs';
import { dataWorker, dropFiles, warmUp } from './engine';
import { describeDataItem } from './queries';
import { change, newId, say, tryAgain, withItems, workspaceNow } from './store';
import { task } from './tasks';

const MOST_SHOWN = 4;
const COMPANION = /(\.(paramnames|ranges|ya?ml|ini|stats)|^log\.param)$/i;

/** The last files that the user gave, and what was wrong with them, in case the next are the companions that they lacked. */
let last: { drop: string; files: DroppedFile[]; faults: string[] } | undefined;

function itemsFor(sources: readonly Source[], drop: string, existing: readonly Item[]): Item[] {
  const taken = existing.filter(isRun).map(({ colour }) => colour);
  const items = sources.flatMap((source) => {
    if (source.kind === 'workspace') return [];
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
  return items.map((item) => ({ ...item, visible: shown.includes(item), filled: below + shown.indexOf(item) < 3 }));
}

/** Where new data sets lead: a multi-frequency one to its reconstruction, and the rest into the likelihood. */
function placeData(workspace: Workspace, items: Item[], infos: DataInfo[]): Partial<Workspace> {
  const multiFrequency = items.find((_, k) => infos[k].multiFrequency);
  if (multiFrequency) return { items: [...workspace.items, ...items], screen: 'lite', selected: multiFrequency.id };
  const chosen = usualChoice(infos);
  const old = infos.every(({ kind, types }) => kind === 'experiment' && types.includes('TT'));
  const { model } = workspace.sample;
  const joins = infos.every(({ kind }) => kind === 'bao') || old === (model === 'chu2003');
  // Data sets of one name are the same data again.
  const earlier = workspace.items.map((item) =>
    joins && !items.some(({ name }) => name === item.name) ? item : { ...item, sampled: false },
  );
  return {
    items: [...earlier, ...items.map((item, k) => ({ ...item, sampled: chosen[k] }))],
    sample:
      joins && model.startsWith(old ? 'chu' : 'lcdm')
        ? workspace.sample
        : { ...workspace.sample, model: old ? 'chu2003' : 'lcdm', sampler: old ? 'metropolis' : 'normal', priors: {} },
    screen: 'sample',
    selected: items[0].id,
  };
}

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
async function supplyMissing(files: DroppedFile[], options: JobOptions): Promise<boolean> {
  const workspace = workspaceNow();
  let supplied = false;
  for (const [drop, { example }] of Object.entries(workspace.drops)) {
    const found = example || dropFiles.has(drop) ? [] : await dataWorker().locate(options, workspace, drop, files);
    if (found.length) dropFiles.set(drop, found);
    supplied ||= found.length > 0;
  }
  if (supplied) tryAgain();
  return supplied;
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
  options: JobOptions,
  { origin = {}, replacing, settle }: Arrival = {},
) {
  warmUp();
  const { sources, notices, opened } = await dataWorker().recognise(options, files);
  const drop = newId();
  const faults = warningsIn(notices);
  if (opened) {
    openWorkspace(opened.workspace, opened.contents);
    return { drop, faults };
  }
  dropFiles.set(drop, files);
  const items = itemsFor(
    sources,
    drop,
    workspaceNow().items.filter((item) => item.drop !== replacing),
  );
  const [data, infos]: [Item[], DataInfo[]] = [[], []];
  for (const item of items.filter((own) => !isRun(own))) {
    try {
      const described = await describeDataItem(item, options);
      infos.push(described);
      data.push({ ...item, name: described.title, multiFrequency: described.multiFrequency });
    } catch (error) {
      if (isCancelled(error)) throw error;
      faults.push(messageOf(error));
    }
  }
  if (sources.length === 0 && faults.length === 0) {
    faults.push(
      `${files.length === 1 ? files[0].path : `These ${files.length} files`}: no chain, band powers, fit or workspace that normalite reads.`,
    );
  }
  for (const text of faults) say(warning(text));
  for (const { level, text } of sources.length ? notices : []) if (level === 'info') say(info(text));
  const runs = items.filter(isRun);
  if (runs.length + data.length === 0) dropFiles.delete(drop);
  else {
    change((before) => {
      const workspace = { ...before, items: [...before.items.filter((item) => item.drop !== replacing), ...runs] };
      const placed = { ...workspace, ...(data.length ? placeData(workspace, data, infos) : {}) };
      const shown = runs.length ? { screen: 'explore' as const, selected: runs[0].id } : {};
      const result = settle
        ? { ...placed, screen: before.screen, ...settle(placed, [...runs, ...data]) }
        : { ...placed, ...shown };
      return { ...result, ...withItems({ drops: { ...before.drops, [drop]: origin } }, result.items) };
    });
  }
  return { drop, faults };
}

/** Set when new data should be sampled without a further click. The Sample screen takes it. */
export const arrivals = { unsampled: false };

export function takeFiles(given: DroppedFile[]): Promise<void> {
  return task('Reading the files', async (options) => {
    if (given.length === 0 || (await supplyMissing(given, options))) return;
    const earlier = last;
    const lacked = ({ path }: DroppedFile) =>
      COMPANION.test(baseName(path)) ||
      earlier?.faults.some((fault) => fault.includes(`${baseName(path)}, which is missing`));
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
    if (completes) say(info('These files were added to the last ones.'));
    arrivals.unsampled = true;
    last = { ...(await addFiles(files, options, { replacing: completes ? earlier.drop : undefined })), files };
  });
}

export function openExample(example: ExampleId): Promise<void> {
  return task(example === 'table1' ? 'Opening the published fit' : 'Simulating', async (options) => {
    warmUp();
    const replacing = Object.entries(workspaceNow().drops).find(([, drop]) => drop.example === example)?.[0];
    const files = await dataWorker().example(options, example);
    arrivals.unsampled = true;
    const toFit: Arrival['settle'] = (_, [item]) => ({ screen: 'fit', selected: item.id });
    await addFiles(files, options, { origin: { example }, replacing, settle: example === 'chain' ? toFit : undefined });
  });
}
