import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../../src/core/chains/analysis';
import { STANDARD_LEVELS } from '../../../src/core/chains/contours';
import { holds, piecesOf } from '../../../src/core/chains/limits';
import { kishSize } from '../../../src/core/chains/moments';
import { noBurnIn, prepare } from '../../../src/core/chains/run';
import { quoteLimit } from '../../../src/core/figures/quoting';
import { constraintsTable } from '../../../src/core/figures/tables';
import { weightInside } from '../../../src/core/normal/panel-distance';
import { extent, sum } from '../../../src/core/numerics/matrix';
import { UNKNOWN } from '../../../src/core/provenance/provenance';
import { quiet, simulated } from '../../support/core.js';

const TURN = 2 * Math.PI;

/** Each takes a number from 0 to 1 that sets how awkward it is. */
const AWKWARD = {
  'heavy tails': (s) => (normal) => normal() / Math.abs(normal()) ** (0.3 + s),
  'log-normal': (s) => (normal) => Math.exp((0.3 + 3 * s) * normal()),
  outliers: (s) => (normal, uniform) => (uniform() < 0.001 + 0.1 * s * s ? 10 ** (1 + 8 * uniform()) : normal()),
  'two modes': (s) => (normal, uniform) => normal() + (uniform() < 0.3 ? 3 * 1e4 ** s : 0),
  'a comb': (s) => (normal, uniform) => Math.floor(5 * uniform()) + (0.002 + 0.3 * s) * normal(),
  'a spike on a slab': (s) => (normal, uniform) => (uniform() < 0.1 + 0.8 * s ? 1e-3 : 1) * normal(),
  'a hard edge': (s) => (normal) => Math.abs(normal() + 2 * s),
  'a pole at an edge': (s) => (_, uniform) => 10 ** (-(1 + 6 * s) * uniform()),
  flat: (s) => (_, uniform) => uniform() ** (1 - 0.6 * s),
  'two horns': () => (_, uniform) => Math.sin(TURN * uniform()),
  counts: (s) => (normal) => Math.round(Math.abs(normal()) * (0.5 + 60 * s * s)),
  'an angle': (s) => (normal) => (((0.2 + (0.05 + 1.5 * s) * normal()) % TURN) + TURN) % TURN,
};

function analysed(kind, strength, rows, seed, settings = {}) {
  const describe = kind === 'an angle' ? { x: { lower: 0, upper: TURN, periodic: true } } : {};
  const draw = AWKWARD[kind](strength);
  const { given } = simulated(['x', 'y'], rows, (normal, uniform) => [draw(normal, uniform), normal()], {
    seed,
    describe,
  });
  const table = { ...given, columns: [0, 1].map((k) => given.column(k)) };
  return new Analysis(
    prepare({ name: kind, table, burnIn: noBurnIn(''), notices: [], provenance: UNKNOWN }, settings).chain,
  );
}

function shareIn({ chain }, isInside) {
  const values = chain.column(0);
  return sum(chain.weights.filter((_, i) => isInside(values[i]))) / sum(chain.weights);
}

/** The pieces that a reader would take from the printed limit. */
function piecesIn(text) {
  const [, body, power = 0] = /^\((.*)\)e(.*)$/.exec(text) ?? [text, text];
  const numbers = body.match(/[-+]?[\d.]+(e-?\d+)?/g).map((word) => Number(word) * 10 ** power);
  if (body.startsWith('<')) return [[-Infinity, numbers[0]]];
  if (body.startsWith('>')) return [[numbers[0], Infinity]];
  if (body.includes('±')) return [[numbers[0] - numbers[1], numbers[0] + numbers[1]]];
  if (body.includes(' +')) return [[numbers[0] + numbers[2], numbers[0] + numbers[1]]];
  return body
    .split(' or ')
    .map((piece) => piece.match(/-?[\d.]+(e-?\d+)?/g).map(Number))
    .map(([from, to = from]) => [from, to]);
}

