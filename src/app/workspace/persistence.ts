// Keeps this tab's workspace in its slot, and brings it back.
import { InputError, messageOf } from '../../api/notices';
import { once } from '../../api/parameters';
import { parseWorkspace, type Workspace } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { dataWorker, dropFiles, filesOf, isMissing } from './engine';
import { keepChain, type RunState, runStorage, useSampler } from './sampling';
import { contentsOf, writeSettings } from './shelf';
import { say, useStore, workspaceNow } from './store';
import { task } from './tasks';

/** A slot holds each drop's files under its id, and each run's state under this and its item's id. */
const RUN = 'run/';

export function complain(error: unknown): void {
  if (error instanceof InputError) return say('warning', `${error.message} Until then, a reload would lose it.`);
  const cause =
    error instanceof Error && error.name === 'QuotaExceededError'
      ? 'The browser’s storage is full'
      : `The browser’s storage failed (${messageOf(error)})`;
  say('warning', `${cause}, so a reload would lose some of this workspace. Save it to a file.`);
}

let writing = 0;
const askFirst = (event: Event) => event.preventDefault();

/** Until files are stored, the browser asks before the page is left. */
async function guarded(write: () => Promise<unknown>): Promise<void> {
  const count = (by: number) => {
    writing += by;
    document.documentElement.toggleAttribute('data-saving', writing > 0);
    window[writing ? 'addEventListener' : 'removeEventListener']('beforeunload', askFirst);
  };
  count(1);
  await write().catch(complain);
  count(-1);
}

/** Otherwise a browser that is short of space may clear its storage unasked. */
const askToPersist = once(() => void navigator.storage.persist());

function keepSaving(slot: string, stored: Set<string>): void {
  const contents = contentsOf(slot);
  async function storeFiles(drop: string): Promise<void> {
    const copies = await dataWorker().copied({}, await filesOf(drop));
    if (!stored.has(drop)) return;
    dropFiles.set(drop, copies);
    await contents.put(drop, copies);
    // The stored ones take no memory.
    if (stored.has(drop)) dropFiles.set(drop, (await contents.get<DroppedFile[] | undefined>(drop)) ?? copies);
  }
  runStorage.put = (run) => {
    stored.add(RUN + run.id);
    return contents.put(RUN + run.id, run).catch(complain);
  };

  function save(workspace: Workspace, before: Workspace): void {
    try {
      writeSettings(slot, workspace);
    } catch (error) {
      complain(error);
    }
    if (workspace.items.length) askToPersist();
    for (const [drop, { example }] of Object.entries(workspace.drops)) {
      if (example || stored.has(drop) || isMissing(drop)) continue;
      stored.add(drop);
      void guarded(() => storeFiles(drop));
    }
    const { runs } = useSampler.getState();
    const ids = new Set(workspace.items.map(({ id }) => id));
    for (const id of ids) if (runs[id] && !stored.has(RUN + id)) void guarded(() => runStorage.put(runs[id]));
    const isGone = (key: string) =>
      key.startsWith(RUN)
        ? !ids.has(key.slice(RUN.length)) && before.items.some(({ id }) => RUN + id === key)
        : !workspace.drops[key];
    for (const key of [...stored].filter(isGone)) {
      stored.delete(key);
      contents.delete(key).catch(complain);
    }
  }
  useStore.subscribe(({ workspace, attempt }, before) => {
    if (workspace !== before.workspace || attempt !== before.attempt) save(workspace, before.workspace);
  });
}

/** Brings back the slot's workspace, and keeps it from now on. If it cannot be read, it is not overwritten either. */
export async function restore(slot: string): Promise<void> {
  const [contents, json] = [contentsOf(slot), localStorage.getItem(slot)];
  if (json !== null) useStore.setState({ workspace: parseWorkspace('The stored workspace', json) });
  const stored = new Set(await contents.keys());
  const runs: RunState[] = [];
  for (const key of stored) {
    if (key.startsWith(RUN)) runs.push(await contents.get(key));
    else dropFiles.set(key, await contents.get(key));
  }
  useSampler.setState({ runs: Object.fromEntries(runs.map((run) => [run.id, run])) });
  keepSaving(slot, stored);
  // These were under way when the page was left.
  for (const run of runs.filter(({ drop }) => !stored.has(drop))) {
    const revising = workspaceNow().items.some(({ id }) => id === run.id);
    void task(`Recovering ${run.name}`, () =>
      keepChain(run, revising).catch(async (error: unknown) => {
        // Without its data it can never become a chain.
        if (error instanceof InputError && !revising) await contents.delete(RUN + run.id);
        throw error;
      }),
    );
  }
}
