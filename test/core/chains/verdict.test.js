import { median } from 'd3-array';
import { expect, test } from 'vitest';
import { Analysis } from '../../../src/core/chains/analysis';
import { parameter } from '../../../src/core/chains/chain';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { diagnosticsOf } from '../../../src/core/chains/diagnostics';
import { noBurnIn, prepare } from '../../../src/core/chains/run';
import { concatenate, range } from '../../../src/core/numerics/matrix';
import { Random } from '../../../src/core/numerics/random';
import { UNKNOWN } from '../../../src/core/provenance/provenance';
import { quiet, read } from '../../support/core.js';
import { CHAINS } from '../../support/small-files.js';

/** Chains of independent unit Gaussians p0, p1, …, which `change` may alter by parameter and chain. */
function chains(lengths, parameters, change = (value) => value, settings = {}) {
  const random = Random.seeded(1);
  const columns = range(0, parameters).map((k) =>
    concatenate(
      lengths.map((length, c) => random.normals(new Float64Array(length)).map((value) => change(value, k, c))),
    ),
  );
  const table = {
    parameters: columns.map((_, k) => parameter(`p${k}`)),
    columns,
    weights: columns[0].map(() => 1),
    lengths,
    sampler: 'mcmc',
  };
  return new Analysis(
    prepare({ name: 'run', table, burnIn: noBurnIn(''), notices: [], provenance: UNKNOWN }, settings).chain,
  );
}

const verdict = (...recipe) => convergenceOf(chains(...recipe), quiet);
const FOUR = [1000, 1000, 1000, 1000];

test.each([250, 1000])(
  'perfect chains of 300 parameters and %d rows have converged, and shifted ones have not',
  async (rows) => {
    const lengths = FOUR.map(() => rows);
    const perfect = await verdict(lengths, 300);
    expect([perfect.headline, perfect.rMinusOne > 0.1]).toEqual(['Converged', true]);
    expect((await verdict(lengths, 300, (value, k, c) => value + (k < 100 && c === 0 ? 0.25 : 0))).grade).toBe('bad');
  },
);

test('a frozen parameter is named, and the others are still compared', async () => {
  const { grade, findings, advice } = await verdict(FOUR, 3, (value, k, c) => (k === 2 ? c / 10 : value));
  expect([grade, findings[0].text, findings[1].text]).toEqual([
    'bad',
    expect.stringMatching(/^p2 never moves within a chain/),
    expect.stringMatching(/4 chains agree/),
  ]);
  expect(advice).toMatch(/^A longer run will not help/);
});

test('a parameter that is a combination of others does not hide the verdict', async () => {
  const analysis = chains(FOUR, 2, undefined, { derived: [{ name: 's', formula: 'p0 + p1' }] });
  analysis.chain.parameters[2].derived = false;
  expect(await convergenceOf(analysis, quiet)).toMatchObject({
    grade: 'good',
    findings: [{ text: expect.stringMatching(/combinations of the others: s\./) }, {}],
  });
});

test.each([
  [{ logWeight: '-0.5 * ((p0 - 3.5) / 0.2)^2' }, /^The reweighting is the cause/],
  [{ cut: 'p0 > 1.8' }, /^The cut is the cause/],
])('%j is blamed for the samples that it cost', async (settings, advice) =>
  expect((await verdict(FOUR, 2, undefined, settings)).advice).toMatch(advice),
);

test('short trials among long chains are named, and leaving them out as advised is enough', async () => {
  const recipe = [[3000, 30, 3000, 20], 3, (value, _, c) => value + (c % 2)];
  expect(await verdict(...recipe)).toMatchObject({ grade: 'bad', advice: 'Leave out chains 2, 4 (--leave-out 2,4).' });
  expect((await verdict(...recipe, { leftOut: [2, 4] })).headline).toBe('Converged');
});

test.each([
  ['narrow', (value) => 0.3 * value],
  ['wide', (value) => 3 * value],
  ['offset', (value) => value + 2],
])('one %s chain among four is named', async (_, change) => {
  const recipe = [FOUR, 3, (value, k, c) => (k === 1 && c === 2 ? change(value) : value)];
  expect(await verdict(...recipe)).toMatchObject({ grade: 'bad', advice: expect.stringContaining('--leave-out 3') });
  expect((await verdict(...recipe, { leftOut: [3] })).headline).toBe('Converged');
});

test('heavy tails alone do not make chains differ in width', async () =>
  expect((await verdict(FOUR, 3, (value) => Math.exp(3 * value))).headline).toBe('Converged'));

test('sorted rows are not told to run longer', async () => {
  const { findings, advice } = await convergenceOf(
    (await read({ 'x.txt': `x\n${range(1, 300).map(Math.sqrt).join('\n')}` })).analysis,
    quiet,
  );
  expect([findings[0].text, advice]).toEqual([
    expect.stringMatching(/sorted by x/),
    expect.stringMatching(/^A longer run will not help/),
  ]);
});

test('chains go by the numbers of their files', async () => {
  const files = { ...CHAINS.cosmomc, 'run_4.txt': '1 5 70 1\n1 5 71 2\n' };
  expect((await read(files, { burnIn: 0, leftOut: [1] })).column('a')).toEqual([70, 71]);
  await expect(read(files, { leftOut: [2] })).rejects.toThrow('There is no chain 2 to leave out. The run has 1, 4');
});

test('the error of the limits is the Monte Carlo one, or that of their scatter between chains', async () => {
  const errorsOf = (parameters, change) => diagnosticsOf(chains(FOUR, parameters, change), quiet);
  // √(0.025 × 0.975 / 4000) over the density at 1.96 is 0.042. Each is the largest of four noisy estimates of that.
  const typical = median(await errorsOf(30), ({ limitError }) => limitError) / 0.042;
  expect([typical > 1, typical < 1.5]).toEqual([true, true]);
  const widths = [0.6, 0.85, 1.1, 1.35];
  const [{ limitSpread, limitError }] = await errorsOf(1, (value, _, c) => value * widths[c]);
  expect([limitSpread, limitError]).toEqual([expect.closeTo(0.62, 0.5), expect.closeTo(0.31, 0.8)]);
});
