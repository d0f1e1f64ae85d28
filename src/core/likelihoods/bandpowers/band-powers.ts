import type { Expression } from '../../formula/expression';
import type { Notice } from '../../notices/notice';
import { type Matrix, range, row, submatrix, vector } from '../../numerics/matrix';
import { Provenance } from '../../provenance/provenance';
import type { SpectrumType } from '../../theory/theory';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import type { NuisanceHint } from '../likelihood';
import type { Prior } from '../prior';
import type { Noise } from './noise';

/** One way in which the CMB enters a block: amplitude × windows × D_ℓ. */
export interface Signal {
  type: SpectrumType;
  /** Bins by multipoles. */
  windows: Matrix;
  amplitude: Expression;
}

/** Consecutive band powers of one spectrum, such as TT 90x150. */
export interface Block {
  name: string;
  /** TT, TE, EE, BB, or a type that no model predicts (EB, TB). */
  type: string;
  /** The two frequency bands. */
  bands: [string, string];
  ells: Float64Array;
  /** The first one's windows also bin the foregrounds. */
  signals: Signal[];
}

/** A spectrum's form in ℓ: a formula of `ell` and of parameters, times a template if there is one. */
export interface Shape {
  formula: Expression;
  template?: Float64Array;
}

export const ELL = 'ell';

/** One transformation of the model spectra. Maps are by the block's name. */
export type Step = { label: string } /** `needs` names the amplitudes of other steps that this one correlates. */ & (
  | { kind: 'add'; components: Map<string, { amplitude: Expression; shape: Shape }>; needs?: string[] }
  | { kind: 'multiply'; factors: Map<string, Expression> }
  /** D += coefficient × (G[D] + level × D), where G[D] = ℓ · ℓ(ℓ+1)/2π · dC_ℓ/dℓ. */
  | { kind: 'slope'; coefficient: Expression; level: number }
);

/** Band powers with their errors, and the model that leads to them from CMB spectra. */
export interface BandPowers {
  kind: 'bandpowers';
  name: string;
  /** The experiment, if its files name one. */
  survey?: string;
  /** If normalite made it. */
  provenance?: Provenance;
  blocks: Block[];
  steps: Step[];
  noise: Noise;
  priors: Prior[];
  /** Priors that are no part of the likelihood, but that a cosmological fit needs. */
  samplingPriors?: Prior[];
  hints: Map<string, NuisanceHint>;
  /** Parameters that it has in common with the survey's other data. */
  shared?: string[];
  /** Effective frequencies in GHz, by kind of source and then by band. */
  frequencies?: Record<string, Record<string, number>>;
  notices: Notice[];
}

export interface Bin {
  block: Block;
  ell: number;
}

export const binsOf = ({ blocks }: Pick<BandPowers, 'blocks'>): Bin[] =>
  blocks.flatMap((block) => Array.from(block.ells, (ell) => ({ block, ell })));

/** Σ ℓ W_ℓ for each bin, over Σ W_ℓ if `normalise` is set. */
export function effectiveMultipoles(windows: Matrix, normalise = false): Float64Array {
  return vector(windows.rows, (bin) => {
    const weights = row(windows, bin);
    let [moment, sum] = [0, 0];
    for (let k = 0; k < weights.length; k++) {
      moment += (k + FIRST_MULTIPOLE) * weights[k];
      sum += weights[k];
    }
    return normalise ? moment / sum : moment;
  });
}

/** Keeps the marked bins. Covariances are cut, never their inverses. Emptied blocks vanish, and all priors stay. */
export function selectBins(set: BandPowers, keep: readonly boolean[]): BandPowers {
  const kept = range(0, keep.length).filter((i) => keep[i]);
  if (kept.length === keep.length) return set;
  let end = 0;
  const blocks = set.blocks.flatMap((block) => {
    const start = end;
    end += block.ells.length;
    const rows = range(0, block.ells.length).filter((i) => keep[start + i]);
    if (rows.length === block.ells.length) return block;
    const signals = block.signals.map((signal) => ({
      ...signal,
      windows: submatrix(signal.windows, rows, range(0, signal.windows.cols)),
    }));
    return rows.length ? { ...block, ells: Float64Array.from(rows, (i) => block.ells[i]), signals } : [];
  });
  const { data, covariance, beam, offsets } = set.noise;
  const pick = (values: Float64Array) => Float64Array.from(kept, (i) => values[i]);
  const noise = {
    data: pick(data),
    covariance: submatrix(covariance, kept),
    beam: beam && submatrix(beam, kept),
    offsets: offsets && pick(offsets),
  };
  return { ...set, blocks, noise };
}
