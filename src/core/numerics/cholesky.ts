import { type Block, type Heap, PADDING, scratchHeap } from './kernel/heap';
import { type Matrix, mirrorLower, vector, zeros } from './matrix';

/** A pivot below this share of its diagonal entry is rounding error: the row depends on those before it. */
const SINGULAR = 1e-13;
const PANEL = 48;

export class NotPositiveDefinite extends Error {
  /** The first row, from 0, at which the matrix fails. */
  readonly index: number;

  constructor(index: number) {
    super(`the matrix is not positive definite (it fails at row ${index + 1})`);
    this.index = index;
  }
}

/** Solves X Lᵀ = B in place, for rows `from` to `to` of B and the PADDING columns that begin at j. */
function solveColumns(values: Float64Array, b: Block, lower: Block, j: number, from: number, to: number): void {
  for (let c = 0; c < PADDING; c++) {
    const pivotRow = lower.start + (j + c) * lower.cols + j;
    const reciprocal = 1 / values[pivotRow + c];
    for (let i = from, p = b.start + from * b.cols + j; i < to; i++, p += b.cols) {
      let value = values[p + c];
      for (let k = 0; k < c; k++) value -= values[p + k] * values[pivotRow + k];
      values[p + c] = value * reciprocal;
    }
  }
}

function storePadded(heap: Heap, matrix: Matrix): Block {
  const block = heap.store(matrix);
  for (let i = matrix.rows; i < block.rows; i++) heap.values[block.start + i * (block.cols + 1)] = 1;
  return block;
}

/** Factorises a padded block in place, from its lower triangle. What lies above the diagonal is left as rubbish. */
function factorise(heap: Heap, block: Block): void {
  const { values } = heap;
  const n = block.rows;
  const floors = vector(n, (i) => SINGULAR * values[block.start + i * (n + 1)]);
  for (let j = 0; j < n; j += PADDING) {
    // A whole panel is updated at once, which reads the earlier columns far less often.
    const panel = j - (j % PANEL);
    if (j === panel) heap.addProduct([block, j, j], [block, j, 0], [block, j, 0], n - j, Math.min(PANEL, n - j), j, -1);
    else heap.addProduct([block, j, j], [block, j, panel], [block, j, panel], n - j, PADDING, j - panel, -1);
    for (let i = j; i < j + PADDING; i++) {
      const p = block.start + i * n;
      for (let c = j; c <= i; c++) {
        const q = block.start + c * n;
        let value = values[p + c];
        for (let k = j; k < c; k++) value -= values[p + k] * values[q + k];
        if (c < i) values[p + c] = value / values[q + c];
        else if (value > floors[i] && value > 0) values[p + c] = Math.sqrt(value);
        else throw new NotPositiveDefinite(i);
      }
    }
    solveColumns(values, block, block, j, j + PADDING, n);
  }
}

/** Writes row i of a symmetric matrix, as far as its diagonal, from `start` on. */
export type RowWriter = (i: number, values: Float64Array, start: number) => void;

/**
 * The factor of a matrix that is never stored apart. It is padded with rows of the identity, its upper triangle is rubbish,
 * and it lasts only until the next product or factorisation.
 */
export function passingFactor(size: number, writeRow: RowWriter): Matrix {
  const heap = scratchHeap();
  const block = heap.allocate(size, size);
  const { start, rows: n } = block;
  for (let i = 0; i < size; i++) writeRow(i, heap.values, start + i * n);
  for (let i = size; i < n; i++) heap.values[start + i * (n + 1)] = 1;
  factorise(heap, block);
  return { rows: n, cols: n, data: heap.values.subarray(start, start + n * n) };
}

/** A lasting copy of a passing factor, without its padding. */
export function keptFactor({ data, cols }: Matrix, size: number): Matrix {
  const factor = zeros(size);
  for (let i = 0; i < size; i++) factor.data.set(data.subarray(i * cols, i * cols + i + 1), i * size);
  return factor;
}

/** The lower-triangular L with L Lᵀ = matrix. Only the matrix's lower triangle is read. */
export function cholesky({ rows: n, data }: Matrix): Matrix {
  return keptFactor(
    passingFactor(n, (i, values, start) => values.set(data.subarray(i * n, i * n + i + 1), start)),
    n,
  );
}

