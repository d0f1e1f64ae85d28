import { colourIn, isSimulated, THEMES } from '../../api/figures';
import { count } from '../../api/notices';
import type { Item, Screen } from '../../api/workspace';
import { awaitsAnswer, isRun } from '../../api/workspace';
import { useDataInfo, useRunInfo } from '../workspace/queries';
import { change, changeItem, go, removeItem, useWorkspace } from '../workspace/store';
import { useTheme } from '../workspace/theme';
import { FileButtons } from './FileButtons';

function homeOf(item: Item, screen: Screen): Screen {
  if (isRun(item)) return screen === 'fit' ? 'fit' : 'explore';
  return item.multiFrequency && screen !== 'sample' ? 'lite' : 'sample';
}

/** In Explore the selection stays with a run that is drawn. */
function setShown({ id }: Item, visible: boolean): void {
  change((workspace) => {
    const items = workspace.items.map((item) => (item.id === id ? { ...item, visible } : item));
    const shown = items.filter((item) => isRun(item) && item.visible);
    const stays = workspace.screen !== 'explore' || shown.some((item) => item.id === workspace.selected);
    return { items, selected: stays ? workspace.selected : (shown.at(-1)?.id ?? workspace.selected) };
  });
}

function Entry({ item }: { item: Item }) {
  const { selected, screen } = useWorkspace();
  const theme = THEMES[useTheme()];
  const run = useRunInfo(item.visible || item.sampled || selected === item.id ? item : undefined);
  const data = useDataInfo(item);
  const error = run.error ?? data.error;
  let state = run.pending || data.pending ? 'Loading…' : 'Hidden';
  if (awaitsAnswer(item)) state = 'Needs a choice';
  else if (error) state = 'Not loaded';
  else if (run.old || data.old) state = 'Updating…';
  else if (run.value?.fault) state = 'A setting is at fault';
  else if (run.value)
    state =
      item.source.kind === 'fit'
        ? 'Normal fit'
        : `${count(run.value.rows, 'row')}, ${count(run.value.chains, 'chain')}`;
  else if (data.value) state = `${count(data.value.points, data.value.noun)}`;
  const simulated = isSimulated((run.value ?? data.value)?.notices ?? []);
  // A tick says what the screen uses, and Sample uses a fit as data.
  const isData = !isRun(item) || (item.source.kind === 'fit' && screen === 'sample');
  const on = isData ? item.sampled : item.visible;
  return (
    <li className={item.id === selected ? 'selected' : undefined}>
      <input
        type="checkbox"
        aria-label={`${isData ? 'Sample' : 'Show'} ${item.name}`}
        style={{ accentColor: isRun(item) ? colourIn(theme, item.colour) : theme.muted }}
        checked={on}
        onChange={() => (isData ? changeItem(item.id, { sampled: !on }) : setShown(item, !on))}
      />
      <button
        type="button"
        className="rail-name"
        title={error ?? item.name}
        aria-current={item.id === selected}
        onClick={() => go(homeOf(item, screen), item.id)}
      >
        <span>{item.name}</span>
        <small className={(error ?? run.value?.fault) ? 'fault' : undefined}>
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
