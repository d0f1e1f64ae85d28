import type { Parameter } from '../chains/chain';
import type { FreeParameter } from '../cosmology/models';
import type { Theory } from '../cosmology/theory';
import { InputError, info, type Notice, warning } from '../errors';
import { type Cut, isBounded } from '../formula/cut';
import { derivative } from '../formula/derivative';
import { constant, type Expression, namesIn, substitute, total, variable } from '../formula/expression';
import { formula, parse, resolve } from '../formula/parse';
import { evaluate } from '../formula/program';
import { range, submatrix } from '../numerics/matrix';
import { type BandPowers, binsOf, type NuisanceHint } from './band-powers';
import { withinReach } from './log-like';
import type { Noise } from './noise';
import { nuisanceParameters } from './nuisance';
import { describePrior, gaussianPrior, type Prior, penaltyOf, pinnedBy, substitutePriors } from './prior';
import { type ReducedEmulator, reduceEmulator } from './reduction';
import { isCmb, parametersOf, substituteTerms, type Term, termsOf } from './terms';

/** A likelihood that is a formula of the model's quantities: BAO, or a normal fit. */
export interface FormulaLikelihood {
  kind: 'formula';
  name: string;
  /** −ln L. */
  penalty: Expression;
  cuts: Cut[];
  points: number;
  /** Priors that it already holds, by their quantities' names. */
  contains: string[];
  notices: Notice[];
}

/** What the user has said about priors. A Gaussian replaces any that the data put on the same quantity; null removes it. */
export interface PriorSettings {
  gaussians?: Record<string, { mean: number; sd: number } | null>;
  bounds?: Record<string, { lower?: number | null; upper?: number | null }>;
}

/** All that a sampler needs, as plain data. Expressions are of the coordinates. */
export interface Problem {
  coordinates: FreeParameter[];
  /** The chain's columns. */
  outputs: { parameter: Parameter; expression: Expression }[];
  cuts: Cut[];
  /** The emulator's range, among the cuts. */
  box: Cut[];
  /** −ln of each prior and formula likelihood. */
  penalties: { name: string; expression: Expression; points: number }[];
  /** ln |∂parameters/∂coordinates|. */
  logJacobian: Expression;
  amplitude: Expression;
  inputs: Expression[];
  emulator?: ReducedEmulator;
  bands: { name: string; terms: Term[]; noise: Noise; bins: { spectrum: string; type: string; ell: number }[] }[];
  /** The Gaussian priors in force. */
  priors: Prior[];
  notices: Notice[];
}

/** Marginalises a prior over one of its quantities. */
function without(prior: Prior, name: string): Prior[] {
  const kept = range(0, prior.names.length).filter((i) => prior.names[i] !== name && prior.names[i] !== `log(${name})`);
  const pick = <T>(values: T[]) => kept.map((i) => values[i]);
  if (kept.length === 0) return [];
  return [
    {
      names: pick(prior.names),
      quantities: pick(prior.quantities),
      centre: pick(prior.centre),
      covariance: submatrix(prior.covariance, kept),
    },
  ];
}

export function withUserPriors(
  priors: readonly Prior[],
  gaussians: PriorSettings['gaussians'],
  known: readonly string[],
): Prior[] {
  return Object.entries(gaussians ?? {}).reduce(
    (result, [text, gaussian]) => {
      const others = result.flatMap((prior) => without(prior, text));
      if (!gaussian) return others;
      if (!(gaussian.sd >= 0 && Number.isFinite(gaussian.mean + gaussian.sd)))
        throw new InputError(`The prior on ${text} needs a mean and a width that is not negative`);
      const quantity = known.includes(text) ? variable(text) : parse(text, known);
      if (gaussian.sd === 0 && quantity.kind !== 'name')
        throw new InputError(`The prior on ${text} needs a width: only a sampled parameter can be fixed`);
      return [...others, gaussianPrior(text, quantity, gaussian.mean, gaussian.sd)];
    },
    [...priors],
  );
}

/** A prior that several data sets carry counts once. */
function mergePriors(sets: readonly BandPowers[], contained: readonly string[], notices: Notice[]): Prior[] {
  const merged = new Map<string, Prior>();
  for (const prior of [
    ...sets.flatMap(({ priors }) => priors),
    ...sets.flatMap(({ samplingPriors = [] }) => samplingPriors),
  ]) {
    const key = prior.names.join(', ');
    const known = merged.get(key);
    if (contained.includes(key)) notices.push(info(`The prior on ${key} counts once: a normal fit already holds it.`));
    else if (!known) merged.set(key, prior);
    else if (describePrior(known) === describePrior(prior))
      notices.push(info(`The prior on ${key} comes with several data sets, and counts once.`));
    else
      notices.push(
        warning(
          `The data sets disagree on a prior: ${describePrior(known)} is used, and ${describePrior(prior)} is not.`,
        ),
      );
  }
  return [...merged.values()];
}

