import { useState } from 'react';
import { texOf } from '../../api/parameters';
import { Check } from './fields';
import { Tex } from './Tex';

export interface Choice {
  key: string;
  name: string;
  label: string;
  /** What other runs call it. */
  aliases?: string[];
}

const MOST_LISTED = 200;

/** Whole names first, then those that begin so, then the rest. Typography and a section's name do not count. */
function matching(choices: readonly Choice[], query: string): Choice[] {
  const bare = (text: string) => text.toLowerCase().replace(/^.*--|\\(mathrm|rm|text)|[\\{}_\s]/g, '');
  const [whole, words] = [bare(query), query.toLowerCase().split(/\s+/)];
  const ranked = choices.flatMap((choice) => {
    const texts = [choice.name, choice.key, choice.label, ...(choice.aliases ?? [])];
    const rank = [
      texts.includes(query.trim()),
      texts.some((text) => bare(text) === whole),
      texts.some((text) => bare(text).startsWith(whole)),
      words.every((word) => texts.join(' ').toLowerCase().includes(word)),
    ].indexOf(true);
    return rank < 0 ? [] : { choice, rank };
  });
  return query.trim() ? ranked.sort((a, b) => a.rank - b.rank).map(({ choice }) => choice) : [...choices];
}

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
  const found = matching(choices, query);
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
              <button type="button" data-repeats aria-label={`Remove ${choice.name}`} onClick={() => set(key, false)}>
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
