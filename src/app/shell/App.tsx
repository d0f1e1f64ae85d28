import { Component, lazy, type ReactNode, Suspense, useLayoutEffect } from 'react';
import { messageOf } from '../../api/notices';
import { Working } from '../components/status';
import { Start } from '../screens/start/Start';
import { dismiss, useStore } from '../workspace/store';
import { useTasks } from '../workspace/tasks';
import { useTheme } from '../workspace/theme';
import { DropTarget } from './DropTarget';
import { Header } from './Header';
import { Rail } from './Rail';

const SCREENS = {
  start: Start,
  explore: lazy(() => import('../screens/explore/Explore')),
  fit: lazy(() => import('../screens/fit/Fit')),
  sample: lazy(() => import('../screens/sample/Sample')),
  lite: lazy(() => import('../screens/lite/Lite')),
  learn: lazy(() => import('../screens/learn/Learn')),
};

/** A fault in one screen leaves the header, the rail and the workspace working. Any change tries the screen again. */
class Boundary extends Component<{ over: unknown; children: ReactNode }, { over?: unknown; fault?: string }> {
  override state: { over?: unknown; fault?: string } = {};

  static getDerivedStateFromError = (error: unknown) => ({ fault: messageOf(error) });
  static getDerivedStateFromProps = ({ over }: { over: unknown }, state: { over?: unknown }) =>
    over === state.over ? null : { over, fault: undefined };

  override render() {
    const { fault } = this.state;
    return fault ? (
      <main className="stage wide empty" role="alert">
        This screen failed: {fault}. Undo the last change, or reload; the workspace is kept.
      </main>
    ) : (
      this.props.children
    );
  }
}

function Messages() {
  const messages = useStore((store) => store.messages);
  const tasks = useTasks((store) => store.tasks);
  return (
    <section className="messages" aria-label="Messages">
      {[...tasks.values()].map((task, k) => (
        <Working key={k} {...task} />
      ))}
      {messages.map(({ id, level, text, action }) => (
        <div key={id} className={`message ${level}`} role={level === 'warning' ? 'alert' : 'status'}>
          <span>{text}</span>
          {action && (
            <button type="button" onClick={action.run}>
              {action.label}
            </button>
          )}
          <button type="button" className="quiet" data-repeats aria-label="Dismiss" onClick={() => dismiss(id)}>
            ×
          </button>
        </div>
      ))}
    </section>
  );
}

export function App() {
  const workspace = useStore((store) => store.workspace);
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const Current = SCREENS[workspace.screen];
  return (
    <>
      <Header />
      <div className="body">
        {workspace.items.length > 0 && workspace.screen !== 'learn' && <Rail />}
        <Boundary over={workspace}>
          <Suspense>
            <Current />
          </Suspense>
        </Boundary>
      </div>
      <Messages />
      <DropTarget />
    </>
  );
}
