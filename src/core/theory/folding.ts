import { allFinite } from '../chains/moments';
import { InputError } from '../errors';
import type { Cut } from '../formula/cut';
import { insideAll } from '../formula/cut';
import type { Expression } from '../formula/expression';
import { Program } from '../formula/program';
import { symmetricEigen } from '../numerics/eigen';
import { fromRows, type Matrix, range, row, submatrix, sum, transpose, zeros } from '../numerics/matrix';
import { leastSquares } from '../numerics/polynomial';
import { multiply, multiplyTransposed, symmetricProduct } from '../numerics/products';
import { Random } from '../numerics/random';
import type { BinnedSpectra } from './binned-spectra';
import type { Emulator } from './emulator';
import type { Model } from './model';
import type { SpectrumNeed } from './theory';

/** What folding reads of a theory. */
interface Emulated {
  model: Model;
  emulator: Emulator;
  inputs: Expression[];
  cuts: Cut[];
}

const POINTS_PER_TERM = 6;
/** With more band powers than this, finding their principal components would take longer than it saves. */
const MOST_DECOMPOSED = 300;

function nodeWindows({ interpolator }: Emulator, { windows }: SpectrumNeed): Matrix {
  return fromRows(range(0, windows.rows).map((bin) => interpolator.contract(row(windows, bin))));
}

/** The emulator's scaled inputs at points spread over the prior, where it is valid. */
function designPoints({ model, inputs, cuts }: Emulated, count: number): Float64Array[] {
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

/** The polynomial with the inputs that a model fixes put in, which leaves a third of its terms for ΛCDM. */
function withFixedInputs({ header: { exponents }, coefficients }: Emulator, inputs: readonly Expression[]) {
  const reduced = exponents.map((powers) => powers.map((power, k) => (inputs[k].kind === 'number' ? 0 : power)));
  const places = new Map<string, number>();
  const kept = reduced.filter((powers) => !places.has(powers.join()) && places.set(powers.join(), places.size));
  const merging = zeros(kept.length, exponents.length);
  exponents.forEach((powers, term) => {
    const factor = inputs.reduce(
      (product, input, k) => product * (input.kind === 'number' ? input.value ** powers[k] : 1),
      1,
    );
    row(merging, places.get(reduced[term].join()) as number)[term] = factor;
  });
  return { exponents: kept, coefficients: multiplyTransposed(coefficients, merging) };
}

/** What principal components may leave out of a band power's logarithm, rms over the prior. */
const LOG_ERROR = 1e-4;

/**
 * Multiplies the windows into the emulator, once. A logarithmic emulator does not commute with the window sum, so the
 * logarithms of the band powers are fitted afresh, with the same polynomial. `inputs` are the emulator's, as the model has them.
 */
export function foldWindows(
  theory: Emulated,
  needs: readonly SpectrumNeed[],
  inputs: readonly Expression[],
): Omit<BinnedSpectra, 'inputs'> {
  const { emulator } = theory;
  const { logarithmic } = emulator.header;
  const rowsOf = (matrix: Matrix) => range(0, matrix.rows).map((i) => row(matrix, i));
  if (!logarithmic) {
    const { exponents, coefficients } = withFixedInputs(emulator, inputs);
    const projection = fromRows(
      needs.flatMap((need) => rowsOf(multiply(nodeWindows(emulator, need), emulator.basisOf(need.type)))),
    );
    const merged = projection.rows * coefficients.cols < coefficients.data.length + projection.data.length;
    return {
      exponents,
      stages: merged ? [multiply(projection, coefficients)] : [coefficients, projection],
      logarithmic,
    };
  }
  const { exponents } = emulator.header;
  const points = designPoints(theory, POINTS_PER_TERM * exponents.length);
  const features = zeros(points.length, exponents.length);
  points.forEach((point, i) => emulator.monomials(point, row(features, i)));
  const spectra = multiplyTransposed(multiplyTransposed(features, emulator.coefficients), emulator.basis);
  for (let i = 0; i < spectra.data.length; i++) spectra.data[i] = Math.exp(spectra.data[i]);
  const powers = multiplyTransposed(spectra, fromRows(needs.flatMap((need) => rowsOf(nodeWindows(emulator, need)))));
  for (let i = 0; i < powers.data.length; i++) powers.data[i] = Math.log(powers.data[i]);
  if (!allFinite(powers.data))
    throw new InputError(`A window gives a power that is not positive, which the model ${theory.model.id} cannot fit`);
  const coefficients = leastSquares(features, powers);
  if (powers.cols > MOST_DECOMPOSED) return { exponents, stages: [coefficients], logarithmic };
  const { values, vectors } = symmetricEigen(symmetricProduct(transpose(powers)));
  const rank = values.findLastIndex((_, k) => sum(values.subarray(k)) > LOG_ERROR ** 2 * powers.data.length) + 1;
  const modes = submatrix(vectors, range(0, rank), range(0, vectors.cols));
  return { exponents, stages: [multiply(modes, coefficients), transpose(modes)], logarithmic };
}
