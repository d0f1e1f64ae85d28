// The address names the screen and its tab, so that Back, a reload and a bookmark keep them.
import { SCREENS, type Workspace } from '../../api/workspace';
import { VIEW_PREFIX } from './sharing';
import { showTab, useStore, workspaceNow } from './store';

const hashOf = ({ screen, tabs }: Workspace) =>
  `#${screen}${tabs[screen] ? `/${encodeURIComponent(tabs[screen])}` : ''}`;

function followHash(): void {
  const [wanted, tab] = location.hash.slice(1).split('/');
  const screen = SCREENS.find((known) => known === wanted);
  if (screen) showTab(screen, /^\w+$/.exec(tab ?? '')?.[0]);
  history.replaceState(null, '', hashOf(workspaceNow()));
}

export function keepAddress(): void {
  followHash();
  // A link opens a workspace of its own, which is chosen when the page starts.
  window.addEventListener('hashchange', () =>
    location.hash.startsWith(VIEW_PREFIX) ? location.reload() : followHash(),
  );
  useStore.subscribe(({ workspace }, before) => {
    const hash = hashOf(workspace);
    if (hash !== hashOf(before.workspace) && hash !== location.hash) history.pushState(null, '', hash);
  });
}
