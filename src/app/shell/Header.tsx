import { type MouseEvent, useEffect } from 'react';
import type { Screen } from '../../api/workspace';
import { copyLink, exampleItems, saveWorkspace } from '../workspace/sharing';
import { go, redo, undo, useStore } from '../workspace/store';
import { toggleTheme, useTheme } from '../workspace/theme';

const TITLES: Record<Screen, string> = {
  start: 'Start',
  explore: 'Explore',
  fit: 'Normal fit',
  sample: 'Sample',
  lite: 'Lite',
  learn: 'Learn',
};

function onShortcut(event: KeyboardEvent): void {
  const typing = (event.target as Element).matches('input:is(:not([type]), [type=search]):not([data-resting])');
  const key = event.key.toLowerCase();
  if (typing || !(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  (key === 'y' || event.shiftKey ? redo : undo)();
}

export function Header() {
  const { workspace, past, future } = useStore();
  const theme = useTheme();
  useEffect(() => {
    window.addEventListener('keydown', onShortcut);
    return () => window.removeEventListener('keydown', onShortcut);
  }, []);
  const choose = (action: () => Promise<void>) => (event: MouseEvent) => {
    event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
    void action();
  };
  return (
    <header className="header">
      <span className="brand">
        <img src="icon.svg" alt="" width="22" height="22" />
        normalite
      </span>
      <nav aria-label="Screens">
        {(Object.keys(TITLES) as Screen[]).map((screen) => (
          <button
            type="button"
            key={screen}
            aria-current={screen === workspace.screen ? 'page' : undefined}
            onClick={() => go(screen)}
          >
            {TITLES[screen]}
          </button>
        ))}
      </nav>
      <div className="header-actions">
        <button type="button" data-repeats disabled={past.length === 0} onClick={undo}>
          Undo
        </button>
        <button type="button" data-repeats disabled={future.length === 0} onClick={redo}>
          Redo
        </button>
        <button type="button" disabled={workspace.items.length === 0} popoverTarget="save-menu">
          Save
        </button>
        <div id="save-menu" className="menu" popover="auto">
          <button type="button" onClick={choose(() => saveWorkspace(true))}>
            Workspace, with its data
          </button>
          <button type="button" onClick={choose(() => saveWorkspace(false))}>
            Workspace, without dropped files
          </button>
          <button type="button" disabled={exampleItems(workspace).length === 0} onClick={choose(copyLink)}>
            Copy a link to this view of the examples
          </button>
        </div>
        <button type="button" onClick={toggleTheme}>
          {theme === 'dark' ? 'Light' : 'Dark'}
        </button>
      </div>
    </header>
  );
}
