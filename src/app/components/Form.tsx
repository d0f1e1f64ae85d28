import { type ReactNode, useState } from 'react';

/** Its fields take effect together, on Enter or by its button. `onSubmit` says what is lacking, if anything is. */
export function Form({
  action,
  onSubmit,
  children,
  extra,
}: {
  action: string;
  onSubmit: () => string | undefined;
  children: ReactNode;
  extra?: ReactNode;
}) {
  const [lacking, setLacking] = useState<string>();
  return (
    <form
      className="form"
      onInput={() => setLacking(undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        setLacking(onSubmit());
      }}
    >
      {children}
      <div className="buttons">
        <button type="submit">{action}</button>
        {extra}
      </div>
      {lacking && <output className="fault">{lacking}</output>}
    </form>
  );
}

/** One of a list of the user's additions. */
export function Entry({ text, removal, onRemove }: { text: string; removal: string; onRemove: () => void }) {
  return (
    <div className="entry">
      <code>{text}</code>
      <button type="button" aria-label={removal} onClick={onRemove}>
        ×
      </button>
    </div>
  );
}
