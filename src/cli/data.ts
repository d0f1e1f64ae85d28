import { resolve } from 'node:path';
import { hasWholeRecipe, usualChoice } from '../api/choices';
import type { DataInput } from '../api/inputs';
import { InputError, notice } from '../api/notices';
import { sourcesAt } from './inputs';
import { ask } from './session';
import { showNotices } from './terminal';

/** Each value may begin with one of the paths and a colon, or with `all:`. */
export interface DataOptions {
  variant?: string[];
  select?: string[];
  fitModel?: string[];
}

/**
 * For each path, the values of an option that are meant for it. One that names no path goes to those that can take it,
 * which must be just one if `single`.
 */
function valuesByPath(
  flag: string,
  values: readonly string[],
  paths: readonly string[],
  takes: (k: number, value: string) => boolean,
  single: boolean,
): string[][] {
  const meant = values.map((text) => {
    const [, prefix, value] = /^(?:(.*):)?\s*(.*)$/s.exec(text) as string[];
    const isNamed = prefix !== undefined && prefix !== 'all';
    const places = [...paths.keys()].filter((k) => (isNamed ? resolve(paths[k]) === resolve(prefix) : takes(k, value)));
    if (places.length === 0)
      throw new InputError(
        `${flag} “${text}” ${isNamed ? `names none of the paths ${paths.join(', ')}` : 'applies to none of these data'}`,
      );
    if (single && prefix === undefined && places.length > 1)
      throw new InputError(
        `${flag} “${text}” could be for ${places.map((k) => paths[k]).join(' or ')}. Write “${paths[places[0]]}: ${value}”, or “all: ${value}”.`,
      );
    return { places, value };
  });
  return paths.map((_, k) => meant.filter(({ places }) => places.includes(k)).map(({ value }) => value));
}

/** Of the sets at one path, those that are used together. */
async function usable(inputs: readonly DataInput[]) {
  const outcomes = await Promise.allSettled(inputs.map((data) => ask({ kind: 'describeData', data })));
  const read = outcomes.flatMap((outcome, k) =>
    outcome.status === 'fulfilled' ? { data: inputs[k], info: outcome.value } : [],
  );
  const infos = read.map(({ info }) => info);
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  // Where a paper's own sets are taken, what else the folder holds does not matter.
  if (failure && !hasWholeRecipe(infos)) throw failure.reason;
  const chosen = usualChoice(infos);
  const used = read.filter((_, k) => chosen[k]);
  const names = inputs.filter((input) => !used.some(({ data }) => data === input)).map(({ source }) => source.name);
  if (names.length) showNotices([notice('left-out', { names })]);
  return used;
}

/** The data sets and fits at some paths, each with its own variant, cuts and model. */
export async function openData(
  paths: readonly string[],
  { variant = [], select = [], fitModel = [] }: DataOptions,
): Promise<DataInput[]> {
  const found: Awaited<ReturnType<typeof sourcesAt<'data' | 'fit'>>>[] = [];
  for (const path of paths) found.push(await sourcesAt(path, ['data', 'fit'], 'band powers, BAO or normal fit'));
  const hasVariant = (k: number, name: string) =>
    found[k].sources.some((source) => source.kind === 'data' && (name === 'default' || source.variants.includes(name)));
  const variants = valuesByPath('--variant', variant, paths, hasVariant, false);
  const models = valuesByPath(
    '--fit-model',
    fitModel,
    paths,
    (k) => found[k].sources.some(({ kind }) => kind === 'fit'),
    false,
  );
  const sets: Awaited<ReturnType<typeof usable>>[] = [];
  for (const [k, { drop, sources }] of found.entries()) {
    const [name, model] = [variants[k].at(-1), models[k].at(-1)];
    // In a folder of several sets, a choice is for those that can take it.
    const isAlone = sources.length === 1;
    sets.push(
      await usable(
        sources.map((source) => ({
          drop,
          source,
          cuts: [],
          variant: isAlone || (source.kind === 'data' && source.variants.includes(name ?? '')) ? name : undefined,
          model: isAlone || source.kind === 'fit' ? model : undefined,
        })),
      ),
    );
  }
  const isCuttable = (k: number) => sets[k].some(({ info }) => info.cuttable);
  const cuts = valuesByPath('--select', select, paths, isCuttable, true);
  return sets.flatMap((used, k) =>
    used.map(({ data, info }) => ({ ...data, cuts: info.cuttable || !isCuttable(k) ? cuts[k] : [] })),
  );
}
