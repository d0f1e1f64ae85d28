import { describe, expect, test } from 'vitest';
import { evaluateOn, parameter } from '../../../src/core/chains/chain';
import { fitPython } from '../../../src/core/formats/python';
import { fitSet } from '../../../src/core/normal/as-likelihood';
import { Comparison } from '../../../src/core/normal/comparison';
import { minusLogDensity } from '../../../src/core/normal/fit';
import { Mapping } from '../../../src/core/normal/mapping';
import { fitPairwise } from '../../../src/core/normal/pairwise';
import { identityMap } from '../../../src/core/normal/simple-maps';
import { tensionsAmong } from '../../../src/core/normal/tension';
import { at, diagonalMatrix, range } from '../../../src/core/numerics/matrix';
import { UNKNOWN } from '../../../src/core/provenance/provenance';
import { quiet, sampled, simulated, summaryOf } from '../../support/core.js';
import { worst } from '../../support/data.js';
import { DENSITIES, sampleOf } from '../../support/densities.js';
import { hasNumpy, python } from '../../support/python.js';

const ROWS = 30_000;
const namesOf = (size) => range(0, size).map((k) => `x${k}`);
const fitted = async (analysis, settings = {}) =>
  (
    await Comparison.fit(
      analysis,
      { map: 'none', parameters: analysis.chain.parameters.map(({ name }) => name), ...settings },
      quiet,
    )
  ).report;

/** Unit variances, means of k, and a correlation of ρ^|i − j|. With `lower`, the first is cut there. */
const gaussian = (size, rho, lower = -Infinity) =>
  simulated(
    namesOf(size),
    ROWS,
    (normal) => {
      let z = normal();
      while (z < lower) z = normal();
      return range(0, size).map((k) => k + (k ? (z = rho * z + Math.sqrt(1 - rho * rho) * normal()) : z));
    },
    { describe: { x0: { lower } }, seed: size },
  );

/** The largest error of a mean or a covariance, in units of 1 / √rows. */
const missOf = ({ mean, covariance }, rho) =>
  Math.sqrt(ROWS) *
  worst(mean, (value, i) =>
    Math.max(Math.abs(value - i), worst(mean, (_, j) => at(covariance, i, j) - rho ** Math.abs(i - j)) / Math.SQRT2),
  );

test.each([
  [2, 0.5],
  [6, 0.999],
  [15, 0.9],
])('the pairwise fit recovers a Gaussian in %d dimensions, whatever the first repair', async (size, rho) => {
  const { chain } = gaussian(size, rho);
  for (const step of [0.001, 0.01, 0.5]) {
    expect(
      missOf(
        await fitPairwise(
          range(0, size).map((k) => chain.column(k)),
          chain.weights,
          quiet,
          step,
        ),
        rho,
      ),
    ).toBeLessThan(4);
  }
});

test.each([2, 6, 15])('the default fit recovers a Gaussian that is cut in half, in %d dimensions', async (size) => {
  const { fit, verdict } = await fitted(gaussian(size, 0.7, 0));
  expect([fit.method, verdict.good]).toEqual(['cut-gaussian', true]);
  // With half of it unseen, the peak's error is 4.7 times an uncut one's.
  expect(missOf(fit, 0.7)).toBeLessThan(3 * 4.7);
});

describe('the automatic map', () => {
  test('leaves a Gaussian alone', async () =>
    expect((await fitted(gaussian(4, 0.8), { map: 'auto' })).fit.map.forward).toEqual([]));

  test('takes the logarithm of a log-normal', async () => {
    const { fit } = await fitted(
      simulated(['x', 'y'], 10_000, (normal) => [Math.exp(normal() / 2), normal()]),
      { map: 'auto' },
    );
    expect(fit.map.forward.map(([, text]) => text)).toEqual(['log(x)']);
  });

  test('straightens a banana that no Gaussian fits', async () => {
    const banana = sampleOf(DENSITIES.Banana, 20_000, 1);
    expect((await fitted(banana)).verdict).toMatchObject({ good: false, sentence: expect.stringMatching(/^Poor fit/) });
    expect((await fitted(banana, { map: 'auto' })).distance).toBeLessThan(0.02);
  });

  test('reports two modes, and too few samples', async () => {
    expect((await fitted(sampleOf(DENSITIES['Two modes'], 5000, 1), { map: 'auto' })).verdict.sentence).toMatch(
      /^Poor fit.*two modes/,
    );
    expect((await fitted(sampleOf(DENSITIES.Gaussian, 30, 1), { map: 'auto' })).verdict.sentence).toMatch(/too few/);
  });
});

test('a typed map that folds the chain is refused', () =>
  expect(fitted(gaussian(2, 0.5), { map: 'typed', formulas: ['x0^2', 'x1'] })).rejects.toThrow(
    /not an invertible map|Jacobian/,
  ));

test('two fits with a common prior combine to the analytic answer, with the analytic tension', async () => {
  // Likelihoods of unit variance at 1 and at 4, each under a prior of 0 ± 2.
  const fits = [1, 4].map((centre) => ({
    name: `At ${centre}`,
    verdict: { good: true },
    provenance: UNKNOWN,
    fit: {
      map: { ...identityMap([parameter('x', { prior: { mean: 0, sd: 2 } })]), centre: [centre] },
      mean: Float64Array.of(0.8 * centre),
      covariance: diagonalMatrix([0.8]),
      kept: 1,
    },
  }));
  const combined = await sampled(fits.map(fitSet), 'none', { effectiveSize: 50_000 });
  expect(combined.sampling.best.x[0]).toBeCloseTo(5 / 2.25, 4);
  expect(summaryOf(combined, 'x')).toMatchObject({
    mean: expect.closeTo(5 / 2.25, 1.7),
    sd: expect.closeTo(1 / 1.5, 2),
  });
  expect(await tensionsAmong(fits, quiet)).toMatchObject([{ sigma: expect.closeTo(3 / Math.SQRT2, 6) }]);
});

test.skipIf(!hasNumpy).each([
  ['a triangular map', () => sampleOf(DENSITIES.Banana, 5000, 1), { map: 'auto' }],
  ['a cut Gaussian', () => gaussian(3, 0.5, 0), {}],
  [
    'a bounded map',
    () =>
      simulated(
        ['x', 'y'],
        8000,
        (normal, uniform) => {
          const x = uniform() ** 1.3;
          return [x, 4 * x * x + 0.2 * normal()];
        },
        { describe: { x: { lower: 0, upper: 1 } } },
      ),
    { map: 'auto' },
  ],
  ['hostile names', () => simulated(['"); print(1) #\nprint(2)', 'lambda'], 2000, DENSITIES.Gaussian.draw), {}],
])('the exported Python equals ours to 1e-10: %s', async (_, sample, settings) => {
  const { chain } = sample();
  const { fit, verdict } = await fitted(sample(), settings);
  const columns = chain.parameters.map((_own, k) => `np.array([${chain.column(k, 0, 200).join()}])`);
  const source = fitPython({ name: 'x\nprint(3)', fit, verdict, provenance: { ...UNKNOWN, priors: ['\nprint(3)'] } });
  const printed = JSON.parse(python(`${source}\nprint(log_density(${columns.join()}).tolist())`));
  expect(
    worst(evaluateOn(chain, minusLogDensity(fit, new Mapping(fit.map)), 0, 200), (value, i) => value + printed[i]),
  ).toBeLessThan(1e-10);
});
