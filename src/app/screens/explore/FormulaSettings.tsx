import { useState } from 'react';
import type { RunInfo } from '../../../api/answers/runs';
import { withEdits } from '../../../api/parameters';
import type { Item } from '../../../api/workspace';
import { Entry, Form } from '../../components/Form';
import { FormulaField, FormulaInput, faultIn } from '../../components/FormulaField';
import { NumberField, Section, TextInput } from '../../components/fields';
import { changeSettings } from '../../workspace/store';

const BLANK = { name: '', label: '', formula: '' };

function DerivedForm({ item, names }: { item: Item; names: string[] }) {
  const [draft, setDraft] = useState(BLANK);
  const name = draft.name.trim();
  const fault = names.includes(name)
    ? 'That name is taken.'
    : name.includes('`')
      ? 'Give a name without backticks.'
      : undefined;
  function add(): string | undefined {
    if (!name || fault || !draft.formula.trim() || faultIn(draft.formula, names))
      return 'A new parameter needs a name and a formula.';
    changeSettings(item, { derived: [...(item.settings.derived ?? []), { ...draft, name }] });
    setDraft(BLANK);
    return undefined;
  }
  return (
    <Form action="Add the parameter" onSubmit={add}>
      <TextInput
        label="New name"
        placeholder="S8"
        text={draft.name}
        fault={fault}
        onText={(text) => setDraft({ ...draft, name: text })}
      />
      <TextInput
        label="Its label"
        placeholder="S_8"
        text={draft.label}
        onText={(label) => setDraft({ ...draft, label })}
      />
      <FormulaInput
        label="Its formula"
        placeholder="sigma8*sqrt(omegam/0.3)"
        names={names}
        text={draft.formula}
        onText={(formula = '') => setDraft({ ...draft, formula })}
      />
    </Form>
  );
}

export function FormulaSettings({ item, info }: { item: Item; info: RunInfo }) {
  const { derived = [], edits = {}, cut = '', logWeight = '', thin } = item.settings;
  const names = [...info.original.map((parameter) => withEdits(parameter, edits)), ...derived].map(({ name }) => name);
  return (
    <Section title="Formulas" open={false}>
      {derived.map(({ name, formula }, k) => (
        <Entry
          key={name}
          text={`${name} = ${formula}`}
          removal={`Delete ${name}`}
          onRemove={() => changeSettings(item, { derived: derived.toSpliced(k, 1) })}
        />
      ))}
      <DerivedForm item={item} names={names} />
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
