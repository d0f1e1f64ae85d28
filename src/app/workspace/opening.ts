// Which workspace a tab starts in.
import { InputError, messageOf } from '../../api/notices';
import type { Workspace } from '../../api/workspace';
import { complain, restore } from './persistence';
import { sampleSoon } from './sampling';
import { isServed, openServed, server } from './served';
import { VIEW_PREFIX, viewIn } from './sharing';
import { claimSlot, discard, newSlot, shelved, slotOfTab } from './shelf';
import { say, useStore } from './store';

function linkedView(): Workspace | undefined {
  try {
    return location.hash.startsWith(VIEW_PREFIX) ? viewIn(location.hash) : undefined;
  } catch (error) {
    say('warning', messageOf(error));
    return undefined;
  }
}

/** The tab's own, or that of the served paths, or else the one that was used last. */
async function resume(servedSlot: string | undefined): Promise<void> {
  const kept = shelved();
  const wanted = servedSlot ?? slotOfTab() ?? kept.find(({ title }) => title)?.slot;
  const slot = await claimSlot(wanted);
  const title = kept.find((entry) => entry.slot === wanted)?.title;
  if (title && slot !== wanted)
    say('info', `“${title}” is open in another tab, so this tab has a workspace of its own.`);
  for (const entry of kept) if (!entry.title) discard(entry.slot).catch(complain);
  await restore(slot);
}

const SERVER_KEY = 'normalite-server';

export async function openAtStart(): Promise<void> {
  const view = linkedView();
  const paths = isServed ? (await server().catch(() => undefined))?.workspace : undefined;
  // A reload, or a move to another workspace, does not load the served paths again.
  const isArriving = paths !== undefined && sessionStorage.getItem(SERVER_KEY) !== location.pathname;
  try {
    sessionStorage.setItem(SERVER_KEY, location.pathname);
    if (view) await restore(await claimSlot(newSlot()));
    else await resume(isArriving ? `/served/${paths}#0` : undefined);
  } catch (error) {
    if (error instanceof InputError) {
      say('warning', `${error.message} It is left as it is, and this tab has a new workspace.`);
      await restore(await claimSlot(newSlot())).catch(complain);
    } else complain(error);
  }
  if (view) {
    useStore.setState({ workspace: view });
    if (view.screen === 'sample') sampleSoon();
  } else if (paths) void openServed(isArriving);
}
