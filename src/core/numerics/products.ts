import { Heap, scratchHeap } from './kernel/heap';
import { type Matrix, mirrorLower, transpose } from './matrix';

/** Rows of B in one pass: they stay in the level-2 cache while A streams past. */
const PANEL = 48;

function product(a: Matrix, b: Matrix, lowerOnly: boolean): Matrix {
  const heap = scratchHeap();
  const left = heap.store(a);
  const right = a === b ? left : heap.store(b);
  const result = heap.allocate(a.rows, b.rows);
  for (let j = 0; j < right.rows; j += PANEL) {
    const i = lowerOnly ? j : 0;
    heap.addProduct(
      [result, i, j],
      [left, i, 0],
      [right, j, 0],
      left.rows - i,
      Math.min(PANEL, right.rows - j),
      left.cols,
    );
  }
  return heap.load(result, a.rows, b.rows);
}

/** A Bᵀ. */
export const multiplyTransposed = (a: Matrix, b: Matrix) => product(a, b, false);

export const multiply = (a: Matrix, b: Matrix) => product(a, transpose(b), false);

/** A Bᵀ, where the caller knows it to be symmetric: half the work. */
export const symmetricProduct = (a: Matrix, b = a) => mirrorLower(product(a, b, true));

/** A S Aᵀ, for a symmetric S. */
export const congruence = (a: Matrix, s: Matrix) => symmetricProduct(multiplyTransposed(a, s), a);

/** A matrix kept in the kernel's memory, for a loop that applies it many times without allocating. */
export interface LinearMap {
  input: Float64Array;
  output: Float64Array;
  /** output = matrix × input. */
  run: () => void;
}

export function linearMap(matrix: Matrix, shape: 'full' | 'lower' = 'full'): LinearMap {
  const heap = new Heap();
  const block = heap.store(matrix);
  const x = heap.allocate(1, matrix.cols).start;
  const y = heap.allocate(1, matrix.rows).start;
  const { kernel } = heap;
  return {
    input: heap.values.subarray(x, x + matrix.cols),
    output: heap.values.subarray(y, y + matrix.rows),
    run: () => kernel.applyMatrix(8 * y, 8 * block.start, 8 * x, block.rows, block.cols, Number(shape === 'lower')),
  };
}
