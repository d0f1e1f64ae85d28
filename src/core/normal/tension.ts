import type { Gaussian } from '../chains/moments';
import { keyOf } from '../chains/quantities';
import type { Checkpoint } from '../job';
import { chi2Tail } from '../numerics/chi2-tail';
import { cholesky, inverseTransposed } from '../numerics/cholesky';
import { symmetricEigen } from '../numerics/eigen';
import { apply, at, range, rescale, sum, tabulate, transpose } from '../numerics/matrix';
import { congruence } from '../numerics/products';
import { normalQuantile } from '../numerics/special';
import { type Described, momentsOfFit, type SavedFit } from './saved-fit';

export interface Tension {
  shared: string[];
  chi2: number;
  /** Directions that the data, and not just the common prior, constrain. */
  degrees: number;
  /** The two-tailed Gaussian deviate of the same probability. */
  sigma: number;
}

/** A direction in which the prior leaves less than this share of the variance tells nothing. */
const LEAST_INFORMATION = 0.05;

function inUsualUnits({ parameters, mean, covariance }: Described): Gaussian {
  const scales = parameters.map(({ quantity }) => quantity?.scale ?? 1);
  return { mean: mean.map((value, k) => value * scales[k]), covariance: rescale(covariance, scales) };
}

/**
 * The shift between two posteriors in the parameters that they share. A Gaussian prior Π that both hold makes them agree
 * better than their errors say: the shift's covariance is C₁ + C₂ − C₁Π⁻¹C₂ − C₂Π⁻¹C₁ (Raveri & Hu 2019, arXiv:1806.04649).
 */
export function tensionBetween(a: Described, b: Described): Tension | undefined {
  const pairs = a.parameters.flatMap((parameter, i) =>
    b.parameters.flatMap((other, j) => (keyOf(parameter) === keyOf(other) ? [{ i, j, parameter, other }] : [])),
  );
  if (pairs.length === 0) return undefined;
  const [first, second] = [inUsualUnits(a), inUsualUnits(b)];
  const priorWeights = pairs.map(({ parameter, other }) =>
    parameter.prior && other.prior ? 1 / (parameter.prior.sd * (parameter.quantity?.scale ?? 1)) ** 2 : 0,
  );
  const c1 = (p: number, q: number) => at(first.covariance, pairs[p].i, pairs[q].i);
  const c2 = (p: number, q: number) => at(second.covariance, pairs[p].j, pairs[q].j);
  const size = pairs.length;
  const covariance = tabulate(
    size,
    size,
    (p, q) =>
      c1(p, q) + c2(p, q) - sum(priorWeights.map((weight, k) => weight * (c1(p, k) * c2(k, q) + c2(p, k) * c1(k, q)))),
  );
  const whitening = transpose(inverseTransposed(cholesky(tabulate(size, size, (p, q) => c1(p, q) + c2(p, q)))));
  const { values, vectors } = symmetricEigen(congruence(whitening, covariance));
  const shifts = apply(
    vectors,
    apply(
      whitening,
      Float64Array.from(pairs, ({ i, j }) => first.mean[i] - second.mean[j]),
    ),
  );
  const informed = range(0, size).filter((k) => values[k] > LEAST_INFORMATION);
  const chi2 = sum(informed.map((k) => shifts[k] ** 2 / values[k]));
  const probability = informed.length ? chi2Tail(chi2, informed.length) : 1;
  const sigma = probability > 1e-300 ? Math.abs(normalQuantile(probability / 2)) : Math.sqrt(chi2);
  return { shared: pairs.map(({ parameter }) => parameter.name), chi2, degrees: informed.length, sigma };
}

/** Between each two of the fits that share a parameter. */
export async function tensionsAmong(fits: readonly SavedFit[], checkpoint: Checkpoint) {
  const moments = fits.length > 1 ? await Promise.all(fits.map(({ fit }) => momentsOfFit(fit, checkpoint))) : [];
  return moments.flatMap((first, i) =>
    moments.slice(0, i).flatMap((second, j) => {
      const tension = tensionBetween(second, first);
      const pair = [fits[j], fits[i]];
      const failed = pair.filter(({ verdict }) => !verdict.good).map(({ name }) => name);
      return tension ? { names: pair.map(({ name }) => name), failed, ...tension } : [];
    }),
  );
}
