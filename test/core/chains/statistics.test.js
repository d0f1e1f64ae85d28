import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../../src/core/chains/analysis';
import { chainOf, parameter } from '../../../src/core/chains/chain';
import { heidelbergerWelch, rafteryLewis } from '../../../src/core/chains/coda';
import { STANDARD_LEVELS } from '../../../src/core/chains/contours';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { quantiles } from '../../../src/core/chains/quantiles';
import { weightInside } from '../../../src/core/normal/panel-distance';
import { concatenate } from '../../../src/core/numerics/matrix';
import { quiet, simulated } from '../../support/core.js';
import { DENSITIES, sampleOf, truthOf } from '../../support/densities.js';
import { autoregression } from '../../support/series.js';

/** One list of series for each chain. */
function markov(...chains) {
  const columns = chains[0].map((_, k) => concatenate(chains.map((own) => own[k])));
  const lengths = chains.map(([{ length }]) => length);
  const parameters = columns.map((_, k) => parameter('xyz'[k]));
  return new Analysis(chainOf({ parameters, columns, weights: columns[0].map(() => 1), lengths, sampler: 'mcmc' }));
}

test('weighted quantiles equal those of a sort', () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 9 })), {
        minLength: 1,
        size: 'large',
      }),
      fc.integer({ min: 1, max: 99 }),
      (rows, percent) => {
        const [values, weights] = [0, 1].map((k) => Float64Array.from(rows, (row) => (k ? row[1] : row[0] ** 5)));
        const expanded = Float64Array.from(
          rows.flatMap(([value, weight]) => Array.from({ length: weight }, () => value ** 5)),
        ).sort();
        expect(quantiles({ values, weights }, [percent / 100])).toEqual([
          expanded[Math.ceil((percent / 100) * expanded.length) - 1],
        ]);
      },
    ),
    { seed: 1 },
  ));

test.each(Object.keys(DENSITIES))('contours enclose 68%% and 95%% of the truth: %s', async (name) => {
  const truth = truthOf(DENSITIES[name], 40_000);
  const { pairs } = await sampleOf(DENSITIES[name], 20_000, 1).densities(['x', 'y'], STANDARD_LEVELS, quiet);
  const [inner, outer] = pairs[1][0].map((region) =>
    weightInside(region, truth.column(0), truth.column(1), truth.weights),
  );
  expect(Math.abs(inner - 0.68)).toBeLessThan(0.012);
  expect(Math.abs(outer - 0.95)).toBeLessThan(0.006);
});

test('contours stop at a bound, and keep close to a curved edge', async () => {
  const bounded = await sampleOf(DENSITIES['Half-normal at a bound'], 5000, 1).densities(
    ['x', 'y'],
    STANDARD_LEVELS,
    quiet,
  );
  expect(Math.min(...bounded.pairs[1][0][1][0].filter((_, i) => i % 2 === 0))).toBeCloseTo(0, 9);
  const disc = simulated(['x', 'y'], 20_000, (_, uniform) => {
    const [radius, angle] = [Math.sqrt(uniform()), 2 * Math.PI * uniform()];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  const points = (await disc.densities(['x', 'y'], STANDARD_LEVELS, quiet)).pairs[1][0][1].flatMap((ring) => [...ring]);
  expect(Math.max(...points.map((x, i) => (i % 2 ? 0 : Math.hypot(x, points[i + 1]))))).toBeLessThan(1.01);
});

test('limits are two-tailed, one-tailed or absent as the density is', () => {
  const analysis = simulated(
    ['free', 'bounded', 'flat'],
    50_000,
    (normal, uniform) => [normal(), Math.abs(normal()), uniform()],
    {
      describe: { bounded: { lower: 0 }, flat: { lower: 0, upper: 1 } },
    },
  );
  expect([0, 1, 2].map((k) => analysis.constraint(k).limits[1])).toMatchObject([
    { type: 'two-tail', lower: expect.closeTo(-1.96, 1), upper: expect.closeTo(1.96, 1) },
    { type: 'upper-limit', upper: expect.closeTo(1.96, 1) },
    { type: 'unconstrained' },
  ]);
});

test.each([1e-153, 1e-130, 1e130, 1e153])('values of about %d give finite limits or none', (scale) => {
  const { limits } = simulated(['x'], 50, (normal) => [scale * normal()]).constraint(0);
  expect(limits.filter(({ lower, upper }) => !Number.isFinite(upper - lower))).toEqual([]);
});

test('a parameter that is nearly always almost zero has finite limits', () => {
  const { limits } = simulated(['x'], 12, (normal, uniform) => [uniform() < 0.2 ? 2 : 1e-310 * normal()]).constraint(0);
  expect(limits.map(({ lower, upper }) => Number.isFinite(upper - lower))).toEqual([true, true, true]);
});

describe('convergence', () => {
  test('the effective size of an autoregression is n (1 − ρ) / (1 + ρ)', () => {
    expect(markov([autoregression(200_000, 0.9, 1)]).marginal(0).effectiveSize / (200_000 / 19)).toBeCloseTo(1, 0.7);
  });

  test('R − 1 is the variance of the means over the mean variance, and names its direction', async () => {
    const unit = Float64Array.from({ length: 400 }, (_, i) => (i % 2 ? 1 : -1));
    const other = Float64Array.from({ length: 400 }, (_, i) => (i % 4 < 2 ? 1 : -1));
    const verdict = await convergenceOf(markov([unit, other], [unit, other.map((value) => value + 1)]), quiet);
    expect(verdict).toMatchObject({
      rMinusOne: expect.closeTo(0.5, 12),
      grade: 'bad',
      advice: expect.stringMatching(/times as long/),
    });
    expect(verdict.findings[0].text).toMatch(/2 chains disagree.*along y\./);
  });

  test('a stuck chain is named', async () => {
    const { findings } = await convergenceOf(
      markov([autoregression(2000, 0.5, 1)], [autoregression(2000, 0.5, 2).fill(0.1, 900)]),
      quiet,
    );
    expect(findings[0].text).toMatch(/Chain 2 is stuck/);
  });

  // The answers of coda 0.19.4: raftery.diag's M and N, then heidel.diag's start, p-value and half-width.
  test.each([
    [[10_000, 0, 1], 2, 3834, 1, 0.8331704026, 0.01971836401],
    [[10_000, 0.9, 2], 16, 17_944, 1, 0.6091833815, 0.08339994345],
    [[20_000, 0.98, 3], 99, 112_041, 1, 0.196552869, 0.1478717997],
    [[8000, 0.7, 4, 1.5], 7, 7329, 3201, 0.3071588757, 0.0645997079],
    [[6000, 0.5, 5, 0.6], 5, 6043, 601, 0.6145614838, 0.04612892457],
  ])('Raftery–Lewis and Heidelberger–Welch equal R’s coda on %j', (recipe, burnIn, total, start, pValue, halfWidth) => {
    const series = autoregression(...recipe);
    expect(rafteryLewis(series)).toMatchObject({ burnIn, total, minimum: 3746 });
    expect(heidelbergerWelch(series)).toMatchObject({
      discarded: start - 1,
      pValue: expect.closeTo(pValue, 8),
      halfWidth: expect.closeTo(halfWidth, 9),
    });
  });
});
