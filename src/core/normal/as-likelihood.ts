import type { Parameter } from '../chains/chain';
import { keyOf } from '../chains/quantities';
import { InputError } from '../errors';
import { constant, substitute, total, variable } from '../formula/expression';
import { logJacobianOf } from '../formula/jacobian';
import { formula } from '../formula/parse';
import type { Conditions, DataSet } from '../likelihoods/data-set';
import type { FormulaTerm, Likelihood } from '../likelihoods/likelihood';
import { gaussianPrior, penaltyOf } from '../likelihoods/prior';
import { notice } from '../notices/notice';
import { deviations } from '../numerics/matrix';
import { fingerprint } from '../provenance/observation';
import { observationsOf } from '../provenance/provenance';
import type { Model } from '../theory/model';
import type { Prediction } from '../theory/theory';
import { minusLogDensity } from './fit';
import { Mapping } from './mapping';
import type { SavedFit } from './saved-fit';
import { doubtsAbout, momentsOfFit } from './saved-fit';
import { assertHolds } from './validity';

/** How one of a fit's parameters is sampled: as the model's own or, where the model has no say, in its usual unit. */
interface Match {
  original: Parameter;
  inModel?: Parameter;
  name: string;
  /** The original is this times the sampled one. */
  factor: number;
}

function matchOf(original: Parameter, model: Model | undefined, fitName: string): Match {
  const inModel = [...(model?.free ?? []), ...(model?.derived ?? [])].find(
    (offered) => keyOf(offered) === keyOf(original),
  );
  if (model && !inModel && original.quantity) {
    throw new InputError(
      `${fitName}: the model ${model.id} does not give ${original.name}. Fit the chain in parameters that it has, such as H0 in place of θ, or use no model.`,
    );
  }
  return {
    original,
    inModel,
    name: inModel?.name ?? keyOf(original),
    factor: (inModel?.quantity?.scale ?? 1) / (original.quantity?.scale ?? 1),
  };
}

/**
 * A fit is a posterior density in its original parameters. Dividing out the Gaussian priors that it holds leaves a likelihood;
 * those priors are handed on, so that each counts once.
 */
async function fitLikelihood(saved: SavedFit, { theory, fixed, checkpoint }: Conditions): Promise<Likelihood> {
  const { name, fit, provenance } = saved;
  const model = theory?.model;
  const notices = [...(model ? assertHolds(saved, model, fixed) : []), ...doubtsAbout(saved)];
  const matches = fit.map.parameters.map((original) => matchOf(original, model, name));
  const sds = deviations((await momentsOfFit(fit, checkpoint)).covariance);
  const hints = matches.flatMap(({ original: { lower, upper, label }, inModel, name: sampled, factor }, k) => {
    const hint = {
      start: fit.map.centre[k] / factor,
      step: sds[k] / factor,
      lower: lower / factor,
      upper: upper / factor,
      label: factor === 1 ? label : '',
    };
    return inModel ? [] : [[sampled, hint] as const];
  });
  const held = matches.flatMap(({ original: { name: original, prior }, name: sampled, factor }) =>
    prior
      ? {
          inFit: gaussianPrior(original, variable(original), prior.mean, prior.sd),
          handedOn: gaussianPrior(sampled, variable(sampled), prior.mean / factor, prior.sd / factor),
        }
      : [],
  );

  // The chain's prior was not flat in its derived parameters. If the fit spans the model, a Jacobian carries it back.
  const cosmological = matches.filter(({ inModel }) => inModel);
  const derived = cosmological
    .filter(({ original, inModel }) => original.derived && inModel?.derived)
    .map(({ original }) => original.name);
  const spanned = derived.length && cosmological.length === model?.free.length ? model.free : undefined;
  if (derived.length && !spanned) notices.push(notice('flat-in-derived', { name, parameters: derived }));

  const term = (prediction: Prediction): FormulaTerm => {
    const valueOf = ({ inModel, name: sampled, factor }: Match) =>
      formula`${factor} * ${inModel ? prediction.quantity(sampled) : variable(sampled)}`;
    const values = new Map(matches.map((match) => [match.original.name, valueOf(match)]));
    const mapping = new Mapping(fit.map);
    const penalty = formula`${minusLogDensity(fit, mapping)} - ${total(held.map(({ inFit }) => penaltyOf(inFit)))}`;
    const logJacobian = spanned
      ? logJacobianOf(
          cosmological.map(valueOf),
          spanned.map((free) => free.name),
          Object.fromEntries(spanned.map((free) => [free.name, free.start])),
        )
      : constant(0);
    return {
      kind: 'formula',
      penalty: formula`${substitute(penalty, values)} - ${logJacobian}`,
      cuts: mapping.cuts.map((cut) => ({ ...cut, expression: substitute(cut.expression, values) })),
    };
  };
  const parameters = matches.filter(({ inModel }) => !inModel).map((match) => match.name);
  const ofItsData = provenance.data?.flatMap((record) => record.parameters ?? []) ?? [];
  return {
    name,
    parameters,
    // With no model, a name is all that two fits have to meet by.
    shared: model ? [] : parameters.filter((parameter) => !ofItsData.includes(parameter)),
    hints: new Map(hints),
    priors: held.map(({ handedOn }) => handedOn),
    constrains: provenance.constrained?.filter((key) => !matches.some(({ original }) => keyOf(original) === key)),
    notices,
    needs: cosmological.map((match) => ({ kind: 'quantity', name: match.name })),
    term,
  };
}

export function fitSet(saved: SavedFit): DataSet {
  const { name, fit, provenance } = saved;
  const itself = { survey: fingerprint([...fit.mean, ...fit.covariance.data]), probe: 'samples' };
  return {
    record: { name: `the fit of ${name}`, observations: [...observationsOf(provenance), itself], from: provenance },
    points: fit.mean.length,
    noun: 'parameter',
    notices: doubtsAbout(saved),
    likelihood: (conditions) => fitLikelihood(saved, conditions),
  };
}
