import { maxIndex } from 'd3-array';
import { inverseTransposed, tryCholesky } from '../numerics/cholesky';
import { symmetricEigen } from '../numerics/eigen';
import { apply, at, deviations, dot, row, sum, tabulate, transpose, vector, zeros } from '../numerics/matrix';
import { multiply, symmetricProduct } from '../numerics/products';
import { type Chain, segments } from './chain';
import { covarianceOf, type Gaussian } from './moments';

export interface GelmanRubin {
  rMinusOne: number;
  /** The combination on which the chains disagree most: a unit vector, with each parameter in its own deviations. */
  direction: Float64Array;
  /** The chain whose mean lies farthest from that of the whole. */
  farthest: number;
}

/**
 * GetDist's R − 1: the largest eigenvalue of C⁻¹B, where B is the covariance of the chains' means and C the average of
 * their covariances. There is none for one chain, or if C is singular.
 */
export function gelmanRubinOf(chains: readonly Gaussian[], weights: readonly number[]): GelmanRubin | undefined {
  const m = chains.length;
  const d = chains[0]?.mean.length ?? 0;
  if (m < 2 || d === 0) return undefined;
  const within = tabulate(d, d, (i, j) => sum(chains.map(({ covariance }) => at(covariance, i, j))) / m);
  const factor = tryCholesky(within);
  if (!factor) return undefined;
  const pooled = vector(d, (i) => sum(chains.map(({ mean }, c) => weights[c] * mean[i])) / sum(weights));
  const offsets = tabulate(m, d, (c, i) => (chains[c].mean[i] - pooled[i]) / Math.sqrt(m - 1));
  const whitening = inverseTransposed(factor);
  const whitened = multiply(offsets, whitening);
  // Of the two Gram matrices, which share their eigenvalues, the smaller is decomposed.
  const { values, vectors } = symmetricEigen(symmetricProduct(m < d ? whitened : transpose(whitened)));
  const mode = m < d ? apply(transpose(whitened), row(vectors, 0)) : row(vectors, 0);
  const sds = deviations(within);
  const direction = apply(whitening, mode).map((value, i) => value * sds[i]);
  const length = Math.hypot(...direction);
  const farthest = maxIndex(chains, (_, c) => dot(row(whitened, c), row(whitened, c)));
  return { rMinusOne: values[0], direction: direction.map((value) => value / length), farthest };
}

export function gelmanRubin(chain: Chain, indices: readonly number[]): GelmanRubin | undefined {
  const parts = segments(chain.lengths);
  if (parts.length < 2) return undefined;
  return gelmanRubinOf(
    parts.map(([start, end]) => covarianceOf(chain, indices, start, end)),
    parts.map(([start, end]) => sum(chain.weights.subarray(start, end))),
  );
}

/**
 * The R − 1 that perfect chains reach by chance, with `size` effective samples among them: the largest eigenvalue of
 * a Wishart matrix (Johnstone 2001), raised by the noise in C.
 */
export function chanceOf(parameters: number, chains: number, size: number): number {
  const freedom = Math.max(size - parameters, size / 2);
  return (chains * (Math.sqrt(parameters) + Math.sqrt(chains - 1)) ** 2) / ((chains - 1) * freedom);
}

/** A parameter with less than this share of its variance to itself is a combination of those before it. */
const DEPENDENT = 1e-11;

/** Those of the parameters that are no exact combination of earlier ones, within the chains. */
export function independentOf(chain: Chain, indices: readonly number[]): number[] {
  const d = indices.length;
  const within = zeros(d);
  for (const [start, end] of segments(chain.lengths))
    covarianceOf(chain, indices, start, end).covariance.data.forEach((value, p) => (within.data[p] += value));
  // A Cholesky factor, built without the rows that would make it singular.
  const kept: { k: number; factor: Float64Array }[] = [];
  for (let k = 0; k < d; k++) {
    const factor = new Float64Array(kept.length + 1);
    kept.forEach(
      (earlier, j) =>
        (factor[j] = (at(within, k, earlier.k) - dot(factor.subarray(0, j), earlier.factor)) / earlier.factor[j]),
    );
    const unexplained = at(within, k, k) - dot(factor, factor);
    factor[kept.length] = Math.sqrt(unexplained);
    if (unexplained > DEPENDENT * at(within, k, k)) kept.push({ k, factor });
  }
  return kept.map(({ k }) => indices[k]);
}
