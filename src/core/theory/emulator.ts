import { Interpolator } from '../numerics/interpolation';
import { apply, type Matrix, range, submatrix } from '../numerics/matrix';
import { monomials } from '../numerics/polynomial';
import type { Spectra, SpectrumType } from './theory';
import { FIRST_MULTIPOLE } from './theory';

/** scripts/emulator/fit.py writes this, as JSON. */
interface Header {
  /** Each input is scaled from this box to −1…1. */
  inputs: { name: string; lower: number; upper: number }[];
  exponents: number[][];
  /** The multipoles that are emulated; others are interpolated. */
  nodes: number[];
  spectra: SpectrumType[];
  /** Whether the polynomial gives the logarithm of the power. */
  logarithmic: boolean;
  components: number;
  /** Polynomials for the logarithms of derived parameters. */
  derived: { name: string; exponents: number[][]; coefficients: number[] }[];
}

/** A polynomial for the principal components of D_ℓ / (10⁹ A_s e^−2τ), trained on CAMB. */
export class Emulator {
  readonly header: Header;
  /** Components by terms. */
  readonly coefficients: Matrix;
  /** Nodes of each spectrum in turn, by components. */
  readonly basis: Matrix;
  readonly interpolator: Interpolator;
  readonly monomials: ReturnType<typeof monomials>;

  /** The bytes are the header's length (uint32), the header, then both matrices (float32), all little-endian. */
  constructor(bytes: Uint8Array) {
    const { buffer } = new Uint8Array(bytes);
    const length = new DataView(buffer).getUint32(0, true);
    this.header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length))) as Header;
    const { exponents, nodes, spectra, components } = this.header;
    const values = Float64Array.from(new Float32Array(buffer, 4 + length));
    const split = components * exponents.length;
    this.coefficients = { rows: components, cols: exponents.length, data: values.subarray(0, split) };
    this.basis = { rows: spectra.length * nodes.length, cols: components, data: values.subarray(split) };
    this.interpolator = new Interpolator(nodes);
    this.monomials = monomials(exponents);
  }

  get lastMultipole(): number {
    return FIRST_MULTIPOLE + this.interpolator.length - 1;
  }

  /** The rows of the basis that belong to one spectrum. */
  basisOf(type: SpectrumType): Matrix {
    const { nodes, spectra } = this.header;
    const first = spectra.indexOf(type) * nodes.length;
    return submatrix(this.basis, range(first, first + nodes.length), range(0, this.basis.cols));
  }

  /** `scaled` holds the inputs, scaled to the box. */
  spectra(scaled: Float64Array, amplitude: number): Spectra {
    const { exponents, nodes, spectra, logarithmic } = this.header;
    const terms = new Float64Array(exponents.length);
    this.monomials(scaled, terms);
    const values = apply(this.basis, apply(this.coefficients, terms)).map(
      (value) => amplitude * (logarithmic ? Math.exp(value) : value),
    );
    return Object.fromEntries(
      spectra.map((type, k) => [type, this.interpolator.expand(values.subarray(k * nodes.length))]),
    );
  }
}
