import { useState } from 'react';
import { MODELS, RECIPE } from '../../../api/content';
import type { SamplingStatus } from '../../../api/figures';
import type { BestFitReport } from '../../../api/parameters';
import { isBounded } from '../../../api/parameters';
import type { Item } from '../../../api/workspace';
import { Check, NumberField, Section, Select, TextField } from '../../components/fields';
import { PriorEditor } from '../../components/PriorEditor';
import { ModelStatement, ProvenanceView } from '../../components/ProvenanceView';
import { Notices } from '../../components/status';
import type { Answer } from '../../workspace/engine';
import { describeRequest, useAnswer, useDataInfo } from '../../workspace/queries';
import { changeItem, changeSample, useWorkspace } from '../../workspace/store';
import { SpectrumCheck } from './SpectrumCheck';

const MODEL_OPTIONS = [
  ...MODELS.map(({ id, title }) => [id, title] as const),
  ['none', 'None: combine fits alone'] as const,
];
const SAMPLERS = { normal: 'Normal fit as proposal', metropolis: 'Metropolis, as in the paper' };

const splitList = (text: string) =>
  text
    .split(/[,;]/)
    .map((entry) => entry.trim())
    .filter(Boolean);

function Selection({ item }: { item: Item }) {
  const { id, source, variant, cuts, name } = item;
  const info = useDataInfo({ ...item, variant: undefined }).value;
  if (source.kind !== 'data' || !info?.cuttable) return null;
  const variants = source.variants.filter((variant) => variant !== 'reconstruction');
  return (
    <Section title={name} open={variants.length > 1}>
      {variants.length > 1 && (
        <Select
          label="Variant"
          value={variant ?? 'default'}
          options={variants.map((variant) => [variant, variant] as const)}
          onChange={(choice) => changeItem(id, { variant: choice })}
        />
      )}
      <TextField
        label="Cuts"
        value={cuts.join(', ')}
        placeholder="TT only, EE ell>2000 remove"
        onChange={(text) => changeItem(id, { cuts: splitList(text) })}
      />
    </Section>
  );
}

/** Asks for the model of a fit that does not record one. */
function FitModel({ item }: { item: Item }) {
  const recorded = useAnswer(describeRequest({ ...item, model: undefined }), item.id).value?.record.from?.model;
  return recorded && !recorded.id ? <ModelStatement item={item} label={`${item.name} was run in`} /> : null;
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

export function SampleSettings({ report, status }: { report?: Answer<'bestFit'>; status?: SamplingStatus }) {
  const workspace = useWorkspace();
  const { model, recipe, shared, sampler, seed, effectiveSize } = workspace.sample;
  const inUse = workspace.items.filter(({ sampled }) => sampled);
  const fits = workspace.items.filter(({ source }) => source.kind === 'fit');
  return (
    <>
      <Section title="Model">
        <Select
          label="Model"
          value={model}
          options={MODEL_OPTIONS}
          onChange={(choice) => changeSample({ model: choice })}
        />
        {model === RECIPE.model && (
          <Check label={RECIPE.label} checked={recipe} onChange={(choice) => changeSample({ recipe: choice })} />
        )}
        {fits.map(({ id, name, sampled }) => (
          <Check
            key={id}
            label={`Use the fit ${name}`}
            checked={sampled}
            onChange={(choice) => changeItem(id, { sampled: choice })}
          />
        ))}
        {inUse.map((item) => item.source.kind === 'fit' && model !== 'none' && <FitModel key={item.id} item={item} />)}
        {(shared.length > 0 || report?.notices.some(({ code }) => code === 'parameters-apart')) && (
          <TextField
            label="Shared parameters"
            value={shared.join(', ')}
            placeholder="none"
            onChange={(text) => changeSample({ shared: splitList(text) })}
          />
        )}
      </Section>
      <Section title="Sampler">
        <Select
          label="Sampler"
          value={sampler}
          options={SAMPLERS}
          onChange={(choice) => changeSample({ sampler: choice })}
        />
        <NumberField
          label="Effective samples"
          whole
          least={10}
          most={1e7}
          value={effectiveSize}
          placeholder={status ? `${status.goal.effectiveSize}` : 'automatic'}
          onChange={(choice) => changeSample({ effectiveSize: choice })}
        />
        <NumberField
          label="Seed"
          whole
          least={0}
          most={2 ** 31 - 1}
          value={seed}
          onChange={(choice) => changeSample({ seed: choice ?? 1 })}
        />
        {status && sampler === 'metropolis' && (
          <p className="hint">
            Steps have {status.scale.toFixed(2)} of the posterior’s covariance, and a mean distance of{' '}
            {status.stepDistance.toFixed(2)}.
          </p>
        )}
      </Section>
      {inUse.map((item) => (
        <Selection key={item.id} item={item} />
      ))}
      <Priors report={report} />
      {report && report.bands.length > 0 && <SpectrumCheck />}
      {report && report.notices.length > 0 && (
        <Section title="What was assumed">
          <Notices notices={report.notices} />
        </Section>
      )}
      {report && <ProvenanceView provenance={report.provenance} />}
    </>
  );
}
