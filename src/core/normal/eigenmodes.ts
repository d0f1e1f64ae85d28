import type { Gaussian } from '../chains/moments';
import { symmetricEigen } from '../numerics/eigen';
import { range, rescale, row } from '../numerics/matrix';

export interface Eigenmode {
  /** λ^(−1/2): the fractional error on the mode's amplitude. */
  error: number;
  vector: number[];
}

/** Of the fractional Fisher matrix θ̄ᵢ Fᵢⱼ θ̄ⱼ, best measured first (Table 2 of Chu et al. 2003). Each one's largest component is positive. */
export function eigenmodes({ mean, covariance }: Gaussian): Eigenmode[] {
  const { values, vectors } = symmetricEigen(
    rescale(
      covariance,
      mean.map((value) => 1 / (value || 1)),
    ),
  );
  return range(0, values.length)
    .reverse()
    .map((k) => {
      const vector = [...row(vectors, k)];
      const sign = Math.sign(
        vector.reduce((largest, value) => (Math.abs(value) > Math.abs(largest) ? value : largest)),
      );
      return { error: Math.sqrt(values[k]), vector: vector.map((value) => sign * value) };
    });
}
