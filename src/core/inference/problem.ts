// Likelihoods, a theory and priors, as one posterior.
import type { Parameter } from '../chains/chain';
import { InputError } from '../errors';
import { type Cut, isBounded } from '../formula/cut';
import { type Expression, namesIn, substitute, total, variable } from '../formula/expression';
import { substituteTerms } from '../likelihoods/bandpowers/terms';
import type { BandTerm, Likelihood } from '../likelihoods/likelihood';
import { nuisanceParameters } from '../likelihoods/nuisance';
import { type Prior, penaltyOf, pinnedBy, priorOn, substitutePriors } from '../likelihoods/prior';
import { mergePriors, narrowed, noticesUnder, type PriorSettings, withUserPriors } from '../likelihoods/prior-settings';
import type { Notice } from '../notices/notice';
import type { BinnedSpectra } from '../theory/binned-spectra';
import type { FreeParameter } from '../theory/model';
import type { Prediction, Theory } from '../theory/theory';
import { coordinatesFor } from './coordinates';

/** All that a sampler needs, as plain data. Expressions are of the coordinates. */
export interface Problem {
  coordinates: FreeParameter[];
  /** The chain's columns. */
  outputs: { parameter: Parameter; expression: Expression }[];
  /** Each of the model's free parameters, fixed ones too. */
  cosmology: [name: string, value: Expression][];
  cuts: Cut[];
  /** The theory's range, which the cuts include, and those of its edges that are also the model's priors. */
  range: Cut[];
  physicalEdges: string[];
  /** −ln of the priors, and of each formula likelihood. */
  penalties: { name: string; expression: Expression; points?: number }[];
  /** ln |∂parameters/∂coordinates|. */
  logJacobian: Expression;
  spectra?: BinnedSpectra;
  bands: (BandTerm & { name: string })[];
  /** The Gaussian priors in force. */
  priors: Prior[];
  notices: Notice[];
}

function refuse(): never {
  throw new InputError('That needs a cosmological model');
}

function predictionFor(
  theory: Theory | undefined,
  likelihoods: readonly Likelihood[],
  fixed: ReadonlyMap<string, Expression>,
): Prediction {
  const needy = likelihoods.find(({ needs }) => needs.length > 0);
  if (!theory && needy) throw new InputError(`${needy.name} needs a cosmological model`);
  return (
    theory?.bind(
      likelihoods.flatMap(({ needs }) => needs),
      fixed,
    ) ?? { quantity: refuse, distances: refuse }
  );
}

/** The priors in force, what they fix, and the parameters that are left to sample. */
function parameterSpace(theory: Theory | undefined, likelihoods: readonly Likelihood[], settings: PriorSettings) {
  const notices = likelihoods.flatMap((likelihood) => likelihood.notices ?? []);
  const { free = [], derived = [] } = theory?.model ?? {};
  const modelNames = [...free, ...derived].map(({ name }) => name);
  const dataNames = likelihoods.flatMap(({ parameters }) => parameters);
  const carried = mergePriors(
    likelihoods.flatMap(({ priors = [] }) => priors),
    notices,
  );
  const stated = withUserPriors(carried, settings.gaussians, [...modelNames, ...dataNames]);
  const fixed = pinnedBy(stated);
  const fixedDerived = derived.find(({ name }) => fixed.has(name));
  if (fixedDerived)
    throw new InputError(`${fixedDerived.name} is derived, so it cannot be fixed; give its prior a width`);
  for (const { name, lower, upper } of free) {
    const value = fixed.get(name);
    if (value?.kind === 'number' && !(value.value >= lower && value.value <= upper))
      throw new InputError(`${name} cannot be fixed at ${value.value}: the model’s range is ${lower} to ${upper}`);
  }
  const priors = substitutePriors(stated, fixed);
  const hints = new Map(likelihoods.flatMap((likelihood) => [...(likelihood.hints ?? [])]));
  const nuisance = nuisanceParameters(dataNames, priors, hints, (name) => modelNames.includes(name) || fixed.has(name));
  const sampled = [...free.filter(({ name }) => !fixed.has(name)), ...nuisance];
  if (sampled.length === 0) throw new InputError('Every parameter is fixed, so there is nothing to sample');
  const unknown = Object.keys(settings.bounds ?? {}).find(
    (bounded) => ![...sampled, ...derived].some(({ name }) => name === bounded),
  );
  if (unknown) throw new InputError(`There is no free parameter “${unknown}” to bound`);
  return {
    notices: noticesUnder(notices, carried, settings.gaussians),
    stated,
    priors,
    fixed,
    sampled: sampled.map((parameter) => narrowed(parameter, settings)),
    derived: derived.map((parameter) => narrowed(parameter, settings)),
  };
}

/** A parameter as the chain describes it, with any Gaussian prior that is on it alone. */
function described({ name, label, derived, lower, upper, quantity }: Parameter, priors: readonly Prior[]): Parameter {
  const prior = priorOn(
    priors.filter(({ quantities }) => quantities.length === 1 && quantities[0].kind === 'name'),
    name,
  );
  return { name, label, derived, lower, upper, quantity, prior: prior && { mean: prior.centre, sd: prior.sd } };
}

export function buildProblem(
  theory: Theory | undefined,
  likelihoods: readonly Likelihood[],
  settings: PriorSettings,
): Problem {
  const { notices, stated, priors, fixed, sampled, derived } = parameterSpace(theory, likelihoods, settings);
  const prediction = predictionFor(theory, likelihoods, fixed);
  const terms = likelihoods.map((likelihood) => ({ name: likelihood.name, ...likelihood.term(prediction) }));
  const formulas = terms.filter((term) => term.kind === 'formula');

  const { coordinates, replaced, logJacobian } = coordinatesFor(theory, sampled);
  const inCoordinates = (expression: Expression) => substitute(substitute(expression, fixed), replaced);
  const ofQuantities = (expression: Expression) =>
    inCoordinates(substitute(expression, theory?.quantities ?? new Map()));
  const cutOf = (cut: Cut) => ({ ...cut, expression: inCoordinates(cut.expression) });
  const outputs = [...sampled, ...derived].map((parameter) => ({
    parameter: described(parameter, priors),
    expression: ofQuantities(variable(parameter.name)),
  }));
  const bounds = outputs
    .filter(({ parameter }) => isBounded(parameter))
    .map(({ parameter: { name, lower, upper }, expression }) => ({ name, lower, upper, expression }));
  const { spectra } = prediction;
  return {
    coordinates,
    outputs: outputs.filter(({ expression }) => namesIn(expression).length > 0),
    cosmology: theory?.model.free.map(({ name }) => [name, inCoordinates(variable(name))]) ?? [],
    cuts: [...bounds, ...[...(theory?.cuts ?? []), ...formulas.flatMap(({ cuts = [] }) => cuts)].map(cutOf)],
    range: theory?.range.map(cutOf) ?? [],
    physicalEdges: theory?.model.physicalEdges ?? [],
    penalties: [
      ...formulas.map(({ name, penalty, points }) => ({ name, expression: inCoordinates(penalty), points })),
      {
        name: 'Priors',
        expression: ofQuantities(total(priors.map(penaltyOf))),
        points: priors.flatMap(({ names }) => names).length,
      },
    ],
    logJacobian,
    spectra: spectra && { ...spectra, inputs: spectra.inputs.map(inCoordinates) },
    bands: terms
      .filter((term) => term.kind === 'bands')
      .map((band) => ({ ...band, terms: substituteTerms(band.terms, fixed) })),
    priors: stated,
    notices,
  };
}
