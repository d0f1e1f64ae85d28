import { useState } from 'react';
import type { PriorSettings } from '../../api/parameters';
import { FormulaField } from './FormulaField';
import { NumberField } from './fields';

type Gaussians = NonNullable<PriorSettings['gaussians']>;

interface Props {
  names: readonly string[];
  /** The Gaussian that a name has now, if any. */
  current: (name: string) => { mean: number; sd: number } | undefined;
  gaussians: Gaussians | undefined;
  onChange: (gaussians: Gaussians) => void;
}

/** Sets, replaces or removes a Gaussian prior, and lists the user's changes so that each can be taken back. */
export function PriorEditor({ names, current, gaussians = {}, onChange }: Props) {
  const [draft, setDraft] = useState<{ name: string; mean?: number; sd?: number }>({ name: '' });
  const { name, mean, sd } = draft;
  const set = (gaussian: Gaussians[string]) => {
    onChange({ ...gaussians, [name]: gaussian });
    setDraft({ name: '' });
  };
  return (
    <>
      {Object.entries(gaussians).map(([constrained, gaussian]) => (
        <div className="entry" key={constrained}>
          <code>
            {gaussian
              ? `${constrained} = ${gaussian.mean}${gaussian.sd ? ` ± ${gaussian.sd}` : ', fixed'}`
              : `${constrained}: no prior`}
          </code>
          <button
            type="button"
            aria-label={`Undo the change to ${constrained}`}
            onClick={() =>
              onChange(Object.fromEntries(Object.entries(gaussians).filter(([other]) => other !== constrained)))
            }
          >
            ×
          </button>
        </div>
      ))}
      <FormulaField
        label="Gaussian prior on"
        placeholder="a parameter or a formula"
        value={name}
        names={names}
        onChange={(text) => setDraft({ ...draft, name: text.trim(), ...current(text.trim()) })}
      />
      <NumberField label="Mean" value={mean} onChange={(value) => setDraft({ ...draft, mean: value })} />
      <NumberField
        label="Width"
        placeholder="0 fixes it"
        least={0}
        value={sd}
        onChange={(value) => setDraft({ ...draft, sd: value })}
      />
      <div className="buttons">
        <button type="button" onClick={() => name && mean !== undefined && sd !== undefined && set({ mean, sd })}>
          Set prior
        </button>
        <button type="button" disabled={!current(name)} onClick={() => set(null)}>
          Remove it
        </button>
      </div>
    </>
  );
}
