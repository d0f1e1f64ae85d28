import { keyOf } from '../chains/quantities';
import type { Theory } from '../cosmology/theory';
import { InputError, info, type Notice } from '../errors';
import { type Expression, substitute, total, variable } from '../formula/expression';
import { logJacobianOf } from '../formula/jacobian';
import { formula } from '../formula/parse';
import type { NuisanceHint } from '../likelihoods/band-powers';
import { gaussianPrior, penaltyOf } from '../likelihoods/prior';
import type { FormulaLikelihood } from '../likelihoods/problem';
import { minusLogDensity, type NormalFit } from './fit';
import { Mapping } from './mapping';

/**
 * A fit is a posterior density in its original parameters. Dividing out the Gaussian priors that it holds leaves a likelihood;
 * those priors are handed on, so that each counts once. `sds` are the parameters' deviations under the fit.
 */
export function fitLikelihood(
  name: string,
  fit: NormalFit,
  sds: ArrayLike<number>,
  theory: Theory | undefined,
): FormulaLikelihood {
  const mapping = new Mapping(fit.map);
  const { parameters, centre } = fit.map;
  const offered = theory ? [...theory.model.free, ...theory.model.derived] : [];
  const hints = new Map<string, NuisanceHint>();
  const matches = parameters.map((own, k) => {
    const match = offered.find((candidate) => keyOf(candidate) === keyOf(own));
    if (theory && !match && own.quantity) {
      throw new InputError(
        `${name}: the model ${theory.model.id} does not give ${own.name}. Fit the chain in parameters that it has, such as H0 in place of θ, or use no model.`,
      );
    }
    // Where the model has no say, a quantity is sampled in its usual unit.
    const sampled = match?.name ?? keyOf(own);
    const factor = (match?.quantity?.scale ?? 1) / (own.quantity?.scale ?? 1);
    if (!match) {
      const label = factor === 1 ? own.label : '';
      hints.set(sampled, {
        start: centre[k] / factor,
        step: sds[k] / factor,
        lower: own.lower / factor,
        upper: own.upper / factor,
        label,
      });
    }
    return { own, match, sampled, factor };
  });
  const values = new Map(
    matches.map(({ own, match, sampled, factor }) => [
      own.name,
      formula`${factor} * ${match && theory ? theory.quantity(sampled) : variable(sampled)}`,
    ]),
  );
  const held = matches.flatMap(({ own: { name: original, prior }, sampled, factor }) =>
    prior
      ? {
          inFit: gaussianPrior(original, variable(original), prior.mean, prior.sd),
          handedOn: gaussianPrior(sampled, variable(sampled), prior.mean / factor, prior.sd / factor),
        }
      : [],
  );
  let penalty = substitute(
    formula`${minusLogDensity(fit, mapping)} - ${total(held.map(({ inFit }) => penaltyOf(inFit)))}`,
    values,
  );

  const notices: Notice[] = [];
  const cosmological = matches.filter(({ match }) => match);
  const derived = cosmological.filter(({ own, match }) => own.derived && match?.derived).map(({ own }) => own.name);
  if (theory && derived.length && cosmological.length === theory.model.free.length) {
    // The chain's prior was not flat in its derived parameters; the Jacobian carries the density back to the sampled ones.
    const expressions = cosmological.map(({ own }) => values.get(own.name) as Expression);
    penalty = formula`${penalty} - ${logJacobianOf(
      expressions,
      theory.model.free.map((own) => own.name),
      theory.point(),
    )}`;
  } else if (derived.length)
    notices.push(info(`${name}: its chain’s prior is taken to be flat in ${derived.join(', ')}.`));
  return {
    kind: 'formula',
    name,
    penalty,
    cuts: mapping.cuts.map((cut) => ({ ...cut, expression: substitute(cut.expression, values) })),
    priors: held.map(({ handedOn }) => handedOn),
    hints,
    notices,
  };
}
