import { useState } from 'react';
import type { DataInfo } from '../../../api/answers/open-data';
import { fileName } from '../../../api/choices';
import { liteName } from '../../../api/naming';
import { typedParameters } from '../../../api/parameters';
import type { RunOptions } from '../../../api/session';
import type { Item } from '../../../api/workspace';
import { liteOf } from '../../../api/workspace';
import { Entry, Form } from '../../components/Form';
import { FormulaInput, faultIn } from '../../components/FormulaField';
import { Check, RangeFields, Section, Select, toggled, without } from '../../components/fields';
import { PriorEditor } from '../../components/PriorEditor';
import { ProvenanceView } from '../../components/ProvenanceView';
import { Result } from '../../components/Result';
import { Notices } from '../../components/status';
import type { Answer } from '../../workspace/engine';
import { ask, dataWorker } from '../../workspace/engine';
import { addFiles } from '../../workspace/intake';
import { changeItem } from '../../workspace/store';
import { download, soleTask, task } from '../../workspace/tasks';

const CENTRES = { unity: 'On 1, as in the paper', fitted: 'On the fitted value' };

/** Settings that say nothing are left out, so that undoing a change by hand comes back to the baseline. */
function tidy(settings: Item['lite']): Item['lite'] {
  const says = (value: unknown): boolean =>
    value && typeof value === 'object' ? Object.values(value).some((inner) => inner !== undefined) : Boolean(value);
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([, value]) => says(value))
      .sort(([a], [b]) => a.localeCompare(b)),
  );
}

function Exports({ item }: { item: Item }) {
  const folder = fileName(liteName(item));
  const filesOf = async (options: RunOptions) =>
    (await ask({ kind: 'liteFiles', lite: liteOf(item), calibration: item.calibration, folder }, options)).files;
  const save = () =>
    task('Exporting', async (options) =>
      download(`${folder}.zip`, await dataWorker().zip(options, await filesOf(options))),
    );
  const sample = () =>
    soleTask('Making the lite likelihood', async (options) => {
      const origin = { result: true, madeFrom: JSON.stringify([liteOf(item), item.calibration]) };
      await addFiles(await filesOf(options), options, { origin, name: liteName(item) });
    });
  return (
    <Section title="The lite likelihood">
      <Select
        label="Calibration"
        value={item.calibration}
        options={CENTRES}
        onChange={(calibration) => changeItem(item.id, { calibration })}
      />
      <div className="buttons">
        <button type="button" className="primary" onClick={() => void sample()}>
          Sample it
        </button>
        <button type="button" onClick={() => void save()}>
          Export for candl
        </button>
      </div>
    </Section>
  );
}

function ForegroundForm({
  types,
  names,
  onAdd,
}: {
  types: string[];
  names: string[];
  onAdd: (formula: string, type: string) => void;
}) {
  const [type, setType] = useState(types[0]);
  const [formula, setFormula] = useState('');
  function add(): string | undefined {
    if (!formula.trim() || faultIn(formula, undefined)) return 'A foreground needs a formula.';
    onAdd(formula, type);
    setFormula('');
    return undefined;
  }
  return (
    <Form action="Add the foreground" onSubmit={add}>
      <Select
        label="It adds to"
        value={type}
        options={types.map((offered) => [offered, offered] as const)}
        onChange={setType}
      />
      <FormulaInput
        open
        label="D_ℓ in μK²"
        placeholder="A*(ell/3000)*(nu1*nu2/150^2)^-3"
        names={['ell', 'nu1', 'nu2', ...names]}
        text={formula}
        onText={(text = '') => setFormula(text)}
      />
    </Form>
  );
}

export function LiteSettings({
  item,
  info,
  report,
  old,
  changed,
}: {
  item: Item;
  info: DataInfo;
  report?: Answer<'lite'>;
  old: boolean;
  changed: boolean;
}) {
  const { id, lite, source } = item;
  const { ellRange, foregrounds = [] } = lite;
  const set = (edit: Item['lite']) => changeItem(id, (current) => ({ lite: tidy({ ...current.lite, ...edit }) }));
  const switches = (key: 'bandsOff' | 'typesOff' | 'foregroundsOff', names: string[], unit = '') =>
    names.map((name) => (
      <Check
        key={name}
        label={name + unit}
        checked={!lite[key]?.includes(name)}
        onChange={(on) => set({ [key]: toggled(lite[key], name, !on) })}
      />
    ));
  const names = report?.nuisance.map(({ name }) => name) ?? [];
  /** The priors on its own parameters go with it. */
  function removeForeground(k: number): void {
    const rest = foregrounds.toSpliced(k, 1);
    const gone = typedParameters([foregrounds[k]]).filter((name) => !typedParameters(rest).includes(name));
    set({ foregrounds: rest, priors: gone.reduce(without, lite.priors) });
  }
  const hasPrior = (name: string) => Boolean(report?.nuisance.find((parameter) => parameter.name === name)?.prior);
  return (
    <>
      <Exports item={item} />
      <Section title="Data">
        <div className="checks">{switches('bandsOff', info.bands, ' GHz')}</div>
        <div className="checks">{switches('typesOff', info.types)}</div>
        <RangeFields
          labels={['Lowest ℓ', 'Highest ℓ']}
          placeholders={['all', 'all']}
          range={ellRange}
          onChange={(edit) => set({ ellRange: { ...ellRange, ...edit } })}
        />
        {source.kind === 'data' && source.variants.includes('reconstruction') && (
          <Check
            label="Start from the full variant"
            checked={Boolean(lite.fromFull)}
            onChange={(fromFull) => set({ fromFull })}
          />
        )}
        {changed && (
          <div className="buttons">
            <button type="button" onClick={() => changeItem(id, { baseline: lite })}>
              Pin as baseline
            </button>
            <button type="button" onClick={() => changeItem(id, { lite: item.baseline })}>
              Back to baseline
            </button>
          </div>
        )}
      </Section>
      <Section title="Foregrounds">
        <div>{switches('foregroundsOff', info.foregrounds)}</div>
      </Section>
      <Section title="Add a foreground" open={false}>
        {foregrounds.map(({ formula, types }, k) => (
          <Entry
            key={k}
            text={`${types.join(', ')}: ${formula}`}
            removal={`Delete ${formula}`}
            onRemove={() => removeForeground(k)}
          />
        ))}
        <ForegroundForm
          types={info.types}
          names={names}
          onAdd={(formula, type) => set({ foregrounds: [...foregrounds, { formula, types: [type] }] })}
        />
        <p className="hint">
          nu1 and nu2 are the two bands in GHz. Any other new name is fitted, starting from 1 or from its prior.
        </p>
      </Section>
      <Section title="Priors" open={false}>
        <PriorEditor
          names={[...names, ...typedParameters(foregrounds)]}
          hasPrior={hasPrior}
          gaussians={lite.priors}
          onChange={(priors) => set({ priors })}
        />
      </Section>
      {report && (
        <Section title="What was assumed">
          <Result old={old}>
            <Notices notices={report.notices} />
          </Result>
        </Section>
      )}
      {report && <ProvenanceView provenance={report.provenance} old={old} />}
    </>
  );
}
