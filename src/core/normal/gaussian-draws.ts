import type { Gaussian } from '../chains/moments';
import { cholesky } from '../numerics/cholesky';
import { range, row, zeros } from '../numerics/matrix';
import { multiplyTransposed } from '../numerics/products';
import type { Random } from '../numerics/random';

/** A column for each dimension. */
export function drawGaussian({ mean, covariance }: Gaussian, rows: number, random: Random): Float64Array[] {
  const normals = zeros(rows, mean.length);
  random.normals(normals.data);
  const draws = multiplyTransposed(cholesky(covariance), normals);
  return range(0, mean.length).map((k) => {
    const values = row(draws, k);
    for (let i = 0; i < rows; i++) values[i] += mean[k];
    return values;
  });
}

/** The indices at which the mask is set. */
export function rowsWhere(mask: Float64Array): Int32Array {
  const rows = new Int32Array(mask.length);
  let length = 0;
  for (let i = 0; i < mask.length; i++) if (mask[i]) rows[length++] = i;
  return rows.subarray(0, length);
}
