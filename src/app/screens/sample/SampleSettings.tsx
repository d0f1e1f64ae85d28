import { MODELS, RECIPE } from '../../../api/content';
import type { SamplingStatus } from '../../../api/figures';
import type { Item } from '../../../api/workspace';
import { Check, NumberField, Section, Select, TextField } from '../../components/fields';
import { ModelStatement, ProvenanceView } from '../../components/ProvenanceView';
import { Result } from '../../components/Result';
import { Notices } from '../../components/status';
import type { Answer } from '../../workspace/engine';
import { describeRequest, useAnswer, useDataInfo } from '../../workspace/queries';
import { changeItem, changeSample, useWorkspace } from '../../workspace/store';
import { Priors } from './Priors';
import { MOST_SAMPLES } from './Run';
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

export function SampleSettings({
  report,
  old,
  status,
}: {
  report?: Answer<'bestFit'>;
  old: boolean;
  status?: SamplingStatus;
}) {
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
          most={MOST_SAMPLES}
          value={effectiveSize}
          placeholder={status ? `${status.goal.effectiveSize}` : 'automatic'}
          onChange={(choice) => changeSample({ effectiveSize: choice, steps: undefined })}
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
      <Priors report={report} old={old} />
      {report && report.bands.length > 0 && <SpectrumCheck />}
      {report && report.notices.length > 0 && (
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
