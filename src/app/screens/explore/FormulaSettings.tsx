import { useState } from 'react';
import type { RunInfo } from '../../../api/answers/runs';
import type { Item } from '../../../api/workspace';
import { FormulaField } from '../../components/FormulaField';
import { NumberField, Section, TextField } from '../../components/fields';
import { changeSettings } from './RunSettings';

export function FormulaSettings({ item, info }: { item: Item; info: RunInfo }) {
  const { derived = [], cut = '', logWeight = '', thin } = item.settings;
  const [draft, setDraft] = useState({ name: '', label: '' });
  const names = [...new Set([...info.parameters.map(({ name }) => name), ...derived.map(({ name }) => name)])];
  const add = (formula: string) => {
    let name = draft.name;
    for (let k = 1; !name || names.includes(name); k++) name = `f${k}`;
    if (formula) changeSettings(item, { derived: [...derived, { name, label: draft.label, formula }] });
    setDraft({ name: '', label: '' });
  };
  return (
    <Section title="Formulas" open={false}>
      {derived.map(({ name, formula }, k) => (
        <div className="entry" key={name}>
          <code>
            {name} = {formula}
          </code>
          <button
            type="button"
            aria-label={`Delete ${name}`}
            onClick={() => changeSettings(item, { derived: derived.toSpliced(k, 1) })}
          >
            ×
          </button>
        </div>
      ))}
      <TextField
        label="New name"
        value={draft.name}
        placeholder="S8"
        check={(text) => (names.includes(text.trim()) ? 'That name is taken.' : undefined)}
        onChange={(text) => setDraft({ ...draft, name: text.trim().replaceAll('`', '') })}
      />
      <TextField
        label="Its label"
        value={draft.label}
        placeholder="S_8"
        onChange={(label) => setDraft({ ...draft, label })}
      />
      <FormulaField
        key={derived.length}
        label="Its formula"
        value=""
        placeholder="sigma8*sqrt(omegam/0.3)"
        names={names}
        onChange={add}
      />
      <FormulaField
        label="Keep rows where"
        value={cut}
        placeholder="H0 > 60 and tau < 0.1"
        names={names}
        onChange={(text) => changeSettings(item, { cut: text || undefined })}
      />
      <FormulaField
        label="Add to ln weight"
        value={logWeight}
        placeholder="-0.5*((H0-73)/1)^2"
        names={names}
        onChange={(text) => changeSettings(item, { logWeight: text || undefined })}
      />
      <NumberField
        label="Thin by"
        whole
        least={1}
        value={thin}
        placeholder="1"
        onChange={(value) => changeSettings(item, { thin: value })}
      />
    </Section>
  );
}
