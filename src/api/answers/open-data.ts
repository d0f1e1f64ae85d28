import { RECIPE } from '../../content/presets';
import { withRelease } from '../../content/surveys';
import { InputError } from '../../core/errors';
import { readData } from '../../core/formats/data';
import type { Checkpoint } from '../../core/job';
import type { DataSet } from '../../core/likelihoods/data-set';
import { isMultiFrequency } from '../../core/lite/problem';
import { fitSet } from '../../core/normal/as-likelihood';
import type { Notice } from '../../core/notices/notice';
import type { DataRecord } from '../../core/provenance/provenance';
import type { Context } from '../context';
import type { DataInput } from '../inputs';
import { openFitAsData } from './open-fit';

export interface DataInfo extends Pick<DataSet, 'points' | 'noun'> {
  record: DataRecord;
  /** The model to start with, if it calls for one. */
  model?: string;
  /** Its place in the published recipe. */
  place?: number;
  cuttable: boolean;
  multiFrequency: boolean;
  types: string[];
  bands: string[];
  foregrounds: string[];
  notices: Notice[];
}

export function describeData(set: DataSet): DataInfo {
  const { record, points, noun, notices, bandPowers } = set;
  const { blocks = [], steps = [] } = bandPowers ?? {};
  return {
    record: withRelease(record),
    points,
    noun,
    model: RECIPE.suits(set) ? RECIPE.model : bandPowers && 'lcdm',
    place: RECIPE.placeOf(set),
    cuttable: set.cut !== undefined,
    multiFrequency: Boolean(bandPowers && !set.experiment && isMultiFrequency(bandPowers)),
    types: [...new Set(blocks.map(({ type }) => type))],
    bands: [...new Set(blocks.flatMap(({ bands }) => bands))],
    foregrounds: steps.filter(({ kind }) => kind === 'add').map(({ label }) => label),
    notices,
  };
}

export function dataOpener(context: Context) {
  const sets = context.cache<DataSet>(40);

  const read = ({ drop, source, variant, model }: DataInput, checkpoint: Checkpoint) =>
    sets.get({ drop, source, variant, model }, async () => {
      if (source.kind === 'chain')
        throw new InputError(`${source.name} is a chain. Fit it first, and use the fit as a likelihood.`);
      if (source.kind === 'fit' ? variant : model)
        throw new InputError(`${source.name}: only data have variants, and only a fit has a model of its own`);
      return source.kind === 'fit'
        ? fitSet(await openFitAsData(context, { drop, source, model }))
        : readData(context.files(drop), source, variant, checkpoint);
    });

  /** The sets as they enter a likelihood. */
  async function asUsed(inputs: readonly DataInput[], recipe: boolean, checkpoint: Checkpoint): Promise<DataSet[]> {
    const used: DataSet[] = [];
    for (const input of inputs) {
      const { variant, cuts } = input;
      const given = await read(input, checkpoint);
      const whole = recipe ? RECIPE.apply(given) : given;
      const set = cuts.length ? whole.cut?.(cuts) : whole;
      if (!set) throw new InputError(`${whole.record.name} cannot be cut`);
      used.push({ ...set, experiment: given.experiment, record: withRelease({ ...set.record, variant }) });
    }
    return used;
  }
  return { read, asUsed };
}
