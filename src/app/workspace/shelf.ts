// The workspaces that this browser keeps. Each has a slot, whose lock is held by the one tab that has it open.
import { openDB } from 'idb';
import { once } from '../../api/parameters';
import type { Workspace } from '../../api/workspace';

const STORE = 'workspaces';
const SLOT_KEY = 'normalite-slot';
/** 0.1.0 named a slot by the page's path and a number, and later ones keep that form. */
const SLOT = /^\/.*#\d+$/;
/** How long the page before a reload may take to let go of its lock. */
const HANDOVER_MS = 2000;

const database = once(() => openDB('normalite', 1, { upgrade: (created) => void created.createObjectStore(STORE) }));
const within = (slot: string) => IDBKeyRange.bound(`${slot}/`, `${slot}/\uffff`);

/** A slot's large contents, by key. */
export const contentsOf = (slot: string) => ({
  keys: async () =>
    (await (await database()).getAllKeys(STORE, within(slot))).map((key) => (key as string).slice(slot.length + 1)),
  get: async <T>(key: string) => (await (await database()).get(STORE, `${slot}/${key}`)) as T,
  put: async (key: string, value: unknown) => (await database()).put(STORE, value, `${slot}/${key}`),
  delete: async (key: string) => (await database()).delete(STORE, `${slot}/${key}`),
});

/** The settings are small, and are written at once: a database write that is under way is lost in a crash. */
export function writeSettings(slot: string, workspace: Workspace): void {
  localStorage.setItem(slot, JSON.stringify(workspace));
  localStorage.setItem(`${slot}/used`, `${Date.now()}`);
}

export const titleOf = ({ name, items = [] }: Partial<Pick<Workspace, 'name' | 'items'>>) =>
  name ??
  items
    .slice(0, 2)
    .map((item) => item.name)
    .join(', ') + (items.length > 2 ? ', …' : '');

export interface Shelved {
  slot: string;
  /** Empty if it holds nothing. */
  title: string;
  used: number;
}

/** The latest first. One that cannot be read is listed too, and says why when it is opened. */
export function shelved(): Shelved[] {
  const titleIn = (slot: string) => {
    try {
      return titleOf(JSON.parse(localStorage.getItem(slot) ?? '') as Workspace);
    } catch {
      return 'Unreadable workspace';
    }
  };
  return Object.keys(localStorage)
    .filter((key) => SLOT.test(key))
    .sort()
    .map((slot) => ({ slot, title: titleIn(slot), used: Number(localStorage.getItem(`${slot}/used`)) }))
    .sort((a, b) => b.used - a.used);
}

/** Holds a slot for as long as the page lives, unless another tab has it. */
function claim(slot: string, options: LockOptions = { ifAvailable: true }): Promise<boolean> {
  return new Promise((resolve) => {
    navigator.locks
      .request(slot, options, (lock) => {
        resolve(Boolean(lock));
        return lock && new Promise(() => {});
      })
      .catch(() => resolve(false));
  });
}

export const newSlot = () => `/#${crypto.getRandomValues(new Uint32Array(2)).join('')}`;
export const slotOfTab = () => sessionStorage.getItem(SLOT_KEY) ?? undefined;

/** Takes the wanted slot or, if there is none or another tab has it, a new one. */
export async function claimSlot(wanted: string | undefined): Promise<string> {
  const options = wanted === slotOfTab() ? { signal: AbortSignal.timeout(HANDOVER_MS) } : undefined;
  const slot = wanted && (await claim(wanted, options)) ? wanted : newSlot();
  if (slot !== wanted) await claim(slot);
  sessionStorage.setItem(SLOT_KEY, slot);
  return slot;
}

export async function slotsInUse(): Promise<string[]> {
  return (await navigator.locks.query()).held?.map(({ name = '' }) => name) ?? [];
}

/** Starts the page again in another workspace, on that one's own screen. */
export function switchTo(slot: string): void {
  sessionStorage.setItem(SLOT_KEY, slot);
  history.replaceState(null, '', location.pathname + location.search);
  location.reload();
}

/** Deletes a workspace, unless a tab has it open. */
export function discard(slot: string): Promise<void> {
  return navigator.locks.request(slot, { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    await (await database()).delete(STORE, within(slot));
    for (const key of [slot, `${slot}/used`]) localStorage.removeItem(key);
  });
}