test.each(Object.keys(AWKWARD))(
  'limits hold their share and lie among the samples, with weights and cuts: %s',
  (kind) =>
    fc.assert(
      fc.property(
        fc.record({
          strength: fc.integer({ min: 0, max: 20 }).map((step) => step / 20),
          rows: fc.constantFrom(150, 1000, 8000),
          seed: fc.nat(),
          logWeight: fc.constantFrom(undefined, 'y', '-y^2 + atan(x)'),
          cut: fc.constantFrom(
            undefined,
            'x < 0.8 or y > 0',
            'x < 6',
            'x > 0.01',
            'x + y < 3 or y > 1',
            'abs(x - 0.5) > 0.2',
          ),
        }),
        ({ strength, rows, seed, ...settings }) => {
          const analysis = analysed(kind, strength, rows, seed, settings);
          const own = analysis.constraint(0);
          const size = kishSize(analysis.chain.weights);
          fc.pre(!own.fixed && size > 20);
          const [min, max] = extent(analysis.chain.column(0));
          for (const limit of own.limits.filter(({ type }) => type !== 'unconstrained')) {
            const { level, type } = limit;
            const error = Math.sqrt((level * (1 - level)) / size);
            const share = shareIn(analysis, (value) => holds(limit, value));
            expect(limit.share).toBeCloseTo(share, 9);
            expect(share).toBeGreaterThan(level - 2 * error);
            // A limit cannot divide the rows that share one of its ends.
            const ends = piecesOf(limit).flat();
            const undivided = own.discrete
              ? Math.max(...analysis.marginal(0).bars.shares)
              : shareIn(analysis, (value) => ends.includes(value));
            expect(share).toBeLessThan(level + 2 * error + undivided);
            for (const end of type === 'upper-limit' ? [limit.upper] : type === 'lower-limit' ? [limit.lower] : ends)
              expect([end >= min, end <= max]).toEqual([true, true]);

            const printed = piecesIn(quoteLimit(own, limit).text);
            const asRead = shareIn(analysis, (value) => printed.some(([from, to]) => value >= from && value <= to));
            expect(Math.abs(asRead - share), quoteLimit(own, limit).text).toBeLessThan(0.03 + 2 * error + undivided);
          }
        },
      ),
      { seed: process.env.FUZZ_SEED === 'random' ? Date.now() : 1, numRuns: Number(process.env.FUZZ_RUNS ?? 25) },
    ),
);

describe('against known truth', () => {
  const limitsOf = (...recipe) => analysed(...recipe).constraint(0).limits;

  test('a Cauchy’s are equal-tailed, and quoted about its median', () => {
    const analysis = analysed('heavy tails', 0.7, 40_000, 1);
    const [{ lower, upper }] = analysis.constraint(0).limits;
    expect([lower, upper]).toEqual([expect.closeTo(-1.82, 1), expect.closeTo(1.82, 1)]);
    const { rows, notes } = constraintsTable([analysis.constraint(0)]);
    expect([rows[0][1].text, notes[0]]).toEqual(['0.0 ± 1.8', expect.stringMatching(/about its median/)]);
  });

  test('far modes are two pieces, and one mode with a long tail is not', () => {
    expect(limitsOf('two modes', 0.5, 20_000, 1)[1].intervals.flat()).toEqual(
      [-2.13, 2.13, 298.32, 301.68].map((end) => expect.closeTo(end, 0.5)),
    );
    for (let seed = 1; seed <= 20; seed++)
      for (const kind of ['log-normal', 'a pole at an edge', 'heavy tails'])
        expect(limitsOf(kind, 0.8, 3000, seed).filter(({ intervals }) => intervals)).toEqual([]);
  });

  test('an edge that nothing states gives a one-tailed limit, and a Gaussian’s tail is no edge', () => {
    expect(limitsOf('a hard edge', 0, 20_000, 1)[1]).toMatchObject({
      type: 'upper-limit',
      upper: expect.closeTo(1.96, 1),
    });
    const edges = Array.from(
      { length: 60 },
      (_, seed) => simulated(['x'], 400 * (1 + (seed % 5)), (normal) => [normal()], { seed }).marginal(0).edges,
    );
    expect(edges.filter(({ atLower, atUpper }) => atLower || atUpper)).toEqual([]);
  });

  test('an angle is summarised on its circle, and exported as it was', () => {
    const analysis = analysed('an angle', 0.2, 20_000, 1);
    expect(analysis.summary(0)).toMatchObject({ mean: expect.closeTo(0.2, 2), sd: expect.closeTo(0.35, 2), lower: 0 });
    expect(extent(analysis.given.column(0))[0]).toBeGreaterThanOrEqual(0);
  });

  test('a flag’s limits are its values, with what they hold', () => {
    const { rows, notes } = constraintsTable([
      simulated(['flag'], 100, (_, uniform) => [Number(uniform() < 0.2)]).constraint(0),
    ]);
    expect([rows[0][1].text, rows[0][2].text, notes[0]]).toEqual([
      '0',
      '[0, 1]',
      expect.stringMatching(/few values.* \d\d% and 100%/),
    ]);
  });
});

