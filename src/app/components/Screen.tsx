import type { KeyboardEvent, ReactNode } from 'react';
import type { Screen as ScreenName } from '../../api/workspace';
import { go, showTab } from '../workspace/store';

interface Props<Tab extends string> {
  screen: ScreenName;
  title: string;
  tabs: Partial<Record<Tab, string>>;
  tab: Tab;
  /** Above the tab's contents: verdicts, faults and progress. */
  status?: ReactNode;
  settings: ReactNode;
  children: ReactNode;
}

/** The middle of the page and the settings at its right. */
export function Screen<Tab extends string>({ screen, title, tabs, tab, status, settings, children }: Props<Tab>) {
  const keys = Object.keys(tabs) as Tab[];
  function onKeyDown({ key, currentTarget }: KeyboardEvent): void {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const next = (keys.indexOf(tab) + keys.length + (key === 'ArrowLeft' ? -1 : 1)) % keys.length;
    showTab(screen, keys[next]);
    (currentTarget.parentElement?.children[next] as HTMLElement | undefined)?.focus();
  }
  return (
    <>
      <main className="stage">
        <h1 className="unseen">{title}</h1>
        <div className="tabs" role="tablist" aria-label={title}>
          {keys.map((key) => (
            <button
              type="button"
              role="tab"
              key={key}
              aria-selected={key === tab}
              tabIndex={key === tab ? 0 : -1}
              onClick={() => showTab(screen, key)}
              onKeyDown={onKeyDown}
            >
              {tabs[key]}
            </button>
          ))}
        </div>
        {status}
        <div className="panel" role="tabpanel" aria-label={tabs[tab]} tabIndex={0}>
          {children}
        </div>
      </main>
      <aside className="settings" aria-label="Settings">
        {settings}
      </aside>
    </>
  );
}

export function EmptyScreen({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="stage wide empty">
      <h1>{title}</h1>
      <p>{children}</p>
      <button type="button" className="primary" onClick={() => go('start')}>
        Choose files or an example
      </button>
    </main>
  );
}
