import type { Parameter } from '../../chains/chain';
import { parseNumber } from '../text/decimal';
import type { RunOrigin } from './origin';
import { heldAmong } from './origin';

export const isCosmosisHeader = (names: string[]) => names.length > 1 && /^\w+--\S+$/.test(names[0]);

/** The last value that a `#key=value` line gives. They stand before, among and after the rows. */
export const statedIn = (lines: readonly string[], key: string) =>
  lines
    .findLast((line) => line.startsWith(`#${key}=`))
    ?.slice(key.length + 2)
    .match(/^[^\s,;]*/)?.[0];

/** The copy of one of the run's ini files, as the words of each value by lower-case `section--name`. */
function iniIn(preamble: readonly string[], file: 'PARAMS' | 'VALUES' | 'PRIORS'): Map<string, string[]> {
  const values = new Map<string, string[]>();
  const [start, end] = ['START', 'END'].map((mark) =>
    preamble.findIndex((line) => line.includes(`${mark}_OF_${file}_INI`)),
  );
  let section = '';
  for (const line of start < 0 ? [] : preamble.slice(start + 1, end)) {
    section = /^##\s*\[(.+)\]/.exec(line)?.[1] ?? section;
    const [, name, text] = /^##\s*([^\s=:;#]+)\s*[=:]([^;#]*)/.exec(line) ?? [];
    if (name) values.set(`${section}--${name}`.toLowerCase(), text.trim().split(/\s+/));
  }
  return values;
}

/** CosmoSIS goes by the first three letters of a prior's kind. */
function priorOf([kind = '', ...words]: string[] = []): Partial<Parameter> {
  const [a = Number.NaN, b = Number.NaN] = words.map(parseNumber);
  if (/^exp/i.test(kind)) return { lower: 0 };
  if (/^(uni|one)/i.test(kind) && a < b) return { lower: a, upper: b };
  return /^(gau|nor)/i.test(kind) && Number.isFinite(a) && b > 0 ? { prior: { mean: a, sd: b } } : {};
}

/** What the header says of a sampled parameter: its prior, cut to the range in the values file. */
export function priorsIn(preamble: readonly string[]): (name: string) => Partial<Parameter> {
  const [values, priors] = [iniIn(preamble, 'VALUES'), iniIn(preamble, 'PRIORS')];
  return (name) => {
    const numbers = values.get(name.toLowerCase())?.map(parseNumber) ?? [];
    const [least = -Infinity, , most = Infinity] =
      numbers.length === 3 && numbers.every(Number.isFinite) ? numbers : [];
    const { lower = least, upper = most, prior } = priorOf(priors.get(name.toLowerCase()));
    return { lower: Math.max(lower, least), upper: Math.min(upper, most), prior };
  };
}

const COSMOLOGY = /^cosmological_parameters--/i;

export function originIn(preamble: readonly string[], names: readonly string[]): RunOrigin {
  const [pipeline, values] = [iniIn(preamble, 'PARAMS'), iniIn(preamble, 'VALUES')];
  const fixed = [...values].filter(([name, words]) => COSMOLOGY.test(name) && words.length === 1);
  const columns = names.flatMap((name) => /^likelihoods--(.*)_like$/i.exec(name)?.[1] ?? []);
  return {
    cosmological: names.filter((name) => COSMOLOGY.test(name)),
    held: fixed.length
      ? heldAmong(
          fixed.map(([name, [word]]) => [name, parseNumber(word)]),
          'cosmosis',
        )
      : undefined,
    // Where it lists no likelihoods, they are among its modules.
    likelihoods: [pipeline.get('pipeline--likelihoods'), columns, pipeline.get('pipeline--modules')].find(
      (list) => list?.[0],
    ),
  };
}
