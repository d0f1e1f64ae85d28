// Default names, which say what tells one thing from another.
import { rollup } from 'd3-array';
import { modelNamed } from '../content/models';
import { folderOf } from '../core/formats/files';
import { boundsIn, type Item, type Workspace } from './workspace';

export function unusedName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let k = 2; taken.includes(free); k++) free = `${name} (${k})`;
  return free;
}

/** A name that is taken, or that another of these has, gains as many of its folders as tell it apart. */
export function distinctNames(
  named: readonly { name: string; path: string }[],
  taken: readonly string[] = [],
): string[] {
  const forms = named.map(({ name, path }) => {
    const folders = folderOf(path.replaceAll('\\', '/'))
      .split('/')
      .filter((folder) => !/^\.*$/.test(folder));
    if (folders.at(-1) === name) folders.pop();
    return [name, ...folders.map((_, k) => [...folders.slice(-1 - k), name].join('/'))];
  });
  const uses = rollup(
    forms.flat(),
    ({ length }) => length,
    (form) => form,
  );
  const names = [...taken];
  for (const candidates of forms)
    names.push(
      unusedName(candidates.find((form) => uses.get(form) === 1 && !taken.includes(form)) ?? candidates[0], names),
    );
  return names.slice(taken.length);
}

const qualified = (name: string, traits: readonly string[]) =>
  traits.length ? `${name} (${traits.join(', ')})` : name;

/** Without its citation. */
const shortName = ({ name }: Pick<Item, 'name'>) => name.replace(/ \([^()]* et al\.[^()]*\)/, '');

const priorTraits = (gaussians: Item['lite']['priors'] = {}) =>
  Object.entries(gaussians).map(([name, prior]) =>
    prior ? `${name} = ${prior.mean}${prior.sd ? ` ± ${prior.sd}` : ''}` : `no prior on ${name}`,
  );

export function rangeText(name: string, lower?: number | null, upper?: number | null): string {
  const [from, to] = [lower, upper].map((edge) => (Number.isFinite(edge) ? `${edge}` : undefined));
  if (from && to) return `${from} < ${name} < ${to}`;
  return from ? `${name} > ${from}` : `${name} < ${to}`;
}

/** Beyond this many, data sets are counted and not listed. */
const MOST_LISTED = 2;

export function chainName({ items, sample }: Workspace): string {
  const { model, recipe, priors, shared, sampler, seed } = sample;
  const used = items.filter(({ sampled }) => sampled);
  const unused = items.filter(({ sampled, source }) => !sampled && source.kind === 'data');
  const isListed = used.length <= MOST_LISTED;
  const data = isListed ? used.map(shortName).join(' + ') : `${used.length} data sets`;
  return qualified(model === 'none' ? data : `${modelNamed(model).title}, ${data}`, [
    ...(isListed || unused.length > MOST_LISTED ? [] : unused.map((item) => `no ${shortName(item)}`)),
    ...used.flatMap(({ variant = 'default', cuts }) => [...(variant === 'default' ? [] : [variant]), ...cuts]),
    ...priorTraits(priors.gaussians),
    ...boundsIn(priors).map((bounds) => rangeText(...bounds)),
    ...shared.map((name) => `one ${name}`),
    ...(recipe ? [] : ['no recipe']),
    ...(sampler === 'metropolis' ? ['Metropolis'] : []),
    ...(seed === 1 ? [] : [`seed ${seed}`]),
  ]);
}

export function liteName(item: Item): string {
  const { cuts = [], bandsOff = [], typesOff = [], foregroundsOff = [], foregrounds = [], ellRange } = item.lite;
  const { lower, upper } = ellRange ?? {};
  return qualified(`${shortName(item)} lite`, [
    ...cuts,
    ...[...bandsOff.map((band) => `${band} GHz`), ...typesOff, ...foregroundsOff].map((off) => `no ${off}`),
    ...(Number.isFinite(lower ?? upper) ? [rangeText('ell', lower, upper)] : []),
    ...foregrounds.map(({ formula }) => `with ${formula}`),
    ...priorTraits(item.lite.priors),
    ...(item.lite.fromFull ? ['from full'] : []),
    ...(item.calibration === 'unity' ? ['calibration on 1'] : []),
  ]);
}

export function fitName({ name, fit: { map = 'none', parameters }, settings: { cut } }: Item): string {
  const fitted = parameters && ['none', 'auto'].includes(map) ? parameters : [];
  return qualified(`${name} fit`, [
    ...(map === 'none' ? [] : [`${map} map`]),
    ...(fitted.length > 3 ? [`${fitted.length} parameters`] : fitted),
    ...(cut ? [cut] : []),
  ]);
}
