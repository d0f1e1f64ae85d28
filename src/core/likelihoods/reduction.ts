import type { Emulator } from '../cosmology/emulator';
import type { Theory } from '../cosmology/theory';
import { insideAll } from '../formula/cut';
import { Program } from '../formula/program';
import { fromRows, type Matrix, range, row, zeros } from '../numerics/matrix';
import { leastSquares } from '../numerics/polynomial';
import { multiply, multiplyTransposed } from '../numerics/products';
import { Random } from '../numerics/random';
import type { CmbTerm } from './terms';

/** An emulator of band powers: the matrices, applied in turn to the monomials, give them (or their logarithms) per unit amplitude. */
export interface ReducedEmulator {
  exponents: number[][];
  stages: Matrix[];
  logarithmic: boolean;
}

const POINTS_PER_TERM = 6;

function nodeWindows({ interpolator }: Emulator, { windows }: CmbTerm): Matrix {
  return fromRows(range(0, windows.rows).map((bin) => interpolator.contract(row(windows, bin))));
}

/** The emulator's scaled inputs at points spread over the prior, where it is valid. */
function designPoints({ model, inputs, cuts }: Theory, count: number): Float64Array[] {
  const names = model.free.map(({ name }) => name);
  const program = new Program([insideAll(cuts), ...inputs], names);
  const random = Random.seeded(1);
  const points: Float64Array[] = [];
  while (points.length < count) {
    // An amplitude has no upper bound, and does not enter the inputs.
    const values = program.evaluate(
      model.free.map(({ lower, upper, start }) =>
        upper < Infinity ? lower + (upper - lower) * random.uniform() : start,
      ),
    );
    if (values[0]) points.push(values.subarray(1));
  }
  return points;
}

/**
 * Multiplies the windows into the emulator, once. A logarithmic emulator does not commute with the window sum, so the
 * logarithms of the band powers are fitted afresh, with the same polynomial.
 */
export function reduceEmulator(theory: Theory, terms: readonly CmbTerm[]): ReducedEmulator {
  const { emulator } = theory;
  const { exponents, logarithmic } = emulator.header;
  const rowsOf = (matrix: Matrix) => range(0, matrix.rows).map((i) => row(matrix, i));
  if (!logarithmic) {
    const projection = fromRows(
      terms.flatMap((term) => rowsOf(multiply(nodeWindows(emulator, term), emulator.basisOf(term.source)))),
    );
    const stages =
      projection.rows <= projection.cols
        ? [multiply(projection, emulator.coefficients)]
        : [emulator.coefficients, projection];
    return { exponents, stages, logarithmic };
  }
  const points = designPoints(theory, POINTS_PER_TERM * exponents.length);
  const features = zeros(points.length, exponents.length);
  points.forEach((point, i) => emulator.monomials(point, row(features, i)));
  const spectra = multiplyTransposed(multiplyTransposed(features, emulator.coefficients), emulator.basis);
  for (let i = 0; i < spectra.data.length; i++) spectra.data[i] = Math.exp(spectra.data[i]);
  const powers = multiplyTransposed(spectra, fromRows(terms.flatMap((term) => rowsOf(nodeWindows(emulator, term)))));
  for (let i = 0; i < powers.data.length; i++) powers.data[i] = Math.log(powers.data[i]);
  return { exponents, stages: [leastSquares(features, powers)], logarithmic };
}
