// What a likelihood may ask of a cosmology. A theory knows no data set, and a likelihood knows no emulator.
import type { Cut } from '../formula/cut';
import type { Expression } from '../formula/expression';
import type { Matrix } from '../numerics/matrix';
import type { BinnedSpectra } from './binned-spectra';
import type { Model } from './model';

export const SPECTRUM_TYPES = ['TT', 'TE', 'EE', 'BB'] as const;
export type SpectrumType = (typeof SPECTRUM_TYPES)[number];

/** D_ℓ in μK². Index 0 is ℓ = 2, here and in every window. */
export type Spectra = Partial<Record<SpectrumType, Float64Array>>;
export const FIRST_MULTIPOLE = 2;

export type Values = Readonly<Record<string, number>>;

/** `windows` is bins by multipoles. */
export interface SpectrumNeed {
  kind: 'spectrum';
  type: SpectrumType;
  windows: Matrix;
}

export type Need = SpectrumNeed | { kind: 'distances' } | { kind: 'quantity'; name: string };

/** Comoving, in Mpc: D_M, and D_H = c / H. */
export interface Distances {
  transverse: Expression;
  radial: Expression;
}

/** Everything is an expression of the model's free parameters. */
export interface Prediction {
  quantity(name: string): Expression;
  distances(z: number): Distances;
  /** The band powers of the spectrum needs, end to end. */
  spectra?: BinnedSpectra;
}

export interface Theory {
  model: Model;
  /** How many multipoles it has of each spectrum. */
  reach: Partial<Record<SpectrumType, number>>;
  /** Where it is valid. */
  range: Cut[];
  /** That range, and the bounds of the model's prior. */
  cuts: Cut[];
  quantities: ReadonlyMap<string, Expression>;
  /** Refuses a need that it cannot meet. `fixed` are the free parameters that this run holds. */
  bind(needs: readonly Need[], fixed?: ReadonlyMap<string, Expression>): Prediction;
  /** The free parameters: those given, and the starting values of the rest. H0 may stand in for θ*. */
  point(given?: Values): Values;
  /** θ* for each H0. `columns` are the free parameters, with a first guess at θ*. */
  anglesFor(hubble: Float64Array, columns: readonly Float64Array[]): Float64Array;
  /** At a point that `point` has checked. */
  spectra(values: Values): Spectra;
}

/** By a model's id. */
export type Theories = (model: string) => Promise<Theory>;
