import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from 'react';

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
  const listed = Array.isArray(options) ? options : Object.entries<string>(options as Record<string, string>);
  // A browser would show the first option in place of a value that is not among them.
  const offered = listed.some(([key]) => key === value) ? listed : [...listed, [value, `${value} (not available)`]];
  return (
    <Row label={label} id={id}>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value as T)}>
        {offered.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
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

/** What is being typed. It is forgotten as soon as the value under it changes. */
export function useDraft(value: string) {
  const [draft, setDraft] = useState<{ over: string; text: string }>();
  if (draft && draft.over !== value) setDraft(undefined);
  return [
    draft?.over === value ? draft.text : value,
    (text?: string) => setDraft(text === undefined ? undefined : { over: value, text }),
  ] as const;
}

interface InputProps extends Pick<ComponentProps<'input'>, 'placeholder' | 'onBlur' | 'onKeyDown'> {
  label: string;
  text: string;
  /** What it holds when nothing is being typed. Ctrl+Z then undoes the workspace's last step, and not a keystroke. */
  resting?: string;
  fault?: string;
  onText: (text: string) => void;
}

/** Only holds text. In a form, nothing takes effect until the whole is submitted. */
export function TextInput({ label, text, resting = '', fault, onText, ...rest }: InputProps) {
  const id = useId();
  return (
    <Row label={label} id={id}>
      <input
        {...rest}
        id={id}
        value={text}
        data-resting={text === resting ? '' : undefined}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={Boolean(fault)}
        onChange={({ target }) => onText(target.value)}
      />
      {fault && (
        <p className="fault" role="alert">
          {fault}
        </p>
      )}
    </Row>
  );
}

interface TextProps extends Pick<InputProps, 'label' | 'placeholder'> {
  value: string;
  /** Says what is wrong with some text, if anything is. */
  check?: (text: string) => string | undefined;
  onChange: (text: string) => void;
}

/** Takes effect on Enter or on leaving, and only if it is valid. Escape brings back what is in force. */
export function TextField({ value, check, onChange, ...rest }: TextProps) {
  const [text, setText] = useDraft(value);
  const fault = text === value ? undefined : check?.(text);
  const commit = () => {
    if (fault || text === value) return;
    setText();
    onChange(text);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => (key === 'Enter' ? commit() : key === 'Escape' && setText());
  return (
    <TextInput
      {...rest}
      text={text}
      resting={value}
      fault={fault}
      onText={setText}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}

interface NumberProps extends Pick<TextProps, 'label' | 'placeholder'> {
  value: number | null | undefined;
  least?: number;
  most?: number;
  whole?: boolean;
  /** The other end of a range. */
  above?: number | null;
  below?: number | null;
  /** Nothing, if the field is left empty. */
  onChange: (value: number | undefined) => void;
}

export function numberFault(text: string, limits: Omit<NumberProps, 'label' | 'value' | 'onChange'> = {}) {
  const { least = -Infinity, most = Infinity, whole, above, below } = limits;
  const typed = Number(text);
  if (text.trim() === '') return undefined;
  if (!Number.isFinite(typed) || (whole && !Number.isInteger(typed)))
    return whole ? 'Give a whole number.' : 'Give a number, with a decimal point.';
  if (typed <= (above ?? -Infinity)) return `It must be above the other end, ${numberText(above)}.`;
  if (typed >= (below ?? Infinity)) return `It must be below the other end, ${numberText(below)}.`;
  return typed < least ? `The least is ${least}.` : typed > most ? `The most is ${most}.` : undefined;
}

const numberText = (value: number | null | undefined) =>
  Number.isFinite(value) ? `${+(value as number).toPrecision(12)}` : '';

export function NumberField({ label, placeholder, value, onChange, ...limits }: NumberProps) {
  return (
    <TextField
      label={label}
      placeholder={placeholder}
      value={numberText(value)}
      check={(text) => numberFault(text, limits)}
      onChange={(text) => onChange(text.trim() ? Number(text) : undefined)}
    />
  );
}

interface Range {
  lower?: number | null;
  upper?: number | null;
}

/** Two ends, of which neither can pass the other. */
export function RangeFields({
  labels = ['From', 'To'],
  placeholders,
  range: { lower, upper } = {},
  onChange,
}: {
  labels?: [string, string];
  placeholders: [string, string];
  range: Range | undefined;
  onChange: (edit: { lower?: number; upper?: number }) => void;
}) {
  return (
    <>
      <NumberField
        label={labels[0]}
        placeholder={placeholders[0]}
        value={lower}
        below={upper}
        onChange={(edge) => onChange({ lower: edge })}
      />
      <NumberField
        label={labels[1]}
        placeholder={placeholders[1]}
        value={upper}
        above={lower}
        onChange={(edge) => onChange({ upper: edge })}
      />
    </>
  );
}

export const without = <T,>(record: Record<string, T> | undefined, key: string) =>
  Object.fromEntries(Object.entries(record ?? {}).filter(([other]) => other !== key));

/** Adds a word to a list, or takes it out. */
export const toggled = (list: readonly string[] = [], word: string, present: boolean) => [
  ...list.filter((other) => other !== word),
  ...(present ? [word] : []),
];
