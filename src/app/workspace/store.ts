import { create } from 'zustand';
import type { Notice } from '../../api/notices';
import { emptyWorkspace, type Item, type Screen, type Workspace } from '../../api/workspace';

const MAX_UNDO = 100;

interface Message extends Pick<Notice, 'level' | 'text'> {
  id: number;
  action?: { label: string; run: () => void };
}

interface Store {
  workspace: Workspace;
  past: Workspace[];
  future: Workspace[];
  /** Rises when the user asks to try again, so that jobs which failed or were cancelled run once more. */
  attempt: number;
  messages: Message[];
}

export const useStore = create<Store>(() => ({
  workspace: emptyWorkspace(),
  past: [],
  future: [],
  attempt: 0,
  messages: [],
}));

export const useWorkspace = () => useStore((store) => store.workspace);
export const workspaceNow = () => useStore.getState().workspace;

/** An edit that can be undone. One that changes nothing is no step. */
export function change(edit: (workspace: Workspace) => Partial<Workspace>): void {
  useStore.setState(({ workspace, past }) => {
    const changed = { ...workspace, ...edit(workspace) };
    if (JSON.stringify(changed) === JSON.stringify(workspace)) return {};
    return { workspace: changed, past: [...past.slice(1 - MAX_UNDO), workspace], future: [] };
  });
}

/** For rows that arrive in their own time. They enter every state, so undoing a setting never loses them. */
export function amend(edit: (workspace: Workspace) => Partial<Workspace>): void {
  const amended = (workspace: Workspace) => ({ ...workspace, ...edit(workspace) });
  useStore.setState(({ workspace, past, future }) => ({
    workspace: amended(workspace),
    past: past.map(amended),
    future: future.map(amended),
  }));
}

/** Moving about is saved, but is no step of its own to undo. */
export const move = (to: Partial<Pick<Workspace, 'screen' | 'selected' | 'tabs'>>) =>
  useStore.setState(({ workspace }) => ({ workspace: { ...workspace, ...to } }));

export const go = (screen: Screen, selected = workspaceNow().selected) => move({ screen, selected });

export const showTab = (screen: Screen, tab: string | undefined) =>
  move({ screen, tabs: { ...workspaceNow().tabs, [screen]: tab } });

/** The screen's chosen tab, if it is one of these. */
export function useTab<Tab extends string>(screen: Screen, tabs: Partial<Record<Tab, unknown>>): Tab | undefined {
  const chosen = useStore(({ workspace }) => workspace.tabs[screen]);
  return (Object.keys(tabs) as Tab[]).find((tab) => tab === chosen);
}

export function undo(): void {
  const { workspace, past, future } = useStore.getState();
  if (past.length)
    useStore.setState({ workspace: past[past.length - 1], past: past.slice(0, -1), future: [workspace, ...future] });
}

export function redo(): void {
  const { workspace, past, future } = useStore.getState();
  if (future.length) useStore.setState({ workspace: future[0], past: [...past, workspace], future: future.slice(1) });
}

export function changeItem(id: string, edit: Partial<Item> | ((item: Item) => Partial<Item>)): void {
  change(({ items }) => ({
    items: items.map((item) =>
      item.id === id ? { ...item, ...(typeof edit === 'function' ? edit(item) : edit) } : item,
    ),
  }));
}

export const changeSettings = ({ id }: Item, edit: Item['settings']) =>
  changeItem(id, ({ settings }) => ({ settings: { ...settings, ...edit } }));

export const changeFigure = (edit: Partial<Workspace['figure']>) =>
  change(({ figure }) => ({ figure: { ...figure, ...edit } }));
export const changeSample = (edit: Partial<Workspace['sample']>) =>
  change(({ sample }) => ({ sample: { ...sample, ...edit } }));

/** These items, and only the drops that they read. */
export function withItems({ drops }: Pick<Workspace, 'drops'>, items: Item[]): Pick<Workspace, 'items' | 'drops'> {
  return {
    items,
    drops: Object.fromEntries(Object.entries(drops).filter(([id]) => items.some(({ drop }) => drop === id))),
  };
}

/** The last item that was made from this. */
export const itemMadeFrom = ({ items, drops }: Workspace, madeFrom: string) =>
  items.findLast(({ drop }) => drops[drop]?.madeFrom === madeFrom);

export function removeItem(id: string): void {
  change((workspace) => {
    const items = workspace.items.filter((item) => item.id !== id);
    return { ...withItems(workspace, items), screen: items.length ? workspace.screen : 'start' };
  });
}

export function moveItem(id: string, by: number): void {
  change(({ items }) => {
    const from = items.findIndex((item) => item.id === id);
    return { items: items.toSpliced(from, 1).toSpliced(Math.max(0, from + by), 0, items[from]) };
  });
}

export const tryAgain = () => useStore.setState(({ attempt }) => ({ attempt: attempt + 1 }));

let messageCount = 0;
const INFO_MS = 6000;

export const dismiss = (id: number) =>
  useStore.setState(({ messages }) => ({ messages: messages.filter((message) => message.id !== id) }));

/** Warnings and offers stay until they are dismissed. */
export function say(level: Notice['level'], text: string, action?: Message['action']): void {
  const id = ++messageCount;
  useStore.setState(({ messages }) => ({
    messages: [...messages.filter((message) => message.text !== text).slice(-4), { level, text, action, id }],
  }));
  if (level === 'info' && !action) setTimeout(() => dismiss(id), INFO_MS);
}

export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** The selected item if it suits a screen, or else the last that does. */
export function currentItem({ items, selected }: Workspace, suits: (item: Item) => boolean): Item | undefined {
  const suitable = items.filter(suits);
  return suitable.find(({ id }) => id === selected) ?? suitable.findLast(({ visible }) => visible) ?? suitable.at(-1);
}
