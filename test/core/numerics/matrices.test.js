import fc from 'fast-check';
import * as ml from 'ml-matrix';
import { expect, test } from 'vitest';
import { cholesky, inverse, solve } from '../../../src/core/numerics/cholesky';
import { fromRows, toRows, zeros } from '../../../src/core/numerics/matrix';
import { linearMap, multiply, symmetricProduct } from '../../../src/core/numerics/products';
import { Random } from '../../../src/core/numerics/random';
import { worst } from '../../support/data.js';

const size = fc.integer({ min: 1, max: 70 });
const check = (property) => fc.assert(property, { seed: 1, numRuns: 40 });
const reference = (matrix) => new ml.Matrix(toRows(matrix));
const gap = ({ data }, expected) => worst(expected.to1DArray(), (value, i) => data[i] - value);

function randomMatrix(rows, cols) {
  const matrix = zeros(rows, cols);
  Random.seeded(100 * rows + cols).normals(matrix.data);
  return matrix;
}

test('products of any shape equal ml-matrix’s', () =>
  check(
    fc.property(size, size, size, (m, k, n) => {
      const [a, b] = [randomMatrix(m, k), randomMatrix(k, n)];
      expect(gap(multiply(a, b), reference(a).mmul(reference(b)))).toBeLessThan(1e-12);
      const { input, output, run } = linearMap(a);
      input.set(randomMatrix(k, 1).data);
      run();
      expect(gap({ data: output }, reference(a).mmul(reference(randomMatrix(k, 1))))).toBeLessThan(1e-12);
    }),
  ));

test('factors, inverses and solutions equal ml-matrix’s', () =>
  check(
    fc.property(size, (n) => {
      const [matrix, b] = [symmetricProduct(randomMatrix(n, 2 * n + 3)), randomMatrix(n, 1)];
      const own = reference(matrix);
      expect(gap(cholesky(matrix), new ml.CholeskyDecomposition(own).lowerTriangularMatrix)).toBeLessThan(1e-11);
      const { input, output, run } = linearMap(cholesky(matrix), 'lower');
      input.set(b.data);
      run();
      expect(gap({ data: output }, reference(cholesky(matrix)).mmul(reference(b)))).toBeLessThan(1e-11);
      expect(gap(inverse(matrix), ml.inverse(own))).toBeLessThan(1e-11);
      expect(gap({ data: solve(cholesky(matrix), b.data) }, ml.solve(own, reference(b)))).toBeLessThan(1e-10);
    }),
  ));

test('a matrix that is not positive definite is refused by its row', () => {
  expect(() =>
    cholesky(
      fromRows([
        [1, 2],
        [2, 1],
      ]),
    ),
  ).toThrow('fails at row 2');
});
