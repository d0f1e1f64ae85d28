import { useState } from 'react';
import type { BestFitReport } from '../../../core/analyses/best-fit';
import { MODEL_IDS, MODELS } from '../../../core/cosmology/models';
import type { Item } from '../../../core/formats/workspace';
import { isBounded } from '../../../core/formula/cut';
import type { SamplingStatus } from '../../../core/sampling/trace';
import { Check, NumberField, Section, Select, TextField } from '../../components/fields';
import { PriorEditor } from '../../components/PriorEditor';
import { Notices } from '../../components/status';
import { changeItem, changeSample, currentItem, useWorkspace } from '../../workspace/store';
import { SpectrumCheck } from './SpectrumCheck';

const MODEL_OPTIONS = [
  ...MODEL_IDS.map((id) => [id, MODELS[id].title] as const),
  ['none', 'None: combine fits alone'] as const,
];
const SAMPLERS = { normal: 'Normal fit as proposal', metropolis: 'Metropolis, as in the paper' };

export const splitHints = (text: string) =>
  text
    .split(/[,;]/)
    .map((hint) => hint.trim())
    .filter(Boolean);

function Selection({ item: { id, source, variant, hints, name } }: { item: Item }) {
  if (source.kind !== 'data' || source.format === 'bao') return null;
  const variants = source.variants.filter((own) => own !== 'reconstruction');
  return (
    <Section title={name} open={variants.length > 1}>
      {variants.length > 1 && (
        <Select
          label="Variant"
          value={variant ?? 'default'}
          options={variants.map((own) => [own, own] as const)}
          onChange={(own) => changeItem(id, { variant: own })}
        />
      )}
      <TextField
        label="Cuts"
        value={hints.join(', ')}
        placeholder="TT only, ell>2000 remove"
        onChange={(text) => changeItem(id, { hints: splitHints(text) })}
      />
    </Section>
  );
}

function Priors({ report }: { report?: BestFitReport }) {
  const { priors } = useWorkspace().sample;
  const [picked, setPicked] = useState('');
  const parameters = report?.parameters ?? [];
  const bounded = parameters.find(({ name }) => name === picked) ?? parameters[0];
  const { bounds = {} } = priors;
  const setBound = (edit: (typeof bounds)[string]) =>
    changeSample({
      priors: { ...priors, bounds: { ...bounds, [bounded.name]: { ...bounds[bounded.name], ...edit } } },
    });
  const flat = parameters
    .filter(isBounded)
    .map(
      ({ name, lower, upper }) =>
        `${lower > -Infinity ? `${lower} < ` : ''}${name}${upper < Infinity ? ` < ${upper}` : ''}`,
    );
  return (
    <Section title="Priors" open={false}>
      <ul className="notices" aria-label="Priors in force">
        {report?.priors.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
        <li>
          Flat in{' '}
          {parameters
            .filter(({ derived }) => !derived)
            .map(({ name }) => name)
            .join(', ')}{' '}
          otherwise, with {flat.join(', ')}.
        </li>
      </ul>
      <PriorEditor
        names={parameters.map(({ name }) => name)}
        current={(name) => report?.priors.find(({ names }) => names.join() === name)}
        gaussians={priors.gaussians}
        onChange={(gaussians) => changeSample({ priors: { ...priors, gaussians } })}
      />
      {bounded && (
        <>
          <Select
            label="Narrow"
            value={bounded.name}
            options={parameters.map(({ name }) => [name, name] as const)}
            onChange={setPicked}
          />
          <NumberField
            label="From"
            value={bounds[bounded.name]?.lower}
            placeholder={`${bounded.lower}`}
            onChange={(lower) => setBound({ lower })}
          />
          <NumberField
            label="To"
            value={bounds[bounded.name]?.upper}
            placeholder={`${bounded.upper}`}
            onChange={(upper) => setBound({ upper })}
          />
        </>
      )}
      {Object.keys({ ...bounds, ...priors.gaussians }).length > 0 && (
        <button type="button" onClick={() => changeSample({ priors: {} })}>
          Reset the priors
        </button>
      )}
    </Section>
  );
}

export function SampleSettings({ report, status }: { report?: BestFitReport; status?: SamplingStatus }) {
  const workspace = useWorkspace();
  const { model, recipe, sampler, seed, effectiveSize } = workspace.sample;
  const item = currentItem(workspace, ({ sampled, source }) => sampled && source.kind === 'data');
  const fits = workspace.items.filter(({ source }) => source.kind === 'fit');
  return (
    <>
      <Section title="Model">
        <Select label="Model" value={model} options={MODEL_OPTIONS} onChange={(own) => changeSample({ model: own })} />
        {model === 'chu2003' && (
          <Check
            label="Treat the 2002 experiments as the paper does"
            checked={recipe}
            onChange={(own) => changeSample({ recipe: own })}
          />
        )}
        {fits.map(({ id, name, sampled }) => (
          <Check
            key={id}
            label={`Use the fit ${name}`}
            checked={sampled}
            onChange={(own) => changeItem(id, { sampled: own })}
          />
        ))}
      </Section>
      <Section title="Sampler">
        <Select label="Sampler" value={sampler} options={SAMPLERS} onChange={(own) => changeSample({ sampler: own })} />
        <NumberField
          label="Effective samples"
          whole
          least={10}
          most={1e7}
          value={effectiveSize}
          placeholder={status ? `${status.goal.effectiveSize}` : 'automatic'}
          onChange={(own) => changeSample({ effectiveSize: own })}
        />
        <NumberField
          label="Seed"
          whole
          least={0}
          most={2 ** 31 - 1}
          value={seed}
          onChange={(own) => changeSample({ seed: own ?? 1 })}
        />
        {status && sampler === 'metropolis' && (
          <p className="hint">
            Steps have {status.scale.toFixed(2)} of the posterior’s covariance, and a mean distance of{' '}
            {status.stepDistance.toFixed(2)}.
          </p>
        )}
      </Section>
      {item && <Selection item={item} />}
      <Priors report={report} />
      {report && report.bands.length > 0 && <SpectrumCheck />}
      {report && report.notices.length > 0 && (
        <Section title="What was assumed">
          <Notices notices={report.notices} />
        </Section>
      )}
    </>
  );
}
