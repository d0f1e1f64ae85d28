import { allFinite } from '../../chains/moments';
import { fileError } from '../../errors';
import type { Checkpoint } from '../../job';
import { LIMITS } from '../../limits';
import { cholesky, NotPositiveDefinite } from '../../numerics/cholesky';
import type { Matrix } from '../../numerics/matrix';
import { readBytes, type SourceFile } from '../files';
import { readNpy } from '../npy';
import { readList, type Table } from './tables';

export function assertBinCount(path: string, bins: number): void {
  if (bins > LIMITS.bins) throw fileError(path, `has ${bins} bins; the limit is ${LIMITS.bins}`);
}

/** `length` numbers, from text, a NumPy array or raw float64. */
export async function readNumbers(file: SourceFile, length: number, checkpoint?: Checkpoint): Promise<Table> {
  if (!/\.(npy|bin)$/i.test(file.path)) return readList(file, length, checkpoint);
  let data: Float64Array;
  if (/\.npy$/i.test(file.path)) {
    const array = await readNpy(file);
    data = array.read(new Float64Array(array.shape.reduce((a, b) => a * b, 1)), 0, 1);
  } else {
    const { buffer } = await readBytes(file);
    data = new Float64Array(buffer, 0, buffer.byteLength >> 3);
  }
  if (data.length !== length) throw fileError(file.path, `holds ${data.length} numbers where ${length} are needed`);
  if (!allFinite(data)) throw fileError(file.path, 'holds a value that is not finite');
  return { rows: length, cols: 1, data, preamble: [] };
}

/** Printed matrices are symmetric only to rounding. More than that is a fault. Works in place. */
export function symmetrised(path: string, data: Float64Array, size: number): Matrix {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const lower = data[i * size + j];
      const upper = data[j * size + i];
      if ((lower - upper) ** 2 > 1e-4 * Math.abs(data[i * size + i] * data[j * size + j]) + 1e-300) {
        throw fileError(
          path,
          `the matrix is not symmetric: row ${i + 1}, column ${j + 1} is ${lower}, but row ${j + 1}, column ${i + 1} is ${upper}`,
        );
      }
      data[i * size + j] = data[j * size + i] = (lower + upper) / 2;
    }
  }
  return { rows: size, cols: size, data };
}

/** The Cholesky factor of a matrix that came from this file. */
export function positiveFactor(path: string, matrix: Matrix): Matrix {
  try {
    return cholesky(matrix);
  } catch (error) {
    throw error instanceof NotPositiveDefinite ? fileError(path, error.message) : error;
  }
}

export async function readSymmetric(file: SourceFile, size: number, checkpoint?: Checkpoint): Promise<Table> {
  const { data, preamble } = await readNumbers(file, size * size, checkpoint);
  return { ...symmetrised(file.path, data, size), preamble };
}

export async function readCovariance(file: SourceFile, size: number, checkpoint?: Checkpoint): Promise<Table> {
  const matrix = await readSymmetric(file, size, checkpoint);
  positiveFactor(file.path, matrix);
  return matrix;
}
