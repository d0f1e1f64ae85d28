import { Fragment, useState } from 'react';
import type { RunInfo } from '../../../api/answers/runs';
import { type ParameterEdit, withEdits } from '../../../api/parameters';
import { followingRename } from '../../../api/renaming';
import type { Item } from '../../../api/workspace';
import { RangeFields, Section, Select, TextField } from '../../components/fields';
import { change, changeSettings } from '../../workspace/store';

export function ParameterEditor({ item, info: { original } }: { item: Item; info: RunInfo }) {
  const [picked, setPicked] = useState('');
  const parameter = original.find(({ name }) => name === picked) ?? original[0];
  const { edits = {} } = item.settings;
  const { name, label, lower, upper, prior } = withEdits(parameter, edits);
  const editsWith = (edit: ParameterEdit) => ({ ...edits, [parameter.name]: { ...edits[parameter.name], ...edit } });
  const set = (edit: ParameterEdit) => changeSettings(item, { edits: editsWith(edit) });
  const rename = (to: string) =>
    change(({ items, figure }) => {
      const { settings, fit } = followingRename(item, name, to);
      const renamed = { ...item, fit, settings: { ...settings, edits: editsWith({ name: to }) } };
      // The old name stays chosen, for any other run that has it.
      const keys = figure.keys?.flatMap((key) => (key === name ? [to, key] : key));
      return { items: items.map((other) => (other.id === item.id ? renamed : other)), figure: { ...figure, keys } };
    });
  const others = [
    ...original.filter((other) => other !== parameter).map((other) => withEdits(other, edits)),
    ...(item.settings.derived ?? []),
  ];
  const nameFault = (text: string) => {
    if (others.some((other) => other.name === text.trim())) return 'That name is taken.';
    return /^[^`]+$/.test(text.trim()) ? undefined : 'Give a name, without backticks.';
  };
  const gaussian = (text: string) =>
    text
      .split(/[\s,±]+/)
      .filter(Boolean)
      .map(Number);
  return (
    <Section title="Names, labels and priors" open={false}>
      <Select
        label="Parameter"
        value={parameter.name}
        options={original.map((other) => [other.name, other.name] as const)}
        onChange={setPicked}
      />
      <Fragment key={parameter.name}>
        <TextField label="Name" value={name} check={nameFault} onChange={(text) => rename(text.trim())} />
        <TextField label="LaTeX label" value={label} onChange={(text) => set({ label: text })} />
        <RangeFields
          labels={['Lower bound', 'Upper bound']}
          placeholders={['none', 'none']}
          range={{ lower, upper }}
          onChange={(edit) => set('lower' in edit ? { lower: edit.lower ?? null } : { upper: edit.upper ?? null })}
        />
        <TextField
          label="Gaussian prior"
          value={prior ? `${prior.mean} ± ${prior.sd}` : ''}
          placeholder="mean, width"
          check={(text) =>
            gaussian(text).length === 0 ||
            (gaussian(text).length === 2 && gaussian(text).every(Number.isFinite) && gaussian(text)[1] > 0)
              ? undefined
              : 'Give a mean and a positive width.'
          }
          onChange={(text) =>
            set({ prior: gaussian(text).length ? { mean: gaussian(text)[0], sd: gaussian(text)[1] } : null })
          }
        />
      </Fragment>
      <p className="hint">These state the prior that the chain was run with. They remove no rows.</p>
    </Section>
  );
}
