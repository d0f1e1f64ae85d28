import { constant, variable } from '../../formula/expression';
import { formula } from '../../formula/parse';
import type { Notice } from '../../notices/notice';
import { fromRows, type Matrix, sum } from '../../numerics/matrix';
import type { SpectrumType } from '../../theory/theory';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import type { NuisanceHint } from '../likelihood';
import { gaussianPrior } from '../prior';
import { type BandPowers, type Block, effectiveMultipoles, type Signal } from './band-powers';

export interface Band {
  /** TT, TE, EE, BB, EB or TB. */
  type: string;
  value: number;
  /** The error that the file prints beside the value. */
  error: number;
  /** x of the offset log-normal form, or NaN for a Gaussian band. */
  offset: number;
  /** Fractional error in power from the beam, fully correlated between bands. */
  beamError: number;
  /** Weights on D_ℓ of each spectrum. */
  windows: [SpectrumType, Float64Array][];
}

/** A beam whose width is sampled: arcminutes, full width at half maximum. */
export interface SampledBeam {
  nominal: number;
  sd: number;
  lower: number;
  upper: number;
}

/** One experiment's band powers in the manner of Bond, Jaffe & Knox (2000), in μK². */
export interface Experiment {
  kind: 'experiment';
  /** Goes into parameter names: u_NAME. */
  name: string;
  title: string;
  /** As its files name it, if they do. */
  survey?: string;
  bands: Band[];
  covariance: Matrix;
  /** Fractional error in power. */
  calibrationError: number;
  beam?: SampledBeam;
  notices: Notice[];
}

/** b² per arcmin² of FWHM. */
export const BEAM_UNIT = (Math.PI / 10_800) ** 2 / (8 * Math.LN2);

/** Equal weights on D_ℓ from `first` to `last`. */
export function topHat(first: number, last: number): Float64Array {
  const from = Math.max(first, FIRST_MULTIPOLE);
  return new Float64Array(last - FIRST_MULTIPOLE + 1).fill(1 / (last - from + 1), from - FIRST_MULTIPOLE);
}

function centreOf({ type, windows }: Band): number {
  const ofType = (windows.find(([spectrum]) => spectrum === type) ?? windows[0])?.[1];
  return ofType && sum(ofType) !== 0 ? effectiveMultipoles(fromRows([ofType]), true)[0] : 0;
}

/**
 * The beam factor exp(−ℓ²b²), inside the window sum. Its value at the band's centre is taken out; what is left varies by
 * a few per cent across a band, and a parabola in b² through three fixed windows gives it to 1e-7.
 */
function beamSignals({ type, windows }: Signal, centre: number, { nominal, lower, upper }: SampledBeam): Signal[] {
  const squared = formula`${BEAM_UNIT} * (fwhm * fwhm - ${nominal ** 2})`;
  const nodes = [lower, nominal, upper].map((fwhm) => BEAM_UNIT * (fwhm ** 2 - nominal ** 2));
  return nodes.map((node) => {
    const [a, b] = nodes.filter((other) => other !== node);
    const data = windows.data.map((weight, k) => weight * Math.exp(-((k + FIRST_MULTIPOLE) ** 2 - centre ** 2) * node));
    const lagrange = formula`(${squared} - ${a}) * (${squared} - ${b}) * ${1 / ((node - a) * (node - b))}`;
    return {
      type,
      windows: { ...windows, data },
      amplitude: formula`exp(${-(centre ** 2)} * ${squared}) * ${lagrange}`,
    };
  });
}

/** Eqs. 7–12 of Chu et al. (2003). u multiplies temperature, so its prior width is half the error in power. */
export function bandPowersOf({
  name,
  title,
  survey,
  bands,
  covariance,
  calibrationError,
  beam,
  notices,
}: Experiment): BandPowers {
  const [calibration, beamShift] = [`u_${name}`, `beam_${name}`];
  const tex = name.replaceAll('_', '\\_');
  const blocks = bands.map((band): Block => {
    const centre = centreOf(band);
    const amplitude = band.beamError ? formula`1 + ${band.beamError} * ${beamShift}` : constant(1);
    const signals = band.windows.map(([type, window]) => ({ type, windows: fromRows([window]), amplitude }));
    return {
      name: band.type,
      type: band.type,
      bands: [name, name],
      ells: Float64Array.of(centre),
      signals: beam ? signals.flatMap((signal) => beamSignals(signal, centre, beam)) : signals,
    };
  });
  const factors = new Map(bands.map(({ type }) => [type, formula`${calibration} * ${calibration}`]));
  const priors = [
    beam && gaussianPrior('fwhm', variable('fwhm'), beam.nominal, beam.sd),
    calibrationError > 0 && gaussianPrior(calibration, variable(calibration), 1, calibrationError / 2),
    bands.some(({ beamError }) => beamError) && gaussianPrior(beamShift, variable(beamShift), 0, 1),
  ];
  return {
    kind: 'bandpowers',
    name: title,
    survey,
    blocks,
    steps: calibrationError > 0 ? [{ label: 'Calibration', kind: 'multiply', factors }] : [],
    noise: {
      data: Float64Array.from(bands, ({ value }) => value),
      covariance,
      offsets: Float64Array.from(bands, ({ offset }) => offset),
    },
    priors: priors.filter((prior) => typeof prior === 'object'),
    hints: new Map<string, NuisanceHint>([
      [calibration, { label: `u_\\mathrm{${tex}}` }],
      [beamShift, { label: `g_\\mathrm{${tex}}` }],
      ...(beam ? [['fwhm', { lower: beam.lower, upper: beam.upper, label: '\\mathrm{FWHM}' }] as const] : []),
    ]),
    notices,
  };
}
