/** Dense and row-major. */
export interface Matrix {
  rows: number;
  cols: number;
  data: Float64Array;
}

export function zeros(rows: number, cols = rows): Matrix {
  return { rows, cols, data: new Float64Array(rows * cols) };
}

export function tabulate(rows: number, cols: number, entry: (i: number, j: number) => number): Matrix {
  const result = zeros(rows, cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) result.data[i * cols + j] = entry(i, j);
  return result;
}

export function vector(length: number, entry: (i: number) => number): Float64Array {
  const result = new Float64Array(length);
  for (let i = 0; i < length; i++) result[i] = entry(i);
  return result;
}

export const at = (matrix: Matrix, i: number, j: number) => matrix.data[i * matrix.cols + j];

/** A view, not a copy. */
export const row = (matrix: Matrix, i: number) => matrix.data.subarray(i * matrix.cols, (i + 1) * matrix.cols);

export const column = (matrix: Matrix, j: number) => vector(matrix.rows, (i) => at(matrix, i, j));

export const diagonal = (matrix: Matrix) => vector(matrix.rows, (i) => at(matrix, i, i));

export const deviations = (covariance: Matrix) => diagonal(covariance).map(Math.sqrt);

export function diagonalMatrix(values: ArrayLike<number>): Matrix {
  return tabulate(values.length, values.length, (i, j) => (i === j ? values[i] : 0));
}

export function fromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const result = zeros(rows.length, rows[0]?.length ?? 0);
  rows.forEach((values, i) => result.data.set(values, i * result.cols));
  return result;
}

export function toRows(matrix: Matrix): number[][] {
  return Array.from({ length: matrix.rows }, (_, i) => Array.from(row(matrix, i)));
}

export function transpose({ rows, cols, data }: Matrix): Matrix {
  const result = zeros(cols, rows);
  const tile = 32;
  for (let top = 0; top < rows; top += tile) {
    const bottom = Math.min(rows, top + tile);
    for (let j = 0; j < cols; j++) for (let i = top; i < bottom; i++) result.data[j * rows + i] = data[i * cols + j];
  }
  return result;
}

export function submatrix(matrix: Matrix, rows: readonly number[], cols = rows): Matrix {
  const result = zeros(rows.length, cols.length);
  rows.forEach((i, r) => {
    for (let c = 0; c < cols.length; c++) result.data[r * cols.length + c] = matrix.data[i * matrix.cols + cols[c]];
  });
  return result;
}

/** Copies the lower triangle over the upper, in place. */
export function mirrorLower(matrix: Matrix): Matrix {
  const { rows: n, data } = matrix;
  for (let i = 0; i < n; i++) for (let j = 0; j < i; j++) data[j * n + i] = data[i * n + j];
  return matrix;
}

/** diag(scales) M diag(scales). */
export function rescale(matrix: Matrix, scales: ArrayLike<number>): Matrix {
  return tabulate(matrix.rows, matrix.cols, (i, j) => at(matrix, i, j) * scales[i] * scales[j]);
}

export function correlationOf(covariance: Matrix): Matrix {
  return rescale(
    covariance,
    deviations(covariance).map((sd) => 1 / sd),
  );
}

export function scaled(matrix: Matrix, factor: number): Matrix {
  return { ...matrix, data: matrix.data.map((value) => value * factor) };
}

export function dot(a: Float64Array, b: Float64Array): number {
  // Two sums, so that additions overlap.
  let even = a.length & 1 ? a[a.length - 1] * b[a.length - 1] : 0;
  let odd = 0;
  for (let i = 1; i < a.length; i += 2) {
    even += a[i - 1] * b[i - 1];
    odd += a[i] * b[i];
  }
  return even + odd;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** The least and the greatest value, ignoring NaN. */
export function extent(values: ArrayLike<number>): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > greatest) greatest = values[i];
  }
  return [least, greatest];
}

export function apply(matrix: Matrix, x: Float64Array): Float64Array {
  return vector(matrix.rows, (i) => dot(row(matrix, i), x));
}

export function concatenate(parts: readonly Float64Array[]): Float64Array {
  const result = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}

/** start, start + 1, …, end − 1. */
export const range = (start: number, end: number) =>
  Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);