/** What `work` gives, or nothing if it meets a matrix that is not positive definite. */
export function ifPositive<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof NotPositiveDefinite) return undefined;
    throw error;
  }
}

export const tryCholesky = (matrix: Matrix) => ifPositive(() => cholesky(matrix));

/** L⁻ᵀ, which is upper triangular, by panels of rows that each begin at the diagonal. */
function invertTransposed(heap: Heap, factor: Matrix): Block {
  const lower = storePadded(heap, factor);
  const n = lower.rows;
  const upper = heap.allocate(n, n);
  for (let i = 0; i < n; i++) heap.values[upper.start + i * (n + 1)] = 1;
  for (let i = 0; i < n; i += PANEL) {
    const rows = Math.min(PANEL, n - i);
    for (let j = i; j < n; j += PADDING) {
      heap.addProduct([upper, i, j], [upper, i, i], [lower, j, i], rows, PADDING, j - i, -1);
      solveColumns(heap.values, upper, lower, j, i, i + rows);
    }
  }
  return upper;
}

/** L⁻ᵀ. */
export function inverseTransposed(factor: Matrix): Matrix {
  const heap = scratchHeap();
  return heap.load(invertTransposed(heap, factor), factor.rows, factor.rows);
}

/** (L Lᵀ)⁻¹. */
export function inverseFromFactor(factor: Matrix): Matrix {
  const heap = scratchHeap();
  const upper = invertTransposed(heap, factor);
  const n = upper.rows;
  const result = heap.allocate(n, n);
  for (let i = 0; i < n; i += PANEL) {
    const rows = Math.min(PANEL, n - i);
    for (let j = 0; j < i + rows; j += PANEL) {
      heap.addProduct([result, i, j], [upper, i, i], [upper, j, i], rows, Math.min(PANEL, n - j), n - i);
    }
  }
  return mirrorLower(heap.load(result, factor.rows, factor.rows));
}

/** The inverse of a positive-definite matrix. */
export const inverse = (matrix: Matrix) => inverseFromFactor(cholesky(matrix));

/** L⁻¹ b. Its squared length is bᵀ (L Lᵀ)⁻¹ b. */
export function whiten(
  { rows: n, data }: Matrix,
  b: Float64Array,
  result: Float64Array = new Float64Array(n),
): Float64Array {
  for (let i = 0; i < n; i++) {
    // Two sums, so that additions overlap.
    let even = b[i];
    let odd = i & 1 ? data[i * n + i - 1] * result[i - 1] : 0;
    for (let k = 0, p = i * n; k + 1 < i; k += 2) {
      even -= data[p + k] * result[k];
      odd += data[p + k + 1] * result[k + 1];
    }
    result[i] = (even - odd) / data[i * n + i];
  }
  return result;
}

/** L z: the inverse of `whiten`. */
export function colour(
  { rows: n, data }: Matrix,
  z: Float64Array,
  result: Float64Array = new Float64Array(n),
): Float64Array {
  for (let i = n - 1; i >= 0; i--) {
    let value = 0;
    for (let k = 0, p = i * n; k <= i; k++) value += data[p + k] * z[k];
    result[i] = value;
  }
  return result;
}

/** (L Lᵀ)⁻¹ b. */
export function solve(factor: Matrix, b: Float64Array): Float64Array {
  const { rows: n, data } = factor;
  const x = whiten(factor, b);
  // Two rows at a time halve the passes over x.
  for (let i = n - 1; i >= 0; i -= 2) {
    const p = i * n;
    const last = (x[i] /= data[p + i]);
    if (i === 0) break;
    const next = (x[i - 1] = (x[i - 1] - data[p + i - 1] * last) / data[p - n + i - 1]);
    for (let k = 0; k < i - 1; k++) x[k] -= data[p + k] * last + data[p - n + k] * next;
  }
  return x;
}

/** ½ ln det (L Lᵀ). */
export function halfLogDeterminant({ rows: n, data }: Matrix): number {
  let total = 0;
  for (let i = 0; i < n; i++) total += Math.log(data[i * n + i]);
  return total;
}
