import { InputError } from '../errors';
import { constant, namesIn, substitute } from '../formula/expression';
import { parse } from '../formula/parse';
import { type BandPowers, binsOf, ELL, type Step, selectBins } from '../likelihoods/band-powers';
import { type PriorSettings, withUserPriors } from '../likelihoods/prior-settings';
import { applyHints } from '../likelihoods/selection';
import { parametersOf, termsOf } from '../likelihoods/terms';
import type { MultiFrequency } from './problem';

/** D_ℓ in μK², as a formula of `ell`, the two bands' frequencies `nu1` and `nu2` in GHz, and new parameters. */
export interface TypedForeground {
  formula: string;
  /** The types of spectrum that it adds to. */
  types: string[];
}

/** What the user has changed about a multi-frequency data set. */
export interface LiteSettings {
  /** candl's selection hints. */
  hints?: string[];
  /** Frequency bands, types of spectrum, and the labels of foregrounds, that are switched off. */
  bandsOff?: string[];
  typesOff?: string[];
  foregroundsOff?: string[];
  ellRange?: { lower?: number | null; upper?: number | null };
  priors?: PriorSettings['gaussians'];
  foregrounds?: TypedForeground[];
  /** Start from the full variant, even if there is one made for reconstruction. */
  fromFull?: boolean;
}

/** The mean effective frequency of a band over the kinds of source, or else the number in its name. */
function frequencyOf({ frequencies = {}, name }: BandPowers, band: string): number {
  const stated = Object.values(frequencies).flatMap((bands) => bands[band] ?? []);
  const frequency = stated.length ? stated.reduce((a, b) => a + b) / stated.length : Number.parseFloat(band);
  if (!(frequency > 0)) throw new InputError(`${name} gives no frequency for the band ${band}`);
  return frequency;
}

function typedStep(set: BandPowers, { formula: text, types }: TypedForeground): Step {
  const expression = parse(text);
  const entries = set.blocks
    .filter(({ type }) => types.includes(type))
    .map(({ name, bands }) => {
      const frequencies = new Map(bands.map((band, k) => [`nu${k + 1}`, constant(frequencyOf(set, band))]));
      return [name, { amplitude: constant(1), shape: { formula: substitute(expression, frequencies) } }] as const;
    });
  return { label: text, kind: 'add', components: new Map(entries) };
}

function customiseSet(whole: BandPowers, settings: LiteSettings): BandPowers {
  const {
    hints = [],
    bandsOff = [],
    typesOff = [],
    foregroundsOff = [],
    ellRange,
    priors,
    foregrounds = [],
  } = settings;
  const hinted = applyHints(whole, hints);
  const keep = binsOf(hinted).map(
    ({ block: { type, bands }, ell }) =>
      !typesOff.includes(type) &&
      !bands.some((band) => bandsOff.includes(band)) &&
      ell >= (ellRange?.lower ?? 0) &&
      ell <= (ellRange?.upper ?? Infinity),
  );
  if (!keep.includes(true)) throw new InputError(`The cuts leave no band power of ${whole.name}`);
  const set = selectBins(hinted, keep);

  const remaining = set.steps.filter(({ label }) => !foregroundsOff.includes(label));
  const amplitudes = remaining.flatMap((step) =>
    step.kind === 'add' && !step.needs
      ? namesIn(...[...step.components.values()].map(({ amplitude }) => amplitude))
      : [],
  );
  // A correlation goes with either of the things that it correlates.
  const kept = remaining.filter(
    (step) => step.kind !== 'add' || (step.needs ?? []).every((name) => amplitudes.includes(name)),
  );
  const calibration = kept.findIndex(({ kind }) => kind === 'multiply');
  const steps = kept.toSpliced(
    calibration < 0 ? kept.length : calibration,
    0,
    ...foregrounds.map((own) => typedStep(set, own)),
  );

  const before = [
    ...parametersOf(termsOf({ blocks: whole.blocks, steps: whole.steps.filter(({ kind }) => kind !== 'slope') })),
    ...namesIn(...whole.priors.flatMap(({ quantities }) => quantities)),
  ];
  const added = namesIn(...foregrounds.map(({ formula }) => parse(formula))).filter(
    (name) => ![ELL, 'nu1', 'nu2', ...before].includes(name),
  );
  // The two variants name their calibrations differently, so each takes the priors that concern it.
  const own = Object.entries(priors ?? {}).filter(([name]) => before.includes(name) || added.includes(name));
  return {
    ...set,
    steps,
    priors: withUserPriors(set.priors, Object.fromEntries(own), [...before, ...added]),
    hints: new Map([
      ...added.map((name) => [name, { start: 1, step: 1 }] as const).filter(([name]) => !priors?.[name]),
      ...set.hints,
    ]),
  };
}

export function customise({ full, reconstruction }: MultiFrequency, settings: LiteSettings): MultiFrequency {
  return {
    full: customiseSet(full, settings),
    reconstruction: reconstruction && !settings.fromFull ? customiseSet(reconstruction, settings) : undefined,
  };
}
