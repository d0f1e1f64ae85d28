import type { DataRecord, ModelRecord, Provenance, Step } from './provenance';

export type ProvenanceLine = [heading: string, text: string];

function describeModel({ id, stated, free, held = {} }: ModelRecord): string {
  const fixed = Object.entries(held).map(([name, value]) => `${name} = ${value}`);
  return [
    `${id ?? 'Unknown'}${stated ? ', as stated by the user' : ''}.`,
    ...(free?.length ? [`Free: ${free.join(', ')}.`] : []),
    ...(fixed.length ? [`Held: ${fixed.join(', ')}.`] : []),
  ].join(' ');
}

function describeStep({ step, version, settings }: Step): string {
  const worded = Object.entries(settings).map(
    ([name, value]) => `${name} ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return `${step}, by normalite ${version}${worded.length ? `: ${worded.join('; ')}` : ''}`;
}

function describeData({ name, variant, cuts = [], citation, from }: DataRecord): ProvenanceLine[] {
  const choices = [...(variant ? [`variant ${variant}`] : []), ...cuts];
  const text = `${name}${choices.length ? ` (${choices.join('; ')})` : ''}${citation ? `. ${citation}` : ''}`;
  const earlier = from ? describeProvenance(from) : [];
  return [['Data', text], ...earlier.map(([heading, line]): ProvenanceLine => [`${heading} of ${name}`, line])];
}

/** "Where this came from", for the page, the terminal and comments in files. */
export function describeProvenance({ model, data, priors, steps }: Provenance): ProvenanceLine[] {
  const isLite = steps.some(({ step }) => step === 'lite');
  const lines = (heading: string, texts: string[]) => texts.map((text): ProvenanceLine => [heading, text]);
  return [
    ...lines('Model', isLite ? [] : [describeModel(model)]),
    ...(data?.flatMap(describeData) ?? lines('Data', ['Unknown.'])),
    ...lines('Priors', priors?.length ? [priors.join('; ')] : []),
    ...lines('Step', steps.map(describeStep)),
  ];
}

export const provenanceText = (provenance: Provenance) =>
  describeProvenance(provenance).map(([heading, text]) => `${heading}: ${text}`);
