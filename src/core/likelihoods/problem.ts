import type { Parameter } from '../chains/chain';
import type { FreeParameter } from '../cosmology/models';
import type { Theory } from '../cosmology/theory';
import { InputError, type Notice } from '../errors';
import { type Cut, isBounded } from '../formula/cut';
import { derivative } from '../formula/derivative';
import { constant, type Expression, namesIn, substitute, total, variable } from '../formula/expression';
import { logJacobianOf } from '../formula/jacobian';
import { resolve } from '../formula/parse';
import { evaluate } from '../formula/program';
import { type BandPowers, binsOf, type NuisanceHint } from './band-powers';
import { withinReach } from './log-like';
import type { Noise } from './noise';
import { nuisanceParameters } from './nuisance';
import { type Prior, penaltyOf, pinnedBy, priorOn, substitutePriors } from './prior';
import { mergePriors, narrowed, type PriorSettings, withUserPriors } from './prior-settings';
import { type ReducedEmulator, reduceEmulator } from './reduction';
import { isCmb, parametersOf, substituteTerms, type Term, termsOf } from './terms';

/** A likelihood that is a formula of the sampled parameters: BAO, or a normal fit. */
export interface FormulaLikelihood {
  kind: 'formula';
  name: string;
  /** −ln L. */
  penalty: Expression;
  /** Measurements, if twice the penalty is their χ². */
  points?: number;
  cuts: Cut[];
  priors: Prior[];
  hints: Map<string, NuisanceHint>;
  notices: Notice[];
}

/** All that a sampler needs, as plain data. Expressions are of the coordinates. */
export interface Problem {
  coordinates: FreeParameter[];
  /** The chain's columns. */
  outputs: { parameter: Parameter; expression: Expression }[];
  cuts: Cut[];
  /** The emulator's range, which the cuts include. */
  box: Cut[];
  /** −ln of the priors, and of each formula likelihood. */
  penalties: { name: string; expression: Expression; points?: number }[];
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

/** The coordinates that the model prefers, and its free parameters as expressions of them. */
function walkOf(theory: Theory | undefined, parameters: FreeParameter[]) {
  const walk = theory?.model.walk;
  if (!walk || !Object.keys(walk.replacing).every((name) => parameters.some((own) => own.name === name)))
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
  const logJacobian = logJacobianOf(
    [...values.values()],
    replaced.map(([, replacement]) => replacement),
    Object.fromEntries(coordinates.map(({ name, start }) => [name, start])),
  );
  return { coordinates, values, logJacobian };
}

/** Without a theory, the data must all be normal fits. */
export function buildProblem(
  theory: Theory | undefined,
  data: readonly (BandPowers | FormulaLikelihood)[],
  settings: PriorSettings,
): Problem {
  const { free = [], derived = [] } = theory?.model ?? {};
  const reach = Object.fromEntries(
    theory?.emulator.header.spectra.map((type) => [type, theory.emulator.interpolator.length]) ?? [],
  );
  const sets = data.filter((item) => item.kind === 'bandpowers').map((set) => withinReach(set, reach));
  const formulas = data.filter((item) => item.kind === 'formula');
  const all = [...sets, ...formulas];
  const notices = all.flatMap((item) => item.notices);
  const terms = sets.map(termsOf);
  const modelNames = [...free, ...derived].map(({ name }) => name);
  const dataNames = [...parametersOf(terms.flat()), ...namesIn(...formulas.map(({ penalty }) => penalty))];
  const carried = mergePriors(
    [...all.flatMap(({ priors }) => priors), ...sets.flatMap(({ samplingPriors = [] }) => samplingPriors)],
    notices,
  );
  const stated = withUserPriors(carried, settings.gaussians, [...modelNames, ...dataNames]);

  const pinned = pinnedBy(stated);
  const derivedPin = derived.find(({ name }) => pinned.has(name));
  if (derivedPin) throw new InputError(`${derivedPin.name} is derived, so it cannot be fixed; give its prior a width`);
  const priors = substitutePriors(stated, pinned);
  const hints = new Map(all.flatMap((item) => [...item.hints]));
  const nuisance = nuisanceParameters(
    dataNames,
    priors,
    hints,
    (name) => modelNames.includes(name) || pinned.has(name),
  );
  const parameters = [...free.filter(({ name }) => !pinned.has(name)), ...nuisance].map((own) =>
    narrowed(own, settings),
  );
  if (parameters.length === 0) throw new InputError('Every parameter is fixed, so there is nothing to sample');
  const unknown = Object.keys(settings.bounds ?? {}).find(
    (name) => ![...parameters, ...derived].some((own) => own.name === name),
  );
  if (unknown) throw new InputError(`There is no free parameter “${unknown}” to bound`);

  const { coordinates, values, logJacobian } = walkOf(theory, parameters);
  const inCoordinates = (expression: Expression) => substitute(substitute(expression, pinned), values);
  const ofQuantities = (expression: Expression) =>
    inCoordinates(substitute(expression, theory?.quantities ?? new Map()));
  const cutOf = (cut: Cut) => ({ ...cut, expression: inCoordinates(cut.expression) });
  const lone = priors.filter(({ quantities }) => quantities.length === 1 && quantities[0].kind === 'name');
  const outputs = [...parameters, ...derived.map((own) => narrowed(own, settings))].map(
    ({ name, label, derived: isDerived, lower, upper, quantity }) => {
      const prior = priorOn(lone, name);
      const parameter = {
        name,
        label,
        derived: isDerived,
        lower,
        upper,
        quantity,
        prior: prior && { mean: prior.centre, sd: prior.sd },
      };
      return { parameter, expression: ofQuantities(variable(name)) };
    },
  );
  const bounds = outputs
    .filter(({ parameter }) => isBounded(parameter))
    .map(({ parameter: { name, lower, upper }, expression }) => ({ name, lower, upper, expression }));
  const cmbTerms = terms.flat().filter(isCmb);
  const inputs = theory?.inputs.map(inCoordinates) ?? [];
  return {
    coordinates,
    outputs: outputs.filter(({ expression }) => namesIn(expression).length > 0),
    cuts: [...bounds, ...[...(theory?.cuts ?? []), ...formulas.flatMap(({ cuts }) => cuts)].map(cutOf)],
    box: theory?.box.map(cutOf) ?? [],
    penalties: [
      ...formulas.map(({ name, penalty, points }) => ({ name, expression: inCoordinates(penalty), points })),
      {
        name: 'Priors',
        expression: ofQuantities(total(priors.map(penaltyOf))),
        points: priors.flatMap(({ names }) => names).length,
      },
    ],
    logJacobian,
    amplitude: inCoordinates(theory?.quantity('amplitude') ?? constant(1)),
    inputs,
    emulator: theory && cmbTerms.length ? reduceEmulator(theory, cmbTerms, inputs) : undefined,
    bands: sets.map((set, k) => ({
      name: set.name,
      noise: set.noise,
      terms: substituteTerms(terms[k], pinned),
      bins: binsOf(set).map(({ block, ell }) => ({ spectrum: block.name, type: block.type, ell })),
    })),
    priors: stated,
    notices,
  };
}
