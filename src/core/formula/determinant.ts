import { range } from '../numerics/matrix';
import { constant, type Expression, isConstant } from './expression';
import { formula } from './parse';
import { evaluate } from './program';

/**
 * The determinant of a matrix of expressions, up to its sign, by Gaussian elimination. The sparsest row goes first, so a
 * triangular matrix gives the product of its diagonal; within it, the pivot is the largest entry at a typical point.
 */
export function determinant(
  matrix: readonly (readonly Expression[])[],
  typical: Readonly<Record<string, number>>,
): Expression {
  if (matrix.length === 0) return constant(1);
  const filled = matrix.map((entries) => range(0, entries.length).filter((j) => !isConstant(entries[j], 0)));
  const i = filled.reduce((best, own, k) => (own.length < filled[best].length ? k : best), 0);
  if (filled[i].length === 0) return constant(0);
  const weight = (j: number) => Math.abs(evaluate(matrix[i][j], typical));
  const j = filled[i].reduce((best, own) => (weight(own) > weight(best) ? own : best));
  const pivotRow = matrix[i];
  const minor = matrix
    .toSpliced(i, 1)
    .map((entries) =>
      entries
        .map((entry, k) =>
          isConstant(entries[j], 0) || isConstant(pivotRow[k], 0)
            ? entry
            : formula`${entry} - ${entries[j]} / ${pivotRow[j]} * ${pivotRow[k]}`,
        )
        .toSpliced(j, 1),
    );
  return formula`${pivotRow[j]} * ${determinant(minor, typical)}`;
}