describe('figures', () => {
  const densitiesOf = (analysis) => analysis.densities(['x', 'y'], STANDARD_LEVELS, quiet);

  test.each([
    ['heavy tails', 0.7, 60],
    ['outliers', 0.4, 10],
    ['two modes', 0.8, 6000],
    ['an angle', 0.2, 4],
  ])('show the bulk, in contours that enclose their share: %s', async (kind, strength, widest) => {
    const analysis = analysed(kind, strength, 10_000, 1);
    const {
      axes: [
        {
          range: [low, high],
        },
      ],
      pairs,
    } = await densitiesOf(analysis);
    expect([high - low < widest, shareIn(analysis, (value) => value > low && value < high) > 0.94]).toEqual([
      true,
      true,
    ]);
    const { chain } = analysed(kind, strength, 20_000, 2);
    const shares = pairs[1][0].map((region) => weightInside(region, chain.column(0), chain.column(1), chain.weights));
    expect([Math.abs(shares[0] - 0.68), Math.abs(shares[1] - 0.95)].map((miss) => miss < 0.02)).toEqual([true, true]);
  });

  test.each([
    ['x < 0.5', (x) => 0.5 - x],
    ['0.5 > x + y and y > -9', (x, y) => 0.5 - x - y],
    ['not (x^2 + y^2 < 1)', (x, y) => x * x + y * y - 1],
  ])('contours reach the cut %s, and do not cross it', async (cut, margin) => {
    const { pairs } = await densitiesOf(analysed('two modes', 0, 5000, 1, { cut }));
    const margins = pairs[1][0]
      .flat()
      .flatMap((ring) => Array.from({ length: ring.length / 2 }, (_, i) => margin(ring[2 * i], ring[2 * i + 1])));
    expect(Math.min(...margins)).toBeCloseTo(0, 6);
  });
});

test.each([
  [{ type: 'upper-limit', lower: 0, upper: 128.52 }, { mean: 87, sd: 1400 }, '< 129'],
  [{ type: 'lower-limit', lower: 72.148, upper: 100 }, { mean: 85, sd: 8 }, '> 72.1'],
  [{ lower: -1.01, upper: 0.99 }, { mean: -25, sd: 1580, median: -0.01 }, '0.0 ± 1.0'],
  [{ lower: 0.02, upper: 22 }, { mean: 90, sd: 700, median: 3 }, '3.0 +19.0 -3.0'],
  [{ lower: 0.16, upper: 0.84 }, { mean: 0.5, sd: 0.289 }, '0.50 ± 0.34'],
  [{ lower: 2459000.123426, upper: 2459000.123486 }, { mean: 2459000.123456, sd: 3e-5 }, '2459000.123456 ± 0.000030'],
])('the printed form keeps the meaning of %j', (ends, moments, text) => {
  const limit = { level: 0.68, type: 'two-tail', ...ends };
  expect(quoteLimit({ ...moments, limits: [limit] }, limit).text).toBe(text);
});
