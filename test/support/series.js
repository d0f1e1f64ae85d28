import { Random } from '../../src/core/numerics/random';

/** A seeded first-order autoregression of unit variance, which starts `offset` away and relaxes over a tenth of its length. */
export function autoregression(length, rho, seed, offset = 0) {
  let state = 0;
  return Random.seeded(seed)
    .normals(new Float64Array(length))
    .map((z, i) => (state = rho * state + Math.sqrt(1 - rho * rho) * z) + offset * Math.exp((-10 * i) / length));
}
