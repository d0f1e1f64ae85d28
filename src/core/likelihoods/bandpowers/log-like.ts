import { InputError } from '../../errors';
import { total } from '../../formula/expression';
import { evaluate } from '../../formula/program';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { row, sum, vector } from '../../numerics/matrix';
import type { Spectra, Values } from '../../theory/theory';
import { nuisanceParameters } from '../nuisance';
import { penaltyOf } from '../prior';
import { type BandPowers, binsOf, selectBins } from './band-powers';
import { BinnedModel } from './binned-model';
import { noiseModel } from './noise';
import { binSpectra, parametersOf, termsOf } from './terms';

/** A band that loses more of its window than this cannot be predicted. */
const MOST_LOST = 0.01;

/** Drops the bands that a theory with these spectra cannot predict, and reports window weight beyond its last multipole. */
export function withinReach(set: BandPowers, lengths: Partial<Record<string, number>>): BandPowers {
  const lost = set.blocks.flatMap(({ type, signals, ells }) => {
    const main = signals.find((signal) => signal.type === type);
    const length = lengths[type];
    if (!main || length === undefined) return Array.from(ells, () => 1);
    return [
      ...vector(
        ells.length,
        (bin) => Math.abs(sum(row(main.windows, bin).subarray(length)) / sum(row(main.windows, bin))) || 0,
      ),
    ];
  });
  const keep = lost.map((share) => share <= MOST_LOST);
  const dropped = binsOf(set).filter((_, i) => !keep[i]);
  const types = [...new Set(dropped.map(({ block }) => block.type))].join(', ');
  if (!keep.includes(true)) throw new InputError(`${set.name}: the theory predicts none of its bands (${types})`);
  const notices: Notice[] = [];
  if (dropped.length) notices.push(notice('beyond-reach', { name: set.name, bands: dropped.length, types }));
  const most = Math.max(...lost.filter((_, i) => keep[i]));
  if (most > 1e-6) notices.push(notice('window-lost', { name: set.name, percent: (100 * most).toPrecision(2) }));
  const kept = selectBins(set, keep);
  const blocks = kept.blocks.map((block) => ({
    ...block,
    signals: block.signals.filter(({ type }) => lengths[type] !== undefined),
  }));
  return { ...kept, blocks, notices: [...set.notices, ...notices] };
}

export interface LogLike {
  /** ln L with the priors, without 2π. */
  logLike: number;
  /** Of the band powers alone. */
  chi2: number;
  /** −ln of the priors. */
  penalty: number;
  model: Float64Array;
  /** The nuisance parameters that it depends on. */
  parameters: string[];
  notices: Notice[];
}

/** The likelihood of given spectra. Nuisance parameters that are not given take their priors' centres. */
export function logLike(whole: BandPowers, spectra: Spectra, given: Values): LogLike {
  const set = withinReach(
    whole,
    Object.fromEntries(Object.entries(spectra).map(([type, { length }]) => [type, length])),
  );
  const terms = termsOf(set);
  const parameters = nuisanceParameters(
    parametersOf(terms),
    set.priors,
    new Map([...set.hints].map(([name, { start }]) => [name, { start }])),
  );
  const values = Object.fromEntries(parameters.map(({ name, start }) => [name, given[name] ?? start]));
  const defaulted = parameters.filter(({ name }) => !(name in given)).map(({ name, start }) => `${name} = ${start}`);
  const model = new BinnedModel(terms, Object.keys(values)).predict(
    Float64Array.from(Object.values(values)),
    binSpectra(terms, spectra),
  );
  const { value, chi2 } = noiseModel(set.noise).at(model);
  const penalty = evaluate(total(set.priors.map(penaltyOf)), values);
  if (!Number.isFinite(value + penalty))
    throw new InputError(`${set.name}: the likelihood is zero or undefined at these parameter values`);
  const notices = defaulted.length ? [...set.notices, notice('values-assumed', { values: defaulted })] : set.notices;
  return { logLike: -value - penalty, chi2, penalty, model, notices, parameters: Object.keys(values) };
}

/** Several sets under one spectrum. A value is given to every set that has its name. A prior on the cosmology counts once. */
export function jointLogLike(
  sets: readonly BandPowers[],
  spectra: Spectra,
  given: Values,
  cosmological: readonly string[],
) {
  const counted = new Set<string>();
  const parts = sets.map((set) => {
    const common = [...cosmological, ...(set.shared ?? [])];
    const priors = set.priors.filter(({ names }) => !counted.has(names.join()));
    for (const { names } of priors) if (names.every((name) => common.includes(name))) counted.add(names.join());
    return { name: set.name, ...logLike({ ...set, priors }, spectra, given) };
  });
  const known = [...new Set(parts.flatMap(({ parameters }) => parameters))];
  const stray = Object.keys(given).find((name) => !known.includes(name) && !cosmological.includes(name));
  if (stray) throw new InputError(`These data have no parameter “${stray}”. They have ${known.join(', ') || 'none'}.`);
  const totalOf = (key: 'logLike' | 'chi2' | 'penalty') => sum(parts.map((part) => part[key]));
  return { logLike: totalOf('logLike'), chi2: totalOf('chi2'), penalty: totalOf('penalty'), parts };
}
