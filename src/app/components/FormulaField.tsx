import { type KeyboardEvent, useEffect, useEffectEvent, useId, useState } from 'react';
import { messageOf } from '../../api/notices';
import { FormulaError, FUNCTIONS, parse, quoteName } from '../../api/parameters';
import { useDraft } from './fields';

interface Props {
  label: string;
  placeholder?: string;
  names: readonly string[];
  /** Other names are allowed too: they are new parameters. */
  open?: boolean;
}

const PAUSE_MS = 350;
const MOST_OFFERED = 7;

export function faultIn(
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

interface InputProps extends Props {
  text: string;
  /** As in a `TextInput`. */
  resting?: string;
  onText: (text: string | undefined) => void;
  /** On Enter or on leaving. */
  onDone?: () => void;
}

/** Holds a formula, with completion of names and its first error shown where it is. */
export function FormulaInput({ label, placeholder, names, open, text, resting = '', onText, onDone }: InputProps) {
  const id = useId();
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState<number>();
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

  function accept(offer: string): void {
    const end = caret ?? text.length;
    onText(text.slice(0, end - word.length) + offer + text.slice(end));
    setCaret(undefined);
  }
  // Enter takes an offer only if the user has moved to it. Tab also takes the first, if the text is no formula as it is.
  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const taken = offers[chosen ?? (key === 'Tab' && fault ? 0 : -1)];
    if (offers.length && (key === 'ArrowDown' || key === 'ArrowUp')) {
      event.preventDefault();
      setChosen((key === 'ArrowDown' ? (chosen ?? -1) + 1 : (chosen ?? 0) - 1 + offers.length) % offers.length);
    } else if (taken && (key === 'Enter' || key === 'Tab')) {
      event.preventDefault();
      accept(taken);
    } else if (key === 'Enter' || key === 'Escape') {
      setCaret(undefined);
      if (key === 'Enter') onDone?.();
      else if (offers.length === 0) onText(undefined);
    }
  }

  return (
    <div className="formula">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        role="combobox"
        aria-expanded={offers.length > 0}
        aria-controls={`${id}-offers`}
        aria-activedescendant={offers.length && chosen !== undefined ? `${id}-${chosen}` : undefined}
        aria-autocomplete="list"
        aria-invalid={Boolean(fault)}
        data-resting={text === resting ? '' : undefined}
        autoComplete="off"
        spellCheck={false}
        value={text}
        placeholder={placeholder}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          onText(target.value);
          setCaret(target.selectionStart ?? undefined);
          setChosen(undefined);
        }}
        onBlur={() => {
          setCaret(undefined);
          onDone?.();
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

interface FieldProps extends Props {
  value: string;
  /** Take effect during typing, after a pause. */
  live?: boolean;
  onChange: (formula: string) => void;
}

/** A formula that is in force. It changes on Enter or on leaving, and only to one that is valid. */
export function FormulaField({ value, live, onChange, ...rest }: FieldProps) {
  const [text, setText] = useDraft(value);
  const commit = () => {
    if (text === value || faultIn(text, rest.open ? undefined : rest.names)) return;
    setText();
    onChange(text.trim() && text);
  };
  const commitLater = useEffectEvent(commit);
  useEffect(() => {
    const timer = live && text.trim() ? setTimeout(() => commitLater(), PAUSE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, live]);
  return <FormulaInput {...rest} text={text} resting={value} onText={setText} onDone={commit} />;
}
