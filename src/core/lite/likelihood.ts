import { constant, namesIn, variable } from '../formula/expression';
import { formula } from '../formula/parse';
import { type BandPowers, type Block, effectiveMultipoles } from '../likelihoods/bandpowers/band-powers';
import type { Prior } from '../likelihoods/prior';
import { inverse } from '../numerics/cholesky';
import { deviations, type Matrix, range, row, submatrix, zeros } from '../numerics/matrix';
import { multiply, symmetricProduct } from '../numerics/products';
import { cosmologicalNames } from '../theory/lcdm';
import { SPECTRUM_TYPES } from '../theory/theory';
import type { AbsoluteCalibration } from './calibration';
import type { Design } from './design';
import type { LiteProblem } from './problem';
import type { Reconstruction } from './reconstruct';
import { CalibrationCentre } from './settings';

/** Priors on these pass to the lite likelihood. All others are marginalised with the foregrounds. */
const COSMOLOGICAL = new Set(cosmologicalNames());

export interface Coadd {
  /** M = (AᵀC⁻¹A)⁻¹AᵀC⁻¹. */
  weights: Matrix;
  sigma: Float64Array;
}

/** The minimum-variance average over frequencies, from the plain covariance: no beam, lensing or foregrounds. */
export function coaddOf(covariance: Matrix, { bins, index }: Design): Coadd {
  const design = zeros(bins.length, index.length);
  index.forEach((bin, i) => (row(design, bin)[i] = 1));
  const weighted = multiply(design, inverse(covariance));
  const coaddCovariance = inverse(symmetricProduct(weighted, design));
  return { weights: multiply(coaddCovariance, weighted), sigma: deviations(coaddCovariance) };
}

/** Each lite window is the coadd of the windows of its own type. Weights that link types are dropped; nothing is renormalised. */
export function liteBlocks({ blocks }: BandPowers, { bins, index }: Design, weights: Matrix): Block[] {
  return SPECTRUM_TYPES.flatMap((type) => {
    const sources = blocks.filter((block) => block.type === type).map(({ signals }) => signals[0].windows);
    if (sources.length === 0) return [];
    const dataBins = range(0, index.length).filter((i) => bins[index[i]].type === type);
    const stacked = zeros(dataBins.length, Math.max(...sources.map(({ cols }) => cols)));
    sources
      .flatMap((windows) => range(0, windows.rows).map((bin) => row(windows, bin)))
      .forEach((window, i) => row(stacked, i).set(window));
    const windows = multiply(
      submatrix(
        weights,
        range(0, bins.length).filter((bin) => bins[bin].type === type),
        dataBins,
      ),
      stacked,
    );
    return {
      name: `${type} lxl`,
      type,
      bands: ['l', 'l'],
      ells: effectiveMultipoles(windows),
      signals: [{ type, windows, amplitude: constant(1) }],
    };
  });
}

/** `Tcal` and `Ecal`, as in published lite likelihoods, where the parameters are one for temperature and one for polarisation. */
export function liteNames({ names, exponents }: AbsoluteCalibration): string[] {
  const renamed = names.map((_, k) => (exponents.get('TT')?.[k] || !exponents.get('EE')?.[k] ? 'Tcal' : 'Ecal'));
  return new Set(renamed).size === names.length ? renamed : names;
}

/** The lite likelihood: the CMB-only band powers, with aberration and the absolute calibration as its only steps. */
export function liteLikelihood(
  full: BandPowers,
  { calibration, notices }: LiteProblem,
  blocks: Block[],
  { powers, covariance, nuisance }: Pick<Reconstruction, 'powers' | 'covariance' | 'nuisance'>,
  centre: CalibrationCentre,
): BandPowers {
  const names = liteNames(calibration);
  const factorOf = (type: string) =>
    names.reduce(
      (factor, name, k) => formula`${factor} * ${name}^${calibration.exponents.get(type)?.[k] ?? 0}`,
      constant(1),
    );
  const fitted = calibration.names.map((name) => nuisance.find((parameter) => parameter.name === name)?.value ?? 1);
  const calibrationPriors: Prior[] = calibration.covariance
    ? [
        {
          names,
          quantities: names.map(variable),
          centre: centre === 'fitted' ? fitted : names.map(() => 1),
          covariance: calibration.covariance,
        },
      ]
    : [];
  return {
    kind: 'bandpowers',
    name: `${full.name} (lite)`,
    survey: full.survey,
    blocks,
    steps: [
      ...full.steps.filter((step) => step.kind === 'slope' && step.coefficient.kind === 'number'),
      {
        label: 'Absolute Calibration',
        kind: 'multiply',
        factors: new Map(blocks.map(({ name, type }) => [name, factorOf(type)])),
      },
    ],
    noise: { data: powers, covariance },
    priors: [
      ...full.priors.filter(({ quantities }) => namesIn(...quantities).every((name) => COSMOLOGICAL.has(name))),
      ...calibrationPriors,
    ],
    hints: new Map(names.map((name) => [name, { start: 1 }])),
    notices: notices.filter(({ level }) => level === 'warning'),
  };
}
