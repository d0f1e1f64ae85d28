import { EigenvalueDecomposition, Matrix as SmallMatrix } from 'ml-matrix';
import { type Matrix, tabulate, vector } from './matrix';

/** Eigenvalues of a small symmetric matrix, largest first, and its unit eigenvectors as rows. */
export function symmetricEigen({ rows: n, data }: Matrix): { values: Float64Array; vectors: Matrix } {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(SmallMatrix.from1DArray(n, n, data), {
    assumeSymmetric: true,
  });
  return {
    values: vector(n, (i) => realEigenvalues[n - 1 - i]),
    vectors: tabulate(n, n, (i, j) => eigenvectorMatrix.get(j, n - 1 - i)),
  };
}
