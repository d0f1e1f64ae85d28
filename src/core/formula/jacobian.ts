import { range } from '../numerics/matrix';
import { derivative } from './derivative';
import { constant, type Expression, isConstant, namesIn } from './expression';
import { formula } from './parse';
import { evaluate } from './program';

/** The determinant of a matrix of expressions, up to its sign, by Gaussian elimination. Pivots are the largest entries at a typical point. */
function determinant(
  matrix: readonly (readonly Expression[])[],
  typical: Readonly<Record<string, number>>,
): Expression {
  if (matrix.length === 0) return constant(1);
  const filled = matrix.map((entries) => range(0, entries.length).filter((j) => !isConstant(entries[j], 0)));
  const i = filled.reduce((best, nonZero, k) => (nonZero.length < filled[best].length ? k : best), 0);
  if (filled[i].length === 0) return constant(0);
  const weight = (j: number) => Math.abs(evaluate(matrix[i][j], typical));
  const j = filled[i].reduce((best, column) => (weight(column) > weight(best) ? column : best));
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

/** ln |∂expressions/∂names|. What is triangular in the map needs only its diagonal. `typical` gives every name a value. */
export function logJacobianOf(
  expressions: readonly Expression[],
  names: readonly string[],
  typical: Readonly<Record<string, number>>,
): Expression {
  let rest = expressions.map((expression) => ({ expression, reads: namesIn(expression) }));
  let free = [...names];
  let result = constant(0);
  for (;;) {
    const next = rest.find(({ reads }) => reads.filter((name) => free.includes(name)).length === 1);
    if (!next) break;
    const name = next.reads.find((read) => free.includes(read)) as string;
    result = formula`${result} + log(abs(${derivative(next.expression, name)}))`;
    rest = rest.filter((other) => other !== next);
    free = free.filter((parameter) => parameter !== name);
  }
  return formula`${result} + log(abs(${determinant(
    rest.map(({ expression }) => free.map((name) => derivative(expression, name))),
    typical,
  )}))`;
}
