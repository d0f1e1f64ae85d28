import { type IDBPDatabase, openDB } from 'idb';
import { messageOf } from '../../api/notices';
import { parseWorkspace, type Workspace } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { dropFiles, dropsMade, filesOf } from './engine';
import { say, useStore } from './store';

const STORE = 'workspaces';
const SLOT_KEY = 'normalite-slot';

export const isServed = new URLSearchParams(location.search).has('served');

/** Each open tab keeps its own workspace. A new tab takes the first that no other has open. */
async function claimSlot(): Promise<string> {
  const claim = (slot: string) =>
    new Promise<boolean>((resolve) => {
      void navigator.locks.request(slot, { ifAvailable: true }, (lock) => {
        resolve(Boolean(lock));
        return lock && new Promise(() => {});
      });
    });
  const remembered = sessionStorage.getItem(SLOT_KEY);
  // The page before a reload may not have let go yet.
  const reloaded =
    (performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined)?.type === 'reload';
  if (remembered?.startsWith(`${location.pathname}#`) && reloaded) {
    void navigator.locks.request(remembered, () => new Promise(() => {}));
    return remembered;
  }
  for (let k = 0; ; k++) {
    const slot = `${location.pathname}#${k}`;
    if (!(await claim(slot))) continue;
    sessionStorage.setItem(SLOT_KEY, slot);
    return slot;
  }
}

const within = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

function complain(error: unknown): void {
  const cause =
    error instanceof Error && error.name === 'QuotaExceededError'
      ? 'The browser’s storage is full'
      : `The browser’s storage failed (${messageOf(error)})`;
  say('warning', `${cause}, so a reload would lose some of this workspace. Save it to a file.`);
}

function keepSaving(database: IDBPDatabase, slot: string, stored: Set<string>): void {
  const save = (workspace: Workspace) => {
    // The settings are small, and are written at once: a database write that is under way is lost in a crash.
    try {
      localStorage.setItem(slot, JSON.stringify(workspace));
    } catch (error) {
      complain(error);
    }
    for (const [drop, { example }] of Object.entries(workspace.drops)) {
      if (example || stored.has(drop) || !(dropFiles.has(drop) || dropsMade.has(drop))) continue;
      stored.add(drop);
      filesOf(drop)
        .then((files) => (stored.has(drop) ? database.put(STORE, files, `${slot}/${drop}`) : undefined))
        .catch(complain);
    }
    for (const drop of stored) {
      if (workspace.drops[drop]) continue;
      stored.delete(drop);
      database.delete(STORE, `${slot}/${drop}`).catch(complain);
    }
  };
  useStore.subscribe(({ workspace, attempt }, before) => {
    if (workspace !== before.workspace || attempt !== before.attempt) save(workspace);
  });
}

/** Every run of the server has a new address, so what earlier runs stored can never be opened again. */
async function forgetEarlierServers(database: IDBPDatabase): Promise<void> {
  const isEarlier = (key: string) => /^\/[\w-]{32}\/#/.test(key) && !key.startsWith(location.pathname);
  for (const key of (await database.getAllKeys(STORE)) as string[])
    if (isEarlier(key)) await database.delete(STORE, key);
  for (const key of Object.keys(localStorage).filter(isEarlier)) localStorage.removeItem(key);
}

/** Brings back this tab's workspace, and keeps it from now on. Returns whether there was one. */
export async function restore(): Promise<boolean> {
  try {
    const [slot, database] = await Promise.all([
      claimSlot(),
      openDB('normalite', 1, { upgrade: (created) => void created.createObjectStore(STORE) }),
    ]);
    if (isServed) await forgetEarlierServers(database);
    const json = localStorage.getItem(slot);
    const workspace = json === null ? undefined : parseWorkspace('The stored workspace', json);
    const stored = new Set<string>();
    for (const key of (await database.getAllKeys(STORE, within(`${slot}/`))) as string[]) {
      const drop = key.slice(slot.length + 1);
      stored.add(drop);
      dropFiles.set(drop, (await database.get(STORE, key)) as DroppedFile[]);
    }
    if (workspace) useStore.setState({ workspace });
    keepSaving(database, slot, stored);
    return Boolean(workspace?.items.length);
  } catch (error) {
    // Nothing is saved from here on, so what could not be read is not overwritten either.
    complain(error);
    return false;
  }
}
