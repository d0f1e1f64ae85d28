import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import '@fontsource-variable/inter/wght.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/components.css';
import { isServed, restore } from './workspace/persistence';
import { openLink, openServed, VIEW_PREFIX } from './workspace/sharing';
import { go, useStore } from './workspace/store';

function followHash(): void {
  const { hash } = location;
  if (hash.startsWith('#learn')) go('learn');
  if (!hash.startsWith(VIEW_PREFIX)) return;
  // Once opened, the view is part of the workspace, and a reload must not open it over later changes.
  history.replaceState(null, '', location.pathname + location.search);
  void openLink(hash);
}

const restored = await restore();
followHash();
window.addEventListener('hashchange', followHash);
useStore.subscribe(({ workspace }) => {
  if (workspace.screen !== 'learn' && location.hash.startsWith('#learn'))
    history.replaceState(null, '', location.pathname + location.search);
});
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
if (isServed && !restored) void openServed();

// Keeps the whole app for use offline. The command line's server has a new address every time, so it is left out.
if (import.meta.env.PROD && !isServed) void navigator.serviceWorker?.register('sw.js').catch(() => {});