/** The coordinates that the model prefers, and its free parameters as expressions of them. Walks are triangular maps. */
function walkOf(theory: Theory, parameters: FreeParameter[], usable: boolean) {
  const { walk } = theory.model;
  if (!walk || !usable)
    return { coordinates: parameters, values: new Map<string, Expression>(), logJacobian: constant(0) };
  const starts = Object.fromEntries(parameters.map(({ name, start }) => [name, start]));
  const inverse = resolve(walk.inverse);
  const replaced = Object.entries(walk.replacing).filter(([own, replacement]) => own !== replacement);
  const coordinates = parameters.map((own): FreeParameter => {
    const name = walk.replacing[own.name] ?? own.name;
    if (name === own.name) return own;
    const forward = theory.quantity(name);
    const step = Math.abs(evaluate(derivative(forward, own.name), starts)) * own.step;
    return {
      ...(theory.model.derived.find((other) => other.name === name) as Parameter),
      start: evaluate(forward, starts),
      step,
    };
  });
  const values = new Map(replaced.map(([own]) => [own, inverse.get(own) as Expression]));
  const slopes = replaced.map(([own, replacement]) => derivative(inverse.get(own) as Expression, replacement));
  const logJacobian = formula`log(abs(${slopes.reduce((a, b) => formula`${a} * ${b}`)}))`;
  return { coordinates, values, logJacobian };
}

export function buildProblem(
  theory: Theory,
  data: readonly (BandPowers | FormulaLikelihood)[],
  settings: PriorSettings,
): Problem {
  const { model, emulator, quantities } = theory;
  const reach = Object.fromEntries(emulator.header.spectra.map((type) => [type, emulator.interpolator.length]));
  const sets = data.filter((item) => item.kind === 'bandpowers').map((set) => withinReach(set, reach));
  const formulas = data.filter((item) => item.kind === 'formula');
  const notices = [...sets, ...formulas].flatMap((item) => item.notices);
  const allTerms = sets.map(termsOf);
  const modelNames = [...model.free, ...model.derived].map(({ name }) => name);
  const ownPriors = mergePriors(
    sets,
    formulas.flatMap(({ contains }) => contains),
    notices,
  );
  const stated = withUserPriors(ownPriors, settings.gaussians, [...modelNames, ...parametersOf(allTerms.flat())]);

  const pinned = pinnedBy(stated);
  const derivedPin = model.derived.find(({ name }) => pinned.has(name));
  if (derivedPin) throw new InputError(`${derivedPin.name} is derived, so it cannot be fixed; give its prior a width`);
  const priors = substitutePriors(stated, pinned);
  const hints = new Map<string, NuisanceHint>(sets.flatMap((set) => [...set.hints]));
  const userCuts: Cut[] = [];
  for (const [name, { lower, upper }] of Object.entries(settings.bounds ?? {})) {
    const own = hints.get(name);
    if (modelNames.includes(name))
      userCuts.push({ name, expression: theory.quantity(name), lower: lower ?? -Infinity, upper: upper ?? Infinity });
    else
      hints.set(name, {
        ...own,
        lower: Math.max(lower ?? -Infinity, own?.lower ?? -Infinity),
        upper: Math.min(upper ?? Infinity, own?.upper ?? Infinity),
      });
  }
  const narrowed = <T extends Parameter>(own: T): T => {
    const cut = userCuts.find(({ name }) => name === own.name);
    return cut ? { ...own, lower: Math.max(own.lower, cut.lower), upper: Math.min(own.upper, cut.upper) } : own;
  };
  const nuisance = nuisanceParameters(
    parametersOf(allTerms.flat()),
    priors,
    hints,
    (name) => modelNames.includes(name) || pinned.has(name),
  );
  const parameters = [...model.free.filter(({ name }) => !pinned.has(name)).map(narrowed), ...nuisance];
  const empty = parameters.find(({ lower, upper }) => !(lower < upper));
  if (empty) throw new InputError(`The bounds on ${empty.name} leave no range`);

  const { coordinates, values, logJacobian } = walkOf(
    theory,
    parameters,
    !model.free.some(({ name }) => pinned.has(name)),
  );
  const inCoordinates = (expression: Expression) => substitute(substitute(expression, pinned), values);
  const ofQuantities = (expression: Expression) => inCoordinates(substitute(expression, quantities));
  const cutOf = (cut: Cut) => ({ ...cut, expression: inCoordinates(cut.expression) });
  const nuisanceCuts = nuisance
    .filter(isBounded)
    .map(({ name, lower, upper }) => ({ name, lower, upper, expression: variable(name) }));
  const cmbTerms = allTerms.flat().filter(isCmb);
  const outputs = [...parameters, ...model.derived.map(narrowed)].map(
    ({ name, label, derived, lower, upper, quantity }) => ({
      parameter: { name, label, derived, lower, upper, quantity },
      expression: ofQuantities(variable(name)),
    }),
  );
  return {
    coordinates,
    outputs: outputs.filter(({ expression }) => namesIn(expression).length > 0),
    cuts: [...theory.cuts, ...userCuts, ...nuisanceCuts, ...formulas.flatMap(({ cuts }) => cuts)].map(cutOf),
    box: theory.box.map(cutOf),
    penalties: [
      { name: 'Priors', expression: ofQuantities(total(priors.map(penaltyOf))), points: 0 },
      ...formulas.map(({ name, penalty, points }) => ({ name, expression: inCoordinates(penalty), points })),
    ],
    logJacobian,
    amplitude: inCoordinates(theory.quantity('amplitude')),
    inputs: theory.inputs.map(inCoordinates),
    emulator: cmbTerms.length ? reduceEmulator(theory, cmbTerms) : undefined,
    bands: sets.map((set, k) => ({
      name: set.name,
      noise: set.noise,
      terms: substituteTerms(allTerms[k], pinned),
      bins: binsOf(set).map(({ block, ell }) => ({ spectrum: block.name, type: block.type, ell })),
    })),
    priors: stated,
    notices,
  };
}
