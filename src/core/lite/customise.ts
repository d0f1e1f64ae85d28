import { InputError } from '../errors';
import { constant, namesIn, substitute } from '../formula/expression';
import { parse } from '../formula/parse';
import { type BandPowers, binsOf, ELL, type Step, selectBins } from '../likelihoods/bandpowers/band-powers';
import { applyCuts } from '../likelihoods/bandpowers/selection';
import { parametersOf, termsOf } from '../likelihoods/bandpowers/terms';
import { withUserPriors } from '../likelihoods/prior-settings';
import { cosmologicalNames } from '../theory/lcdm';
import type { MultiFrequency } from './problem';
import { LiteSettings, TypedForeground } from './settings';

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

const parametersIn = ({ blocks, steps, priors }: BandPowers) => [
  ...parametersOf(termsOf({ blocks, steps: steps.filter(({ kind }) => kind !== 'slope') })),
  ...namesIn(...priors.flatMap(({ quantities }) => quantities)),
];

export const typedParameters = (foregrounds: readonly TypedForeground[]) =>
  namesIn(...foregrounds.map(({ formula }) => parse(formula))).filter((name) => ![ELL, 'nu1', 'nu2'].includes(name));

const namesInPrior = (text: string, known: readonly string[]) => (known.includes(text) ? [text] : namesIn(parse(text)));

/** A name that matches nothing would change nothing, and pass for a test that the result had survived. */
function assertKnown(set: BandPowers, settings: LiteSettings): void {
  const { bandsOff = [], typesOff = [], foregroundsOff = [], foregrounds = [], priors = {} } = settings;
  const parameters = [...parametersIn(set), ...typedParameters(foregrounds)];
  const checks: [what: string, given: string[], known: string[]][] = [
    ['band', bandsOff, set.blocks.flatMap(({ bands }) => bands)],
    ['spectrum', [...typesOff, ...foregrounds.flatMap(({ types }) => types)], set.blocks.map(({ type }) => type)],
    ['foreground', foregroundsOff, set.steps.map(({ label }) => label)],
    [
      'parameter',
      Object.keys(priors)
        .flatMap((text) => namesInPrior(text, parameters))
        .filter((name) => !cosmologicalNames().includes(name)),
      parameters,
    ],
  ];
  for (const [what, given, known] of checks) {
    const stray = given.find((name) => !known.includes(name));
    if (stray !== undefined)
      throw new InputError(
        `The reconstruction of ${set.name} has no ${what} “${stray}”. It has ${[...new Set(known)].join(', ')}.`,
      );
  }
}

function customiseSet(whole: BandPowers, settings: LiteSettings): BandPowers {
  const { cuts = [], bandsOff = [], typesOff = [], foregroundsOff = [], ellRange, priors, foregrounds = [] } = settings;
  const [lowest, highest] = [ellRange?.lower ?? 0, ellRange?.upper ?? Infinity];
  if (lowest > highest) throw new InputError(`The lowest ℓ, ${lowest}, is above the highest, ${highest}`);
  const selected = applyCuts(whole, cuts);
  const keep = binsOf(selected).map(
    ({ block: { type, bands }, ell }) =>
      !typesOff.includes(type) && !bands.some((band) => bandsOff.includes(band)) && ell >= lowest && ell <= highest,
  );
  if (!keep.includes(true)) throw new InputError(`The cuts leave no band power of ${whole.name}`);
  const set = selectBins(selected, keep);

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
    ...foregrounds.map((foreground) => typedStep(set, foreground)),
  );

  const before = parametersIn(whole);
  const added = typedParameters(foregrounds).filter((name) => !before.includes(name));
  const known = [...before, ...added, ...cosmologicalNames()];
  // The two variants name their calibrations differently, so each takes the priors that concern it.
  const concerning = Object.entries(priors ?? {}).filter(([text]) =>
    namesInPrior(text, known).every((name) => known.includes(name)),
  );
  return {
    ...set,
    steps,
    priors: withUserPriors(set.priors, Object.fromEntries(concerning), known),
    hints: new Map([
      ...added.map((name) => [name, { start: 1, step: 1 }] as const).filter(([name]) => !priors?.[name]),
      ...set.hints,
    ]),
  };
}

export function customise({ full, reconstruction }: MultiFrequency, settings: LiteSettings): MultiFrequency {
  assertKnown(settings.fromFull ? full : (reconstruction ?? full), settings);
  return {
    full: customiseSet(full, settings),
    reconstruction: reconstruction && !settings.fromFull ? customiseSet(reconstruction, settings) : undefined,
  };
}
