import { useState } from 'react';
import type { DataInfo } from '../../../api/answers/open-data';
import { fileName } from '../../../api/choices';
import type { RunOptions } from '../../../api/session';
import type { Item } from '../../../api/workspace';
import { liteOf } from '../../../api/workspace';
import { FormulaField } from '../../components/FormulaField';
import { Check, NumberField, Section, Select, toggled } from '../../components/fields';
import { PriorEditor } from '../../components/PriorEditor';
import { ProvenanceView } from '../../components/ProvenanceView';
import { Notices } from '../../components/status';
import type { Answer } from '../../workspace/engine';
import { ask, dataWorker } from '../../workspace/engine';
import { addFiles, arrivals } from '../../workspace/intake';
import { changeItem } from '../../workspace/store';
import { download, task } from '../../workspace/tasks';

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
  const folder = `${fileName(item.name)}_lite`;
  const filesOf = async (options: RunOptions) =>
    (await ask({ kind: 'liteFiles', lite: liteOf(item), calibration: item.calibration, folder }, options)).files;
  const save = () =>
    task('Exporting', async (options) =>
      download(`${folder}.zip`, await dataWorker().zip(options, await filesOf(options))),
    );
  const sample = () =>
    task('Making the lite likelihood', async (options) => {
      arrivals.unsampled = true;
      await addFiles(await filesOf(options), options, { origin: { result: true } });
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

export function LiteSettings({
  item,
  info,
  report,
  changed,
}: {
  item: Item;
  info: DataInfo;
  report?: Answer<'lite'>;
  changed: boolean;
}) {
  const { id, lite, source } = item;
  const { ellRange, foregrounds = [] } = lite;
  const [type, setType] = useState(info.types[0]);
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
  const current = (name: string) => {
    const prior = report?.nuisance.find((parameter) => parameter.name === name)?.prior;
    return prior && { mean: prior.centre, sd: prior.sd };
  };
  return (
    <>
      <Exports item={item} />
      <Section title="Data">
        <div className="checks">{switches('bandsOff', info.bands, ' GHz')}</div>
        <div className="checks">{switches('typesOff', info.types)}</div>
        <NumberField
          label="Lowest ℓ"
          value={ellRange?.lower}
          placeholder="all"
          onChange={(lower) => set({ ellRange: { ...ellRange, lower } })}
        />
        <NumberField
          label="Highest ℓ"
          value={ellRange?.upper}
          placeholder="all"
          onChange={(upper) => set({ ellRange: { ...ellRange, upper } })}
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
          <div className="entry" key={k}>
            <code>
              {types.join(', ')}: {formula}
            </code>
            <button
              type="button"
              aria-label={`Delete ${formula}`}
              onClick={() => set({ foregrounds: foregrounds.toSpliced(k, 1) })}
            >
              ×
            </button>
          </div>
        ))}
        <Select
          label="It adds to"
          value={type}
          options={info.types.map((type) => [type, type] as const)}
          onChange={setType}
        />
        <FormulaField
          key={foregrounds.length}
          open
          label="D_ℓ in μK²"
          value=""
          placeholder="A*(ell/3000)*(nu1*nu2/150^2)^-3"
          names={['ell', 'nu1', 'nu2', ...names]}
          onChange={(formula) => formula && set({ foregrounds: [...foregrounds, { formula, types: [type] }] })}
        />
        <p className="hint">
          nu1 and nu2 are the two bands in GHz. Any other new name is fitted, starting from 1 or from its prior.
        </p>
      </Section>
      <Section title="Priors" open={false}>
        <PriorEditor
          names={[...names, ...foregrounds.flatMap(({ formula }) => formula.match(/[A-Za-z_]\w*/g) ?? [])]}
          current={current}
          gaussians={lite.priors}
          onChange={(priors) => set({ priors })}
        />
      </Section>
      {report && (
        <Section title="What was assumed">
          <Notices notices={report.notices} />
        </Section>
      )}
      {report && <ProvenanceView provenance={report.provenance} />}
    </>
  );
}
