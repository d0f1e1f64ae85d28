import type { RunInfo } from '../../../api/answers/runs';
import { PALETTE_NAMES } from '../../../api/figures';
import { CHAIN_FORMATS, type ReadOptions } from '../../../api/files';
import type { Item } from '../../../api/workspace';
import { Check, NumberField, Section, Select, TextField } from '../../components/fields';
import { Result } from '../../components/Result';
import { SeedField } from '../../components/SeedField';
import { Notices } from '../../components/status';
import { changeItem, changeSettings, moveItem, useWorkspace } from '../../workspace/store';
import { ParameterEditor } from './ParameterEditor';

function Reading({ item, info }: { item: Item; info?: RunInfo }) {
  const { id, source, read } = item;
  const { drops } = useWorkspace();
  if (source.kind !== 'chain' || drops[item.drop]?.result) return null;
  const set = (edit: ReadOptions) => changeItem(id, { read: { ...read, ...edit } });
  const { roles, groups = [] } = info ?? {};
  const columns: [string, string][] = [
    ['', 'None'],
    ...(roles?.columns.filter(Boolean).map((name): [string, string] => [name, name]) ?? []),
  ];
  const { weight, likelihood, chain } = roles ?? {};
  return (
    <>
      <Select
        label="Format"
        value={read.format ?? source.format}
        options={CHAIN_FORMATS}
        onChange={(format) => changeItem(id, { read: { format, every: read.every, only: read.only, axes: read.axes } })}
      />
      {groups.length > 1 && (
        <Select
          label="Run"
          value={read.group ?? groups[0]}
          options={groups.map((name) => [name, name] as const)}
          onChange={(group) => set({ group })}
        />
      )}
      {roles && (
        <Select
          label="Weights"
          value={weight?.column ?? ''}
          options={columns}
          onChange={(column) => set({ weight: column ? { column } : null })}
        />
      )}
      {weight && (
        <Check
          label="These are logarithms of weights"
          checked={Boolean(weight.log)}
          onChange={(log) => set({ weight: { ...weight, log } })}
        />
      )}
      {roles && (
        <Select
          label="Likelihood"
          value={likelihood?.column ?? ''}
          options={columns}
          onChange={(column) => set({ likelihood: column ? { column, kind: likelihood?.kind ?? 'log' } : null })}
        />
      )}
      {likelihood && (
        <Select
          label="It is"
          value={likelihood.kind}
          options={{ log: 'ln L', 'minus-log': '−ln L', chi2: '−2 ln L' }}
          onChange={(kind) => set({ likelihood: { ...likelihood, kind } })}
        />
      )}
      {roles && (
        <Select
          label="Chain number"
          value={chain?.column ?? ''}
          options={columns}
          onChange={(column) => set({ chain: column ? { column } : null })}
        />
      )}
      {(!info || read.only) && (
        <TextField
          label="Load only"
          value={read.only?.join(' ') ?? ''}
          placeholder="names, such as H0 tau"
          onChange={(text) => set({ only: text.match(/[^\s,]+/g) ?? undefined })}
        />
      )}
      {(!info || read.every) && (
        <NumberField
          label="Load 1 row in"
          whole
          least={1}
          value={read.every}
          placeholder="1"
          onChange={(every) => set({ every })}
        />
      )}
    </>
  );
}

export function RunSettings({ item, info, old }: { item: Item; info?: RunInfo; old: boolean }) {
  const taken = useWorkspace().items.flatMap((other) => (other === item ? [] : other.name));
  const { id, name, colour, filled, dash, settings, source } = item;
  const usual = info && ('fraction' in info.burnIn ? `${info.burnIn.fraction}` : 'the sampler’s own rule');
  return (
    <>
      <Section title="What was assumed">
        <Reading item={item} info={info} />
        {source.kind === 'chain' && (
          <NumberField
            label="Burn-in"
            least={0}
            most={0.99}
            value={settings.burnIn}
            placeholder={usual}
            onChange={(burnIn) => changeSettings(item, { burnIn })}
          />
        )}
        {source.kind === 'fit' && <SeedField item={item} label="Seed of the draws" />}
        {source.kind === 'chain' && (settings.leftOut || (info?.chains ?? 0) > 1) && (
          <TextField
            label="Leave out chains"
            value={settings.leftOut?.join(', ') ?? ''}
            placeholder="numbers, such as 2, 4"
            check={(text) => (/^[\d\s,]*$/.test(text) ? undefined : 'Give the chains’ numbers.')}
            onChange={(text) => changeSettings(item, { leftOut: text.match(/\d+/g)?.map(Number) })}
          />
        )}
        <Result old={old}>
          <Notices notices={info?.notices} />
        </Result>
      </Section>
      <Section title="Style" open={false}>
        <TextField
          label="Legend"
          value={name}
          check={(text) => (taken.includes(text.trim()) ? 'That name is taken.' : undefined)}
          onChange={(text) => text.trim() && changeItem(id, { name: text.trim() })}
        />
        <Select
          label="Colour"
          value={`${colour % PALETTE_NAMES.length}`}
          options={PALETTE_NAMES.map((text, k) => [`${k}`, text] as const)}
          onChange={(choice) => changeItem(id, { colour: Number(choice) })}
        />
        <Select
          label="Line"
          value={dash}
          options={{ solid: 'Solid', dashed: 'Dashed', dotted: 'Dotted' }}
          onChange={(choice) => changeItem(id, { dash: choice })}
        />
        <Check label="Filled" checked={filled} onChange={(choice) => changeItem(id, { filled: choice })} />
        <div className="buttons">
          <button type="button" data-repeats onClick={() => moveItem(id, -1)}>
            Send back
          </button>
          <button type="button" data-repeats onClick={() => moveItem(id, 1)}>
            Bring forward
          </button>
        </div>
      </Section>
      {info && source.kind === 'chain' && <ParameterEditor item={item} info={info} />}
    </>
  );
}
