import { useEffect, useState } from 'react';
import { TextField } from '../../components/fields';
import {
  discard,
  newSlot,
  type Shelved,
  shelved,
  slotOfTab,
  slotsInUse,
  switchTo,
  titleOf,
} from '../../workspace/shelf';
import { change, useWorkspace } from '../../workspace/store';
import { task } from '../../workspace/tasks';
import { useAsync } from '../../workspace/use-job';

function Other({
  entry: { slot, title, used },
  inUse,
  onGone,
}: {
  entry: Shelved;
  inUse: boolean;
  onGone: () => void;
}) {
  const remove = () => {
    if (confirm(`Delete “${title}”, with its chains and fits? This cannot be undone.`))
      void task('Deleting', () => discard(slot).then(onGone));
  };
  const when = used ? new Date(used).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '';
  return (
    <li>
      <div>
        <strong>{title}</strong>
        <small>{inUse ? 'Open in another tab' : when}</small>
      </div>
      <div className="buttons">
        <button type="button" disabled={inUse} aria-label={`Open ${title}`} onClick={() => switchTo(slot)}>
          Open
        </button>
        <button type="button" disabled={inUse} aria-label={`Delete ${title}`} onClick={remove}>
          Delete
        </button>
      </div>
    </li>
  );
}

/** This tab's workspace, and the others that the browser keeps. */
export function Workspaces() {
  const workspace = useWorkspace();
  const [looks, setLooks] = useState(0);
  const lookAgain = () => setLooks((count) => count + 1);
  useEffect(() => {
    // Other tabs may have opened or closed meanwhile.
    const timer = setInterval(lookAgain, 1000);
    return () => clearInterval(timer);
  }, []);
  const inUse = useAsync(looks, slotsInUse).value ?? [];
  const others = shelved().filter(({ slot, title }) => title && slot !== slotOfTab());
  if (workspace.items.length + others.length === 0) return null;
  return (
    <section className="catalogue" aria-label="Workspaces">
      <h2>Workspaces in this browser</h2>
      <ul>
        {workspace.items.length > 0 && (
          <li>
            <TextField
              label="This one"
              value={workspace.name ?? ''}
              placeholder={titleOf({ items: workspace.items })}
              onChange={(text) => change(() => ({ name: text.trim() || undefined }))}
            />
            <button type="button" onClick={() => switchTo(newSlot())}>
              New workspace
            </button>
          </li>
        )}
        {others.map((entry) => (
          <Other key={entry.slot} entry={entry} inUse={inUse.includes(entry.slot)} onGone={lookAgain} />
        ))}
      </ul>
    </section>
  );
}
