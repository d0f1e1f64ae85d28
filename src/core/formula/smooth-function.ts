import { type Matrix, zeros } from '../numerics/matrix';
import { type Derivative, derivativesOf } from './derivative';
import type { Expression } from './expression';
import { Program } from './program';

/** Adds a second derivative to a symmetric matrix. */
export function addSymmetric({ data, cols }: Matrix, i: number, j: number, value: number): void {
  data[i * cols + j] += value;
  if (i !== j) data[j * cols + i] += value;
}

/** Expressions with their first and second derivatives, which are worked out when first needed. */
export class SmoothFunction {
  private readonly program: Program;
  private expansion?: { derivatives: Derivative[][]; program: Program };

  constructor(
    private readonly expressions: readonly Expression[],
    private readonly parameters: readonly string[],
  ) {
    this.program = new Program(expressions, parameters);
  }

  values(point: ArrayLike<number>, result?: Float64Array): Float64Array {
    return this.program.evaluate(point, result);
  }

  /** For each expression: its value, then each derivative that is not plainly zero. */
  expand(point: ArrayLike<number>): { by: readonly number[]; value: number }[][] {
    if (!this.expansion) {
      const derivatives = this.expressions.map((expression) => derivativesOf(expression, this.parameters));
      this.expansion = {
        derivatives,
        program: new Program(
          derivatives.flat().map(({ expression }) => expression),
          this.parameters,
        ),
      };
    }
    const values = this.expansion.program.evaluate(point);
    let next = 0;
    return this.expansion.derivatives.map((partials) => partials.map(({ by }) => ({ by, value: values[next++] })));
  }

  /** A row for each expression, a column for each parameter. */
  jacobian(point: ArrayLike<number>): Matrix {
    const result = zeros(this.expressions.length, this.parameters.length);
    this.expand(point).forEach((terms, i) => {
      for (const { by, value } of terms) if (by.length === 1) result.data[i * result.cols + by[0]] = value;
    });
    return result;
  }

  /** Adds the derivatives of the expressions' sum. The parameters are the first coordinates of both. */
  addDerivatives(point: ArrayLike<number>, gradient: Float64Array, hessian: Matrix): void {
    for (const { by, value } of this.expand(point).flat()) {
      if (by.length === 1) gradient[by[0]] += value;
      else if (by.length === 2) addSymmetric(hessian, by[0], by[1], value);
    }
  }
}
