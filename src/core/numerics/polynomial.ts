import { cholesky, solve } from './cholesky';
import { fromRows, type Matrix, range, row, tabulate, transpose } from './matrix';
import { multiplyTransposed, symmetricProduct } from './products';

/**
 * Evaluates the monomials with the given exponents (one row a term), at one multiplication each.
 * The first is the constant, and every other is an earlier one times a variable.
 */
export function monomials(exponents: readonly (readonly number[])[]): (x: Float64Array, result: Float64Array) => void {
  const index = new Map(exponents.map((powers, i) => [powers.join(), i]));
  const variable = Int32Array.from(exponents, (powers) => powers.findIndex((power) => power > 0));
  const parent = Int32Array.from(exponents, (powers, i) => {
    return index.get(powers.map((power, k) => (k === variable[i] ? power - 1 : power)).join()) ?? 0;
  });
  return (x, result) => {
    result[0] = 1;
    for (let i = 1; i < parent.length; i++) result[i] = result[parent[i]] * x[variable[i]];
  };
}

/** The monomials' derivatives, a row for each variable. `values` are the monomials themselves. */
export function monomialSlopes(exponents: readonly (readonly number[])[]): (values: Float64Array) => Matrix {
  const index = new Map(exponents.map((powers, i) => [powers.join(), i]));
  const lowered = exponents.map((powers) => powers.map((_, k) => index.get(powers.with(k, powers[k] - 1).join()) ?? 0));
  return (values) => tabulate(exponents[0].length, exponents.length, (k, i) => exponents[i][k] * values[lowered[i][k]]);
}

/** Coefficients, one row an output, that best give `outputs` from `features`. Both have one row a point. */
export function leastSquares(features: Matrix, outputs: Matrix): Matrix {
  const design = transpose(features);
  const normal = symmetricProduct(design);
  // High powers are nearly dependent on a region that is not a box; a trace of ridge keeps the solution bounded.
  for (let i = 0; i < normal.rows; i++) normal.data[i * (normal.rows + 1)] *= 1 + 1e-11;
  const factor = cholesky(normal);
  const projections = multiplyTransposed(transpose(outputs), design);
  return fromRows(range(0, projections.rows).map((i) => solve(factor, row(projections, i))));
}
