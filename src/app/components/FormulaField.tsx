import { type KeyboardEvent, useEffect, useEffectEvent, useId, useState } from 'react';
import { messageOf } from '../../api/notices';
import { FormulaError, FUNCTIONS, parse, quoteName } from '../../api/parameters';
import { useDraft } from './fields';

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  names: readonly string[];
  /** Other names are allowed too: they are new parameters. */
  open?: boolean;
  /** Take effect during typing, after a pause. */
  live?: boolean;
  onChange: (formula: string) => void;
}

const PAUSE_MS = 350;
const MOST_OFFERED = 7;

function faultIn(
  text: string,
  names: readonly string[] | undefined,
): { message: string; position: number } | undefined {
  try {
    if (text.trim()) parse(text, names);
    return undefined;
  } catch (error) {
    return { message: messageOf(error), position: error instanceof FormulaError ? error.position : 0 };
  }
}

/** A formula, with completion of names and its first error shown where it is. */
export function FormulaField({ label, value, placeholder, names, open, live, onChange }: Props) {
  const id = useId();
  const [text, setText] = useDraft(value);
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState(0);
  const fault = faultIn(text, open ? undefined : names);
  const word =
    caret === undefined
      ? ''
      : (/(?:`[^`]*|(?<![\w.])[\p{L}_][\p{L}\p{N}_]*)$/u.exec(
          text.slice(0, caret).replace(/`[^`]*`/g, (quoted) => ' '.repeat(quoted.length)),
        )?.[0] ?? '');
  const typed = word.replace('`', '').toLowerCase();
  const candidates = [...names.map(quoteName), ...[...FUNCTIONS.keys()].map((name) => `${name}(`)];
  const rank = (candidate: string) => candidate.toLowerCase().indexOf(typed);
  const offers =
    word && !candidates.includes(word)
      ? candidates
          .filter((candidate) => rank(candidate) >= 0)
          .sort((a, b) => rank(a) - rank(b))
          .slice(0, MOST_OFFERED)
      : [];

  const commit = () => {
    if (!fault && text !== value) onChange(text.trim() && text);
  };
  const commitLater = useEffectEvent(commit);
  useEffect(() => {
    const timer = live && text.trim() ? setTimeout(() => commitLater(), PAUSE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, live]);

  function accept(offer: string): void {
    const end = caret ?? text.length;
    setText(text.slice(0, end - word.length) + offer + text.slice(end));
    setCaret(undefined);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    if (offers.length && ['Enter', 'Tab', 'ArrowDown', 'ArrowUp'].includes(key)) {
      event.preventDefault();
      if (key.startsWith('Arrow')) setChosen((chosen + offers.length + (key === 'ArrowDown' ? 1 : -1)) % offers.length);
      else accept(offers[chosen] ?? offers[0]);
    } else if (key === 'Enter') commit();
    else if (key === 'Escape') setCaret(undefined);
  }

  return (
    <div className="formula">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        role="combobox"
        aria-expanded={offers.length > 0}
        aria-controls={`${id}-offers`}
        aria-activedescendant={offers.length ? `${id}-${chosen}` : undefined}
        aria-autocomplete="list"
        aria-invalid={Boolean(fault)}
        autoComplete="off"
        spellCheck={false}
        value={text}
        placeholder={placeholder}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setText(target.value);
          setCaret(target.selectionStart ?? undefined);
          setChosen(0);
        }}
        onBlur={() => {
          setCaret(undefined);
          commit();
        }}
      />
      {/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/interactive-supports-focus -- Focus stays in the input, as ARIA's combobox has it. */}
      <div id={`${id}-offers`} role="listbox" aria-label="Completions" className="offers" hidden={offers.length === 0}>
        {offers.map((offer, k) => (
          <div
            key={offer}
            id={`${id}-${k}`}
            role="option"
            aria-selected={k === chosen}
            onMouseDown={(event) => (event.preventDefault(), accept(offer))}
          >
            {offer}
          </div>
        ))}
      </div>
      {fault && offers.length === 0 && (
        <p className="fault" role="alert">
          <code>
            {text.slice(Math.max(0, fault.position - 16), fault.position)}
            <mark>{/^(\w+|.)/.exec(text.slice(fault.position))?.[0] ?? ' '}</mark>
          </code>{' '}
          {fault.message}.
        </p>
      )}
    </div>
  );
}
