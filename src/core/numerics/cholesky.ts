import { type Block, type Heap, PADDING, scratchHeap } from './kernel/heap';
import { type Matrix, mirrorLower } from './matrix';

/** A pivot below this share of its diagonal entry is rounding error: the row depends on those before it. */
const SINGULAR = 1e-13;
const PANEL = 32;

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

/** The lower-triangular L with L Lᵀ = matrix. Only the matrix's lower triangle is read. */
export function cholesky(matrix: Matrix): Matrix {
  const heap = scratchHeap();
  const block = storePadded(heap, matrix);
  const { values } = heap;
  const n = block.rows;
  for (let j = 0; j < n; j += PADDING) {
    heap.addProduct([block, j, j], [block, j, 0], [block, j, 0], n - j, PADDING, j, -1);
    for (let i = j; i < j + PADDING; i++) {
      const p = block.start + i * n;
      for (let c = j; c <= i; c++) {
        const q = block.start + c * n;
        let value = values[p + c];
        for (let k = j; k < c; k++) value -= values[p + k] * values[q + k];
        if (c < i) values[p + c] = value / values[q + c];
        else if (i >= matrix.rows || value > SINGULAR * matrix.data[i * (matrix.cols + 1)])
          values[p + c] = Math.sqrt(value);
        else throw new NotPositiveDefinite(i);
      }
      values.fill(0, p + i + 1, p + n);
    }
    solveColumns(values, block, block, j, j + PADDING, n);
  }
  return heap.load(block, matrix.rows, matrix.rows);
}

/** The factor, or nothing if the matrix is not positive definite. */
export function tryCholesky(matrix: Matrix): Matrix | undefined {
  try {
    return cholesky(matrix);
  } catch (error) {
    if (error instanceof NotPositiveDefinite) return undefined;
    throw error;
  }
}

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
    let value = b[i];
    for (let k = 0, p = i * n; k < i; k++) value -= data[p + k] * result[k];
    result[i] = value / data[i * n + i];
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
  for (let i = n - 1; i >= 0; i--) {
    const value = x[i] / data[i * n + i];
    x[i] = value;
    for (let k = 0; k < i; k++) x[k] -= data[i * n + k] * value;
  }
  return x;
}

/** ½ ln det (L Lᵀ). */
export function halfLogDeterminant({ rows: n, data }: Matrix): number {
  let total = 0;
  for (let i = 0; i < n; i++) total += Math.log(data[i * n + i]);
  return total;
}
