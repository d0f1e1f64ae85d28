import { useState } from 'react';
import type { PriorSettings } from '../../api/parameters';
import { Entry, Form } from './Form';
import { FormulaInput, faultIn } from './FormulaField';
import { numberFault, TextInput, without } from './fields';

type Gaussians = NonNullable<PriorSettings['gaussians']>;

interface Props {
  names: readonly string[];
  hasPrior: (name: string) => boolean;
  gaussians: Gaussians | undefined;
  onChange: (gaussians: Gaussians) => void;
}

const BLANK = { name: '', mean: '', sd: '' };

/** Sets, replaces or removes a Gaussian prior, and lists the user's changes so that each can be taken back. */
export function PriorEditor({ names: free, hasPrior, gaussians = {}, onChange }: Props) {
  const [draft, setDraft] = useState(BLANK);
  const name = draft.name.trim();
  // A parameter that is fixed is no longer among the free ones.
  const names = [...new Set([...free, ...Object.keys(gaussians).filter((text) => gaussians[text]?.sd === 0)])];
  const faults = { mean: numberFault(draft.mean), sd: numberFault(draft.sd, { least: 0 }) };
  const set = (gaussian: Gaussians[string]) => {
    onChange({ ...gaussians, [name]: gaussian });
    setDraft(BLANK);
    return undefined;
  };
  const submit = () =>
    Object.values(draft).some((text) => !text.trim()) || faults.mean || faults.sd || faultIn(name, names)
      ? 'A prior needs a parameter or a formula, a mean and a width.'
      : set({ mean: Number(draft.mean), sd: Number(draft.sd) });
  const removal = (
    <button type="button" disabled={!hasPrior(name)} onClick={() => set(null)}>
      Remove it
    </button>
  );
  return (
    <>
      {Object.entries(gaussians).map(([constrained, gaussian]) => (
        <Entry
          key={constrained}
          text={
            gaussian
              ? `${constrained} = ${gaussian.mean}${gaussian.sd ? ` ± ${gaussian.sd}` : ', fixed'}`
              : `${constrained}: no prior`
          }
          removal={`Undo the change to ${constrained}`}
          onRemove={() => onChange(without(gaussians, constrained))}
        />
      ))}
      <Form action="Set prior" onSubmit={submit} extra={removal}>
        <FormulaInput
          label="Gaussian prior on"
          placeholder="a parameter or a formula"
          text={draft.name}
          names={names}
          onText={(text = '') => setDraft({ ...draft, name: text })}
        />
        <TextInput label="Mean" text={draft.mean} fault={faults.mean} onText={(mean) => setDraft({ ...draft, mean })} />
        <TextInput
          label="Width"
          placeholder="0 fixes it"
          text={draft.sd}
          fault={faults.sd}
          onText={(sd) => setDraft({ ...draft, sd })}
        />
      </Form>
    </>
  );
}
