import type { Parameter } from '../chains/chain';
import type { Notice } from '../notices/notice';
import type { Matrix } from '../numerics/matrix';
import type { GibbsComparison } from './gibbs';
import type { Reconstruction } from './reconstruct';
import { CalibrationCentre } from './settings';

/** A reconstruction, as plain data for tables and figures. */
export interface LiteReport {
  name: string;
  bins: { type: string; ell: number }[];
  powers: Float64Array;
  sigma: Float64Array;
  correlation: Matrix;
  coaddSigma: Float64Array;
  /** The multi-frequency band powers, with the CMB-only bin of each. */
  data: { spectrum: string; ell: number; value: number; error: number; bin: number }[];
  /** Each fitted foreground in the multi-frequency bins. */
  foregrounds: { label: string; values: Float64Array }[];
  nuisance: (Reconstruction['nuisance'][number] & { prior?: { centre: number; sd: number } })[];
  negLogLike: number;
  chi2: number;
  /** For the minimum and the Hessian. */
  seconds: number;
  notices: Notice[];
}

/** Lite against multi-frequency, for one model. */
export interface Agreement {
  model: string;
  title: string;
  parameters: Parameter[];
  /** Of the best fit, in the multi-frequency σ. */
  shifts: number[];
  /** σ_lite / σ_multi-frequency − 1. */
  widths: number[];
}

export interface MockStudy {
  parameters: Parameter[];
  /** For each centring of the calibration prior: shifts in σ, by parameter and then by mock, and the data's own. */
  shifts: Record<CalibrationCentre, { mocks: Float64Array[]; data: number[] }>;
  /** Without scatter, and with the paper's centring. */
  systematic: number[];
  negLogLike: { mocks: Float64Array; data: number };
}

export interface GibbsStudy {
  /** After each doubling of the samples. */
  history: GibbsComparison[];
  /** Of the band-power draws, and of whole sweeps against the exact likelihood. */
  acceptance: { draws: number; sweeps: number };
}
