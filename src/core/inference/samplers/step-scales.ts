import type { Gaussian } from '../../chains/moments';
import { colour } from '../../numerics/cholesky';
import { type Matrix, range } from '../../numerics/matrix';
import { Random } from '../../numerics/random';
import { emptyTally, type Tally, type Target, type Walker } from './walker';

export function addTallies(tallies: readonly Tally[]): Tally {
  return tallies.reduce(
    (a, b) => ({ tried: a.tried + b.tried, accepted: a.accepted + b.accepted, distance: a.distance + b.distance }),
    emptyTally(),
  );
}

/** Values of a to try: a factor of two apart, around the best for a Gaussian (Gelman, Roberts & Gilks 1996). */
export const scaleLadder = (size: number) => range(-5, 2).map((k) => (2 ** k * 2.38 ** 2) / size);

/** The a whose steps went furthest on average, rejected ones counting as zero (section 3.2 of Chu et al. 2003). */
export function bestScale(scales: readonly number[], tallies: readonly Tally[]): number {
  const distances = tallies.map(({ distance, tried }) => distance / Math.max(1, tried));
  return scales[distances.indexOf(Math.max(...distances))];
}

/** Chains start scattered around the best fit, so that their agreement means something. Each has its own random stream. */
export function startWalkers(
  target: Target,
  centre: Float64Array,
  factor: Matrix,
  seed: number,
  chains: number,
): Walker[] {
  return range(0, chains).map((stream) => {
    const random = Random.seeded(seed, stream);
    for (let spread = 1; spread > 1e-4; spread *= 0.95) {
      const x = colour(factor, random.normals(new Float64Array(centre.length))).map(
        (offset, i) => centre[i] + spread * offset,
      );
      if (target.logDensity(x) > -Infinity) return { x, random: random.state };
    }
    return { x: centre.slice(), random: random.state };
  });
}

/** A measured Gaussian, pulled towards the earlier estimate while its effective samples are few for its dimensions. */
export function blend(earlier: Gaussian, measured: Gaussian, effectiveSize: number): Gaussian {
  const share = effectiveSize / (effectiveSize + 2 * earlier.mean.length);
  const mix = (a: Float64Array, b: Float64Array) => a.map((value, i) => (1 - share) * value + share * b[i]);
  return {
    mean: mix(earlier.mean, measured.mean),
    covariance: { ...earlier.covariance, data: mix(earlier.covariance.data, measured.covariance.data) },
  };
}
