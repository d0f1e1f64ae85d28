import type { Spectra } from '../cosmology/emulator';
import type { Values } from '../cosmology/theory';
import { count, InputError, info, type Notice, warning } from '../errors';
import { total } from '../formula/expression';
import { evaluate } from '../formula/program';
import { row, sum, vector } from '../numerics/matrix';
import { type BandPowers, binsOf, selectBins } from './band-powers';
import { BinnedModel } from './binned-model';
import { noiseModel } from './noise';
import { nuisanceParameters } from './nuisance';
import { penaltyOf } from './prior';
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
  if (dropped.length)
    notices.push(
      warning(
        `${set.name}: ${count(dropped.length, 'band')} (${types}) left out, as the theory lacks their spectrum or multipoles.`,
      ),
    );
  const most = Math.max(...lost.filter((_, i) => keep[i]));
  if (most > 1e-6)
    notices.push(
      info(
        `${set.name}: up to ${(100 * most).toPrecision(2)}% of a window lies beyond the theory’s last multipole, and is lost.`,
      ),
    );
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
  const notices = defaulted.length
    ? [...set.notices, info(`Not set, so taken as ${defaulted.join(', ')}.`)]
    : set.notices;
  return { logLike: -value - penalty, chi2, penalty, model, notices, parameters: Object.keys(values) };
}
