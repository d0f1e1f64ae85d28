import { isStandard, keyOf } from '../core/chains/quantities';
import { InputError } from '../core/errors';
import { freeBeyond, heldApart } from '../core/normal/validity';
import type { ModelRecord } from '../core/provenance/provenance';
import { EXTENSIONS } from '../core/theory/extensions/extensions';
import { lcdmWith } from '../core/theory/lcdm';
import type { Extension, Model } from '../core/theory/model';
import { PRESET_MODELS } from './presets';

const COMBINATIONS = EXTENSIONS.reduce<Extension[][]>(
  (all, extension) => [...all, ...all.map((others) => [...others, extension])],
  [[]],
);

export const MODELS: Model[] = [...COMBINATIONS.map(lcdmWith), ...PRESET_MODELS];

export const MODEL_SYNTAX = `${PRESET_MODELS.map(({ id }) => id).join(', ')}, or lcdm followed by any of ${EXTENSIONS.map(({ id }) => `+${id}`).join(', ')}`;

/** Extensions may come in any order. */
export function modelNamed(id: string): Model {
  const parts = (text: string) => text.split('+').sort().join();
  const model = MODELS.find((candidate) => parts(candidate.id) === parts(id) && id.startsWith(candidate.base));
  if (!model) throw new InputError(`There is no model “${id}”. A model is ${MODEL_SYNTAX}.`);
  return model;
}

/** Our model that a run's files describe, if they say both what was free and what was fixed. */
function describedBy(record: ModelRecord): Model | undefined {
  const { free = [], held } = record;
  if (!held || !free.some(isStandard)) return undefined;
  return MODELS.find(
    (model) =>
      model.base === 'lcdm' &&
      freeBeyond(record, model).length === 0 &&
      !heldApart(record, model.held) &&
      model.free.every((parameter) => !model.extended.includes(parameter.name) || free.includes(keyOf(parameter))),
  );
}

/** The record with its model named, where the files or the user tell which it is. `name` is the run's. */
export function withModelNamed(record: ModelRecord, stated: string | undefined, name: string): ModelRecord {
  const recorded = record.id ?? describedBy(record)?.id;
  if (stated === undefined || modelNamed(stated).id === recorded) return { ...record, id: recorded };
  const model = modelNamed(stated);
  if (recorded && !record.stated)
    throw new InputError(`${name} records its model as ${recorded}, so it is not ${model.id}`);
  const claimed = { ...record, id: model.id, stated: true };
  const beyond = freeBeyond(claimed, model);
  if (beyond.length) throw new InputError(`${name} varied ${beyond.join(', ')}, so its model is not ${model.id}`);
  return claimed;
}
