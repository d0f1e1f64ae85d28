import { useState } from 'react';
import { texOf } from '../../api/parameters';
import { Check } from './fields';
import { Tex } from './Tex';

export interface Choice {
  key: string;
  name: string;
  label: string;
}

const MOST_LISTED = 200;

/** The chosen parameters in order, which dragging or the arrow keys change, over a searchable list of them all. */
export function ParameterPicker({
  choices,
  chosen,
  onChange,
}: {
  choices: readonly Choice[];
  chosen: readonly string[];
  onChange: (keys: string[]) => void;
}) {
  const [query, setQuery] = useState('');
  const [dragged, setDragged] = useState<string>();
  const move = (key: string, to: number) =>
    onChange(chosen.filter((other) => other !== key).toSpliced(Math.max(0, to), 0, key));
  const words = query.toLowerCase().split(/\s+/);
  const exact = (choice: Choice) => Number(choice.name.toLowerCase() === query.toLowerCase());
  const found = choices
    .filter(({ name, label }) => words.every((word) => `${name} ${label}`.toLowerCase().includes(word)))
    .sort((a, b) => exact(b) - exact(a));
  const set = (key: string, wanted: boolean) =>
    onChange([...chosen.filter((other) => other !== key), ...(wanted ? [key] : [])]);
  return (
    <div className="picker">
      <ol className="chips" aria-label="Chosen parameters">
        {chosen.flatMap((key, place) => {
          const choice = choices.find((choice) => choice.key === key);
          if (!choice) return [];
          return (
            <li key={key}>
              <button
                type="button"
                draggable
                aria-label={`Move ${choice.name} with the arrow keys`}
                onDragStart={() => setDragged(key)}
                onDragEnd={() => setDragged(undefined)}
                onDragOver={(event) => dragged && event.preventDefault()}
                onDrop={() => dragged && move(dragged, place)}
                onKeyDown={({ key: pressed }) =>
                  pressed.startsWith('Arrow') && move(key, place + (/Left|Up/.test(pressed) ? -1 : 1))
                }
              >
                <Tex tex={texOf(choice)} text={choice.name} />
              </button>
              <button type="button" aria-label={`Remove ${choice.name}`} onClick={() => set(key, false)}>
                ×
              </button>
            </li>
          );
        })}
      </ol>
      <input
        type="search"
        aria-label="Search the parameters"
        placeholder={`Search ${choices.length} parameters`}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={({ key }) => {
          if (key !== 'Enter' || !found.length || !query) return;
          set(found[0].key, true);
          setQuery('');
        }}
      />
      <div className="picker-list">
        {found.slice(0, MOST_LISTED).map((choice) => (
          <Check
            key={choice.key}
            checked={chosen.includes(choice.key)}
            onChange={(wanted) => set(choice.key, wanted)}
            label={
              <>
                <span className="picker-name">{choice.name.replace(/^cosmological_parameters--/i, '')}</span>
                <span aria-hidden="true">{choice.label && <Tex tex={texOf(choice)} text="" />}</span>
              </>
            }
          />
        ))}
        {found.length > MOST_LISTED && <p className="hint">Search to see the other {found.length - MOST_LISTED}.</p>}
      </div>
    </div>
  );
}
