import type { Parameter } from '../chains/chain';
import type { Expression } from '../formula/expression';
import { Program } from '../formula/program';
import { describePrior } from '../likelihoods/prior';
import type { Notice } from '../notices/notice';
import { notice } from '../notices/notice';
import { deviations } from '../numerics/matrix';
import type { Spectra, Theory } from '../theory/theory';
import type { BestFit } from './best-fit';
import type { Problem } from './problem';

/** One data set's band powers against a model. */
export interface BandResiduals {
  name: string;
  bins: { spectrum: string; type: string; ell: number }[];
  data: Float64Array;
  errors: Float64Array;
  model: Float64Array;
}

/** The best fit, as plain data for a table and a figure. */
export interface BestFitReport {
  parameters: (Parameter & { value: number })[];
  chi2: { name: string; chi2: number; points: number }[];
  bands: BandResiduals[];
  spectra?: Spectra;
  priors: { names: string[]; text: string; mean: number; sd: number }[];
  notices: Notice[];
}

export function reportBestFit(
  problem: Problem,
  { x, fit, converged }: BestFit,
  theory: Theory | undefined,
): BestFitReport {
  const { outputs, penalties, bands, cosmology } = problem;
  const names = problem.coordinates.map(({ name }) => name);
  const at = (expressions: Expression[]) => new Program(expressions, names).evaluate(x);
  const [values, costs] = [outputs, penalties].map((items) => at(items.map(({ expression }) => expression)));
  const point = at(cosmology.map(([, value]) => value));
  return {
    parameters: outputs.map(({ parameter }, k) => ({ ...parameter, value: values[k] })),
    chi2: [
      ...bands.map(({ name, bins }, k) => ({ name, chi2: fit.bands[k].fit.chi2, points: bins.length })),
      ...penalties.flatMap(({ name, points }, k) => (points ? { name, chi2: 2 * costs[k], points } : [])),
    ],
    bands: bands.map(({ name, bins, noise }, k) => ({
      name,
      bins,
      data: noise.data,
      errors: deviations(noise.covariance),
      model: fit.bands[k].model,
    })),
    spectra: theory?.spectra(Object.fromEntries(cosmology.map(([name], k) => [name, point[k]]))),
    priors: problem.priors.map((prior) => ({
      names: prior.names,
      text: describePrior(prior),
      mean: prior.centre[0],
      sd: Math.sqrt(prior.covariance.data[0]),
    })),
    notices: converged ? problem.notices : [...problem.notices, notice('approximate-best-fit')],
  };
}
