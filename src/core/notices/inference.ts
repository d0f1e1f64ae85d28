// Notices about sampling, fits and reconstructions.
import { count } from '../errors';
import { info, warning } from './wording';

export const INFERENCE_NOTICES = {
  'simulated-chain': warning(() => 'This chain samples simulated band powers.'),
  'simulated-truth': info(({ values }: { values: string[] }) => `Their true cosmology is ${values.join(', ')}.`),
  'approximate-best-fit': warning(
    () => 'The search for the best fit stopped at a cut or on a flat direction, so it is approximate.',
  ),
  'emulator-edge': warning(
    ({ edge }: { edge: string }) =>
      `The posterior reaches the edge of the emulator’s range at ${edge}, and is cut there.`,
  ),
  'stopped-early': warning(
    ({ samples, rMinusOne }: { samples: number; rMinusOne: number }) =>
      `The run stopped before its goal, with ${count(samples, 'effective sample')} and R − 1 = ${rMinusOne.toPrecision(2)}.`,
  ),
  uncorrected: warning(
    () =>
      'The run stopped before all its rows were corrected to the exact likelihood; the rest follow a second-order expansion of it.',
  ),
  'step-limit': warning(
    ({ steps }: { steps: number }) => `The run reached its limit of ${count(steps, 'step')} before its goal.`,
  ),
  // A notice with a `prior` is withdrawn when the user replaces the prior on that.
  'shared-prior': info(
    ({ prior }: { prior: string }) => `The prior on ${prior} comes with several data sets, and counts once.`,
  ),
  'priors-disagree': warning(
    ({ used, unused }: { prior: string; used: string; unused: string }) =>
      `The data sets disagree on a prior: ${used} is used, and ${unused} is not.`,
  ),
  'prior-replaced': info(
    ({ name, removed }: { name: string; removed: boolean }) =>
      `The data’s own prior on ${name} is ${removed ? 'removed' : 'replaced'}, as asked.`,
  ),
  'lite-misfit': warning(
    ({ chi2, degrees }: { chi2: number; degrees: number }) =>
      `The model does not fit the data: χ² = ${Math.round(chi2).toLocaleString('en-US')} for ${count(degrees, 'degree')} of freedom. The band powers take up what it misses, and their errors do not show it.`,
  ),
  'lensing-covariance': info(
    ({ step, name, width, fiducial }: { step: string; name: string; width: number; fiducial: string }) =>
      `${step} is moved into the covariance, at ${name} = ${width}, for ${fiducial}.`,
  ),
  'reconstruction-variant': info(() => 'The data set’s own reconstruction variant is used.'),
  'flat-in-derived': info(
    ({ name, parameters }: { name: string; parameters: string[] }) =>
      `${name}: its chain’s prior is taken to be flat in ${parameters.join(', ')}.`,
  ),
  'drawn-from-fit': info(
    ({ name, sentence }: { name: string; sentence: string }) => `Drawn from the normal fit of ${name}. ${sentence}`,
  ),
  'failed-fit': warning(({ name, sentence }: { name: string; sentence: string }) => `${name}: ${sentence}`),
  'parameters-apart': info(
    ({ name, names }: { name: string; names: string[] }) =>
      `Several data sets name a ${name}, and each keeps its own: ${names.join(', ')}. If it is one quantity, share it (--share ${name}).`,
  ),
  'model-assumed': warning(
    ({ name, model }: { name: string; model: string }) =>
      `${name} does not record its model. It is assumed to have been made in ${model}, whose free parameters it has.`,
  ),
  'overlap-unknown': warning(
    ({ name }: { name: string }) =>
      `It is not known what was observed for ${name}. It is taken to share no data with the rest; if it does, they count twice.`,
  ),
  'models-differ': warning(
    ({ names }: { names: string[] }) =>
      `The models differ between ${names.join(' and ')}, so together they are of neither.`,
  ),
  'prior-in-fit': info(
    ({ names, quantity }: { names: string[]; quantity: string }) =>
      `${names[0]} holds its chain’s prior on ${quantity}.`,
  ),
  'prior-in-fits': warning(
    ({ names, quantity }: { names: string[]; quantity: string }) =>
      `${names.join(' and ')} each hold a prior on ${quantity}, so it counts more than once. Fit them with ${quantity} among the parameters.`,
  ),
  'not-in-fit': info(
    ({ name, parameters }: { name: string; parameters: string[] }) =>
      `${name} says nothing of ${parameters.join(', ')}. That holds only if the other data do not depend on ${parameters.length > 1 ? 'them' : 'it'}.`,
  ),
  'nothing-derived': info(
    ({ name, lacked }: { name: string; lacked: string[] }) =>
      `No cosmological parameter is derived from ${name}: ${lacked.length ? `it lacks ${lacked.join(', ').replace('thetastar', 'H0 or thetastar')}` : 'it was not made in one of our models, as far as it records'}.`,
  ),
};
