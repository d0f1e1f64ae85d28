import type { Parameter } from '../chains/chain';
import type { Spectra } from '../cosmology/emulator';
import type { Theory } from '../cosmology/theory';
import { type Notice, warning } from '../errors';
import type { BandResiduals } from '../figures/band-plots';
import { Program } from '../formula/program';
import type { BestFit } from '../likelihoods/best-fit';
import { describePrior } from '../likelihoods/prior';
import type { Problem } from '../likelihoods/problem';
import { deviations } from '../numerics/matrix';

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
  const { outputs, penalties, bands, amplitude, inputs } = problem;
  const names = problem.coordinates.map(({ name }) => name);
  const at = (expressions: Problem['inputs']) => new Program(expressions, names).evaluate(x);
  const [values, costs] = [outputs, penalties].map((items) => at(items.map(({ expression }) => expression)));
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
    spectra: theory?.emulator.spectra(at(inputs), at([amplitude])[0]),
    priors: problem.priors.map((prior) => ({
      names: prior.names,
      text: describePrior(prior),
      mean: prior.centre[0],
      sd: Math.sqrt(prior.covariance.data[0]),
    })),
    notices: converged
      ? problem.notices
      : [
          ...problem.notices,
          warning('The search for the best fit stopped at a cut or on a flat direction, so it is approximate.'),
        ],
  };
}
