import { call, constant, type Expression, namesIn, substitute, total } from '../formula/expression';
import { formula } from '../formula/parse';
import { SmoothFunction } from '../formula/smooth-function';
import type { Step } from '../likelihoods/bandpowers/band-powers';
import { type Prior, penaltyOf } from '../likelihoods/prior';
import { inverseFromFactor, tryCholesky } from '../numerics/cholesky';
import { diagonal, type Matrix, submatrix, transpose, zeros } from '../numerics/matrix';
import { symmetricProduct } from '../numerics/products';

const REFERENCE_GHZ = 150;

/** Each spectrum's whole calibration factor. */
function factorsOf(steps: readonly Step[]): Map<string, Expression> {
  const factors = new Map<string, Expression>();
  for (const step of steps) {
    if (step.kind === 'multiply')
      for (const [name, factor] of step.factors) factors.set(name, call('*', factors.get(name) ?? constant(1), factor));
  }
  return factors;
}

/** By type, the factor of the auto spectrum nearest 150 GHz. The CMB-only band powers absorb it. */
export function absoluteFactors(steps: readonly Step[]): Map<string, Expression> {
  const distance = (name: string) => {
    const [first, second] = name.slice(3).split('x');
    return (first === second ? 0 : 1000) + (Math.abs(Number.parseFloat(first) - REFERENCE_GHZ) || 0);
  };
  const nearestLast = [...factorsOf(steps)].sort(([a], [b]) => distance(b) - distance(a));
  return new Map(nearestLast.map(([name, factor]) => [name.slice(0, 2), factor]));
}

/** The steps, with the absolute calibration divided out of each of the named spectra. */
export function relativeSteps(steps: readonly Step[], spectra: readonly string[]): Step[] {
  const absolute = absoluteFactors(steps);
  const factors = new Map(spectra.map((name) => [name, formula`1 / ${absolute.get(name.slice(0, 2)) ?? 1}`]));
  return steps.toSpliced(steps.findLastIndex(({ kind }) => kind === 'multiply') + 1, 0, {
    label: 'Absolute calibration removed',
    kind: 'multiply',
    factors,
  });
}

export interface AbsoluteCalibration {
  names: string[];
  /** By type, the power of each parameter in the factor. */
  exponents: Map<string, number[]>;
  /** Their prior covariance at fixed relative calibration. There is none if the priors leave one free. */
  covariance?: Matrix;
}

/** Relative factors count as measured this much better than the prior's best-known direction. */
const STIFFNESS = 1e8;

/** What the lite likelihood needs to apply the absolute calibration itself. `priors` has had `pinned` substituted. */
export function absoluteCalibration(
  steps: readonly Step[],
  priors: readonly Prior[],
  pinned: ReadonlyMap<string, Expression>,
): AbsoluteCalibration {
  const absolute = new Map([...absoluteFactors(steps)].map(([type, factor]) => [type, substitute(factor, pinned)]));
  const relative = [...factorsOf(steps)].map(
    ([name, factor]) => formula`${substitute(factor, pinned)} / ${absolute.get(name.slice(0, 2)) ?? 1}`,
  );
  const names = namesIn(...absolute.values());
  const calibrations = namesIn(...absolute.values(), ...relative);
  const related = priors.filter(({ quantities }) => namesIn(...quantities).some((name) => calibrations.includes(name)));
  const all = [...new Set([...calibrations, ...related.flatMap(({ quantities }) => namesIn(...quantities))])];
  const ones = all.map(() => 1);

  const slopes = new SmoothFunction([...absolute.values()], names).jacobian(ones);
  const exponents = new Map(
    [...absolute.keys()].map((type, i) => [type, names.map((_, k) => Math.round(slopes.data[i * names.length + k]))]),
  );
  if (names.length === 0) return { names, exponents };
  const precision = zeros(all.length);
  new SmoothFunction([total(related.map(penaltyOf))], all).addDerivatives(
    ones,
    new Float64Array(all.length),
    precision,
  );
  const stiffness = STIFFNESS * Math.max(...diagonal(precision));
  symmetricProduct(transpose(new SmoothFunction(relative, all).jacobian(ones))).data.forEach(
    (value, i) => (precision.data[i] += stiffness * value),
  );
  const factor = tryCholesky(precision);
  return { names, exponents, covariance: factor && submatrix(inverseFromFactor(factor), [...names.keys()]) };
}
