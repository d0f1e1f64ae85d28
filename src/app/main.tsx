import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import '@fontsource-variable/inter/wght.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/components.css';
import { keepAddress } from './workspace/address';
import { openAtStart } from './workspace/opening';
import { followReleases } from './workspace/releases';

// A double click acts once, though the screen may have changed under the second.
window.addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest('button:not([data-repeats])')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

await openAtStart();
keepAddress();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);

// The command line's server has a new token in its path every time, so nothing under it is worth keeping.
if (import.meta.env.PROD && !/^\/[\w-]{32}\/$/.test(location.pathname)) followReleases();
