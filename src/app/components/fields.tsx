import { type ReactNode, useId, useState } from 'react';

export function Section({ title, open = true, children }: { title: string; open?: boolean; children: ReactNode }) {
  return (
    <details className="section" open={open}>
      <summary>{title}</summary>
      <div className="section-body">{children}</div>
    </details>
  );
}

function Row({ label, id, children }: { label: string; id: string; children: ReactNode }) {
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children}
    </div>
  );
}

export function Select<T extends string>({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: T;
  options: Partial<Record<T, string>> | (readonly [T, string])[];
  onChange: (value: T) => void;
}) {
  const id = useId();
  return (
    <Row label={label} id={id}>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value as T)}>
        {(Array.isArray(options) ? options : Object.entries<string>(options as Record<string, string>)).map(
          ([offered, text]) => (
            <option key={offered} value={offered}>
              {text}
            </option>
          ),
        )}
      </select>
    </Row>
  );
}

export function Check({
  label,
  checked,
  onChange,
}: {
  label: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      <span>{label}</span>
    </label>
  );
}

/** What is being typed, until the value under it changes. */
export function useDraft(value: string) {
  const [draft, setDraft] = useState<{ over: string; text: string }>();
  return [
    draft?.over === value ? draft.text : value,
    (text?: string) => setDraft(text === undefined ? undefined : { over: value, text }),
  ] as const;
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  /** Says what is wrong with some text, if anything is. */
  check?: (text: string) => string | undefined;
  onChange: (text: string) => void;
}

/** Takes effect on Enter or on leaving, and only if it is valid. */
export function TextField({ label, value, placeholder, check, onChange }: TextProps) {
  const id = useId();
  const [text, setText] = useDraft(value);
  const fault = text === value ? undefined : check?.(text);
  const commit = () => {
    if (fault || text === value) return;
    setText();
    onChange(text);
  };
  return (
    <Row label={label} id={id}>
      <input
        id={id}
        value={text}
        placeholder={placeholder}
        spellCheck={false}
        aria-invalid={Boolean(fault)}
        onChange={({ target }) => setText(target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => key === 'Enter' && commit()}
      />
      {fault && (
        <p className="fault" role="alert">
          {fault}
        </p>
      )}
    </Row>
  );
}

interface NumberProps extends Pick<TextProps, 'label' | 'placeholder'> {
  value: number | null | undefined;
  least?: number;
  most?: number;
  whole?: boolean;
  /** Nothing, if the field is left empty. */
  onChange: (value: number | undefined) => void;
}

export function NumberField({ value, least = -Infinity, most = Infinity, whole, onChange, ...rest }: NumberProps) {
  const check = (text: string) => {
    const typed = Number(text);
    if (text.trim() === '') return undefined;
    if (!Number.isFinite(typed) || (whole && !Number.isInteger(typed)))
      return whole ? 'Give a whole number.' : 'Give a number, with a decimal point.';
    return typed < least ? `The least is ${least}.` : typed > most ? `The most is ${most}.` : undefined;
  };
  return (
    <TextField
      {...rest}
      value={Number.isFinite(value) ? `${+(value as number).toPrecision(12)}` : ''}
      check={check}
      onChange={(text) => onChange(text.trim() ? Number(text) : undefined)}
    />
  );
}

/** Adds a word to a list, or takes it out. */
export const toggled = (list: readonly string[] = [], word: string, present: boolean) => [
  ...list.filter((other) => other !== word),
  ...(present ? [word] : []),
];
