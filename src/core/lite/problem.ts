import { InputError } from '../errors';
import { type Expression, namesIn, total } from '../formula/expression';
import type { BandPowers } from '../likelihoods/bandpowers/band-powers';
import { BinnedModel } from '../likelihoods/bandpowers/binned-model';
import type { Noise } from '../likelihoods/bandpowers/noise';
import { binSpectra, parametersOf, substituteTerms, type Term, termsOf } from '../likelihoods/bandpowers/terms';
import { nuisanceParameters } from '../likelihoods/nuisance';
import { penaltyOf, pinnedBy, priorOn, substitutePriors } from '../likelihoods/prior';
import type { Notice } from '../notices/notice';
import { notice } from '../notices/notice';
import type { FreeParameter } from '../theory/model';
import type { Spectra } from '../theory/theory';
import { type AbsoluteCalibration, absoluteCalibration, relativeSteps } from './calibration';
import { type Design, designOf } from './design';

/** A multi-frequency data set, with the variant that its authors made for reconstruction if there is one. */
export interface MultiFrequency {
  full: BandPowers;
  reconstruction?: BandPowers;
}

/** The unknowns are the nuisance parameters and then the CMB-only band powers. Plain data. */
export interface LiteProblem {
  name: string;
  design: Design;
  terms: Term[];
  noise: Noise;
  nuisance: FreeParameter[];
  /** −ln of the priors. */
  penalty: Expression;
  calibration: AbsoluteCalibration;
  notices: Notice[];
}

export interface Fiducial {
  name: string;
  spectra: Spectra;
}

/** Super-sample lensing leaves the model and joins the covariance, as s sᵀ: s is its effect at one prior width. */
function withLensingCovariance(set: BandPowers, fiducial: Fiducial, notices: Notice[]): Noise {
  const data = set.noise.covariance.data.slice();
  for (const step of set.steps) {
    const [name] = step.kind === 'slope' ? namesIn(step.coefficient) : [];
    if (name === undefined) continue;
    const prior = priorOn(set.priors, name);
    if (!prior)
      throw new InputError(
        `${set.name}: ${name} has no Gaussian prior, so ${step.label} cannot be moved into the covariance`,
      );
    const terms = termsOf({ blocks: set.blocks, steps: [step] });
    const [model, powers] = [new BinnedModel(terms, [name]), binSpectra(terms, fiducial.spectra)];
    const [shifted, plain] = [prior.sd, 0].map((value) => model.predict(Float64Array.of(value), powers));
    const s = shifted.map((value, i) => value - plain[i]);
    for (let i = 0, p = 0; i < s.length; i++) for (let j = 0; j < s.length; j++) data[p++] += s[i] * s[j];
    notices.push(notice('lensing-covariance', { step: step.label, name, width: prior.sd, fiducial: fiducial.name }));
  }
  return { ...set.noise, covariance: { ...set.noise.covariance, data } };
}

export const needsFiducial = ({ full, reconstruction }: MultiFrequency) =>
  (reconstruction ?? full).steps.some((step) => step.kind === 'slope' && step.coefficient.kind !== 'number');

/** Section 4 of Balkenhol (2024). Aberration and the absolute calibration stay in the CMB-only band powers. */
export function liteProblem(data: MultiFrequency, fiducial?: Fiducial): LiteProblem {
  const set = data.reconstruction ?? data.full;
  if (set.noise.offsets || set.blocks.some(({ signals }) => signals.length !== 1))
    throw new InputError(`${set.name} is not a multi-frequency data set`);
  const notices = [...set.notices];
  if (data.reconstruction) notices.push(notice('reconstruction-variant'));
  const noise = fiducial && needsFiducial(data) ? withLensingCovariance(set, fiducial, notices) : set.noise;
  const steps = relativeSteps(
    set.steps.filter(({ kind }) => kind !== 'slope'),
    set.blocks.map(({ name }) => name),
  );
  const pinned = pinnedBy(set.priors);
  const priors = substitutePriors(set.priors, pinned);
  const terms = substituteTerms(termsOf({ blocks: set.blocks, steps }), pinned);
  return {
    name: set.name,
    design: designOf(set),
    terms,
    noise,
    nuisance: nuisanceParameters(parametersOf(terms), priors, set.hints),
    penalty: total(priors.map(penaltyOf)),
    calibration: absoluteCalibration(set.steps, priors, pinned),
    notices,
  };
}

/** Whether some type of spectrum is measured by more than one pair of bands. */
export const isMultiFrequency = ({ blocks }: BandPowers) =>
  new Set(blocks.map(({ name }) => name)).size > new Set(blocks.map(({ type }) => type)).size;
