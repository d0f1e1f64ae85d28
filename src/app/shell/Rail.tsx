import { colourIn, isSimulated, THEMES } from '../../api/figures';
import { count } from '../../api/notices';
import type { Item } from '../../api/workspace';
import { awaitsAnswer, isRun } from '../../api/workspace';
import { useDataInfo, useRunInfo } from '../workspace/queries';
import { changeItem, go, removeItem, useWorkspace } from '../workspace/store';
import { useTheme } from '../workspace/theme';
import { FileButtons } from './FileButtons';

function Entry({ item }: { item: Item }) {
  const { selected, screen } = useWorkspace();
  const theme = THEMES[useTheme()];
  const run = useRunInfo(item.visible || selected === item.id ? item : undefined);
  const data = useDataInfo(item);
  const error = run.error ?? data.error;
  let state = run.pending || data.pending ? 'Loading…' : 'Hidden';
  if (awaitsAnswer(item)) state = 'Needs a choice';
  else if (error) state = 'Not loaded';
  else if (run.value)
    state =
      item.source.kind === 'fit'
        ? 'Normal fit'
        : `${count(run.value.rows, 'row')}, ${count(run.value.chains, 'chain')}`;
  else if (data.value) state = `${count(data.value.points, data.value.noun)}`;
  const simulated = isSimulated((run.value ?? data.value)?.notices ?? []);
  const home = isRun(item)
    ? screen === 'fit'
      ? 'fit'
      : 'explore'
    : item.multiFrequency && screen !== 'sample'
      ? 'lite'
      : 'sample';
  const on = isRun(item) ? item.visible : item.sampled;
  return (
    <li className={item.id === selected ? 'selected' : undefined}>
      <input
        type="checkbox"
        aria-label={`${isRun(item) ? 'Show' : 'Sample'} ${item.name}`}
        style={{ accentColor: isRun(item) ? colourIn(theme, item.colour) : theme.muted }}
        checked={on}
        onChange={() => changeItem(item.id, isRun(item) ? { visible: !on } : { sampled: !on })}
      />
      <button
        type="button"
        className="rail-name"
        title={error ?? item.name}
        aria-current={item.id === selected}
        onClick={() => go(home, item.id)}
      >
        <span>{item.name}</span>
        <small className={error ? 'fault' : undefined}>
          {state}
          {simulated && ', simulated'}
        </small>
      </button>
      <button type="button" className="quiet" aria-label={`Remove ${item.name}`} onClick={() => removeItem(item.id)}>
        ×
      </button>
    </li>
  );
}

export function Rail() {
  const { items } = useWorkspace();
  const groups = [
    ['Chains and fits', items.filter(isRun)],
    ['Data', items.filter((item) => !isRun(item))],
  ] as const;
  return (
    <aside className="rail" aria-label="Loaded">
      {groups.map(
        ([title, members]) =>
          members.length > 0 && (
            <section key={title}>
              <h2>{title}</h2>
              <ul>
                {members.map((item) => (
                  <Entry key={item.id} item={item} />
                ))}
              </ul>
            </section>
          ),
      )}
      <FileButtons labels={['Add files', 'Add folder']} />
    </aside>
  );
}
