// What each sampler's own source says of its files.

import { describe, expect, test } from 'vitest';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { keyOf } from '../../../src/core/chains/quantities';
import { getDistFiles } from '../../../src/core/formats/chains/write';
import { UNKNOWN } from '../../../src/core/provenance/provenance';
import { quiet, read, summaryOf, written } from '../../support/core.js';
import { arviz, hdf5, put } from '../../support/hdf5-files.js';
import { CHAINS, gridRows, lines, nestedPoints, ROWS, table } from '../../support/small-files.js';

const A = ROWS.map(([a]) => a);
const near = (values, digits = 12) => values.map((value) => expect.closeTo(value, digits));
const moments = ({ analysis }, name) => [summaryOf(analysis, name).mean, summaryOf(analysis, name).sd];

describe('quantities', () => {
  const quantities = async (paramnames, row = (a, b) => [1, 5, a, b]) =>
    (await read({ 'run_1.txt': lines(row), 'run.paramnames': paramnames })).chain.parameters.map((own) => [
      keyOf(own),
      own.quantity?.scale,
    ]);

  test.each([
    [
      'omega_m \\Omega_m\nomega_b \\Omega_{\\rm b,0}',
      [
        ['omegam', 1],
        ['omegab', 1],
      ],
    ],
    [
      'omega_m\nomega_b \\omega_{b }',
      [
        ['omegamh2', 1],
        ['ombh2', 1],
      ],
    ],
    [
      'sigma_8\nmatter \\Omega_\\mathrm{m} h^2',
      [
        ['sigma8', 1],
        ['omegamh2', 1],
      ],
    ],
    [
      'A 10^9 A_\\mathrm{s}\nomega_b 100~\\omega_b',
      [
        ['As', 1e-9],
        ['ombh2', 0.01],
      ],
    ],
    [
      'H0_local H_0\nH0 H_0',
      [
        ['H0_local', undefined],
        ['H0', 1],
      ],
    ],
  ])('a label outranks a guess from the name: %j', async (paramnames, expected) =>
    expect(await quantities(paramnames)).toEqual(expected),
  );

  test('the acoustic angle’s unit goes by its size', async () =>
    expect(
      await quantities('thetastar \\theta_*\ntheta 100\\theta_{MC}', (a) => [1, 5, 0.0104 + 1e-6 * a, 1.04 + 1e-4 * a]),
    ).toEqual([
      ['thetastar', 100],
      ['thetaMC', 1],
    ]));
});

describe('Cobaya', () => {
  const rows = CHAINS.cobaya['run.1.txt'];
  const updated = CHAINS.cobaya['run.updated.yaml'];

  test.each([
    ['its input file says that burn-in was skipped', { 'c.post.x.input.yaml': 'post: {skip: 0.3}\n' }, 12],
    ['nothing was skipped', { 'c.post.x.input.yaml': 'post: {suffix: x}\n' }, 8],
    ['its parent was nested', { 'c.post.x.input.yaml': 'post: {}\nsampler: {mine: {sampler_type: nested}}\n' }, 12],
  ])('a post-processed run where %s', async (_, files, kept) => {
    const { chain } = await read({ 'c.post.x.1.txt': rows, 'c.post.x.updated.yaml': updated, ...files });
    expect(chain.weights).toHaveLength(kept);
  });

  test('post-processing has cooled a heated run, and a second one inherits the first’s burn-in', async () => {
    const { chain } = await read({
      'c.post.x.post.y.1.txt': '# weight minuslogpost a\n1 1 1\n1 2 2\n',
      'c.post.x.post.y.input.yaml': 'post: {suffix: y}\nsampler: {mcmc: {temperature: 3}}\n',
      'c.post.x.input.yaml': 'post: {skip: 100}\n',
    });
    expect([...chain.weights]).toEqual([1, 1]);
  });

  test('an output that is a folder has no prefix', async () => {
    const { chain, run } = await read({ 'out/1.txt': rows, 'out/2.txt': rows, 'out/updated.yaml': updated });
    expect([run.name, chain.lengths.length, chain.parameters[0].upper]).toEqual(['out', 2, 20]);
  });
});

describe('CosmoSIS', () => {
  const cosmosis = (sampler, columns, rows, rest = '') =>
    read({ 'run.txt': `#${columns.join('\t')}\n#sampler=${sampler}\n${rest}${table(rows, '\t')}` });

  test('the priors file narrows the values file, and states Gaussians', async () => {
    const ini = (name, text) =>
      `## START_OF_${name}_INI\n## [p]\n${text.map((line) => `## ${line}\n`).join('')}## END_OF_${name}_INI\n`;
    const header =
      ini('VALUES', ['a = -5 1 20', 'b = -5 1 5', 'c = -5 1 5']) +
      ini('PRIORS', ['a = uniform 0 30', 'B = gaussian 1 0.2', 'c = exponential 1']);
    const { chain } = await cosmosis(
      'metropolis',
      ['p--a', 'p--b', 'p--c'],
      ROWS.map(([a, b]) => [a, b, b]),
      header,
    );
    expect(chain.parameters).toMatchObject([
      { lower: 0, upper: 20 },
      { lower: -5, prior: { mean: 1, sd: 0.2 } },
      { lower: 0, upper: 5 },
    ]);
  });

  test('importance sampling adds all its log-weights, and gives failed points none', async () => {
    const { chain, said } = await cosmosis(
      'importance',
      ['p--a', 'log_weight', 'old_weight', 'log_weight', 'post'],
      [
        [1, -1, 1, 0, 0],
        [2, -1, 2, -1, 0],
        [3, '-inf', 1, 'nan', '-inf'],
      ],
    );
    expect([...chain.weights]).toEqual(near([1, 2 / Math.E]));
    expect(said).toMatch(/1 row at which the pipeline failed/);
  });

  test('importance sampling of raw emcee has walkers and a burn-in', async () => {
    // Three walkers, of which each rejects every other step.
    const rows = Array.from({ length: 60 }, (_, i) => [
      100 * (i % 3) + Math.floor(i / 6) + 0.5 * Math.sin(i % 3),
      0,
      0,
      0,
    ]);
    const { chain } = await cosmosis('importance', ['p--a', 'old_post', 'log_weight', 'post'], rows);
    expect([chain.sampler, chain.lengths]).toEqual(['ensemble', [14, 14, 14]]);
  });

  test('importance sampling keeps its parent’s derived value under another name', async () => {
    const { chain } = await cosmosis(
      'importance',
      ['p--a', 'P--S', 'p--s', 'old_weight', 'log_weight'],
      ROWS.map(([a, b]) => [a, b, b, 1, 0]),
      '#n_varied=1\n',
    );
    expect(chain.parameters.map(({ name }) => name)).toEqual(['p--a', 'P--S', 'p--s_old']);
  });

  test('draws from the prior are weighted by the likelihood alone', async () => {
    const { chain } = await cosmosis(
      'apriori',
      ['p--a', 'prior', 'post'],
      [
        [1, 3, 3],
        [2, 1, 0],
      ],
      '#nsample=1\n',
    );
    expect([...chain.weights]).toEqual(near([1, 1 / Math.E]));
  });

  test('only PMC’s last iteration counts', async () => {
    const { column } = await cosmosis(
      'pmc',
      ['p--a', 'log_weight'],
      ROWS.map(([a]) => [a, 0]),
      '#nsample=3\n',
    );
    expect(column('p--a')).toEqual([10, 11, 12]);
  });

  test.each([
    ['grid', ['p--x', 'p--y', 'post'], ([x, y, chi2]) => [x, y, -chi2 / 2]],
    ['importance', ['p--x', 'p--y', 'log_weight', 'post'], ([x, y, chi2]) => [x, y, 0, -chi2 / 2]],
  ])('a grid from the %s sampler is weighted by its posterior', async (sampler, columns, row) =>
    expect(moments(await cosmosis(sampler, columns, gridRows().map(row)), 'p--x')).toEqual(near([0.3, 0.03], 6)),
  );
});

describe('a table that is a grid', () => {
  test.each([
    ['chi2', (chi2) => chi2],
    ['lnL', (chi2) => -chi2 / 2],
    ['nll', (chi2) => chi2 / 2],
    ['loglike', (chi2) => chi2 / 2],
    ['loglike', (chi2) => -chi2 / 2],
    ['prob', (chi2) => Math.exp(-chi2 / 2)],
  ])('is weighted by its column %s', async (name, value) => {
    const run = await read({
      'x.txt': `# x y ${name}\n${table(gridRows().map(([x, y, chi2]) => [x, y, value(chi2)]))}`,
    });
    expect([...moments(run, 'x'), ...moments(run, 'y')]).toEqual(near([0.3, 0.03, 0.7, 0.05], 6));
    expect((await convergenceOf(run.analysis, quiet)).grade).toBe('good');
  });

  test('has its limits between its nodes, for a derived parameter too, and keeps them when exported', async () => {
    const { chain } = await read(
      { 'x.txt': `x y chi2\n${table(gridRows())}` },
      { derived: [{ name: 's', formula: 'x + y' }] },
    );
    const { analysis } = await read(written('out', getDistFiles(chain, UNKNOWN)));
    const [x, , s] = [0, 1, 2].map((k) => analysis.constraint(k).limits[1]);
    expect([x.lower, x.upper, s.upper]).toEqual(
      near([0.3 - 1.96 * 0.03, 0.3 + 1.96 * 0.03, 1 + 1.96 * Math.hypot(0.03, 0.05)], 3),
    );
  });

  test('counts the volume of uneven cells', async () => {
    const run = await read({
      'x.txt': `x y chi2\n${table(gridRows(Array.from({ length: 60 }, (_, i) => 0.1 * 1.03 ** i)))}`,
    });
    expect(moments(run, 'x')).toEqual(near([0.3, 0.03], 5));
  });

  test('gives a node at its end half a cell', async () => {
    const run = await read({
      'x.txt': `x y chi2\n${table(gridRows(Array.from({ length: 41 }, (_, i) => 0.3 + 0.005 * i)))}`,
    });
    expect(moments(run, 'x')[0]).toBeCloseTo(0.3 + 0.03 * Math.sqrt(2 / Math.PI), 3.7);
  });

  test('is refused with a hole in an axis, and is questioned where rows repeat', async () => {
    const saved = (rows) => read({ 'x.txt': `x y chi2\n${table(rows)}` });
    await expect(saved(gridRows().with(2, ['nan', 0.7, 1]))).rejects.toThrow(/its row 3 has no value of x/);
    expect((await saved([...gridRows(), ...gridRows()])).said).toMatch(/a scan and not samples/);
  });

  test('warns of an ln L that is upside down', async () =>
    expect((await read({ 'x.txt': `x y lnL\n${table(gridRows())}` })).said).toMatch(/“lnL” is lowest in the middle/));

  test('says when it is too coarse, or has no likelihood', async () => {
    const { analysis } = await read({ 'x.txt': `x y chi2\n${table(gridRows([0.1, 0.2, 0.3, 0.4, 0.5]))}` });
    expect(await convergenceOf(analysis, quiet)).toMatchObject({ grade: 'bad', advice: 'Use a finer step in x.' });
    expect((await read({ 'x.txt': `x y score\n${table(gridRows())}` })).said).toMatch(
      /lie on a grid, but no column is known/,
    );
  });

  test('is not one whose steps and walkers are numbered', async () => {
    const { chain } = await read({
      'x.txt': `w it a logp\n${lines((a, _, i) => [i % 3, Math.floor(i / 3), Math.sin(a), -a])}`,
    });
    expect([chain.sampler, new Set(chain.weights).size]).toEqual(['mcmc', 1]);
  });
});

describe('a table of weighted samples', () => {
  const rows = Array.from({ length: 200 }, (_, i) => 3 * Math.sin(i * i)).map((x) => [
    Math.exp((-x * x) / 2),
    (x * x) / 2,
    x,
  ]);

  test.each([1, -1])('has its best row at the peak, where loglike has the sign %d', async (sign) => {
    const { analysis } = await read({
      'x.txt': `wt loglike x\n${table(rows.map(([w, half, x]) => [w, sign * half, x]))}`,
    });
    expect([analysis.chain.sampler, analysis.constraint(0).best]).toEqual(['mcmc', 0]);
  });

  test('is nested if it is in order of likelihood', async () =>
    expect(
      (await read({ 'x.txt': `weight nll x\n${table(rows.toSorted((a, b) => b[1] - a[1]))}` })).chain.sampler,
    ).toBe('nested'));

  test('is told when it passes a bound that the user states', async () =>
    expect((await read({ 'x.txt': `x y\n${table(ROWS)}` }, { edits: { x: { upper: 9 } } })).said).toMatch(
      /25% of the weight lies beyond the bounds given for x/,
    ));
});

describe('nested samplers', () => {
  const points = nestedPoints();
  const [dead, live] = [points.slice(0, -200), points.slice(-200)];
  const ultranest = hdf5((file) =>
    put(
      file,
      'points',
      points.flatMap(([x, death, birth]) => [birth, death, 1, x / 16 + 0.5, x]),
      [points.length, 5],
    ),
  );

  test.each(
    Object.entries({
      PolyChord: { 'r_dead-birth.txt': table(points), 'r_phys_live-birth.txt': table(live) },
      MultiNest: {
        'r_dead-birth.txt': table(dead.map((row) => [...row, -5.3, 1])),
        'r_phys_live-birth.txt': table(live.map((row) => [...row, 1])),
      },
      UltraNest: { 'r/results/points.hdf5': ultranest, 'r/info/results.json': '{"paramnames": ["p0"]}' },
    }),
  )('%s’s contours give the posterior and the evidence', async (_, files) => {
    const run = await read(files);
    expect([run.chain.parameters.length, ...moments(run, 'p0')]).toEqual(near([1, 0, 1], 2));
    expect(run.said).toContain(`ln Z = ${Math.log(Math.sqrt(2 * Math.PI) / 16).toFixed(2)}`);
  });

  test.each([
    ['PC/out.txt', 'PC/out.stats'],
    ['NS/out-.txt', 'NS/out.arguments'],
  ])('MontePython’s scales apply to %s, in the order of its own names', async (rows, companion) => {
    const { column, chain } = await read({
      'log.param': CHAINS.montepython['out/log.param'],
      [rows]: lines((a, b) => [0.5, 10, b, 100 * a]),
      [`${rows.slice(0, 2)}/out.paramnames`]: 'b\na',
      [companion]: '',
    });
    expect([column('a'), chain.minusLogPosterior[0], chain.parameters[1].lower]).toEqual([near(A), 5, 0]);
  });

  test('anesthetic’s index and contours are not parameters', async () => {
    const { chain } = await read(CHAINS.anesthetic);
    expect([chain.sampler, chain.weights[0], chain.parameters]).toMatchObject([
      'nested',
      0.5,
      [{ name: 'a', label: '\\alpha' }, { name: 'b' }],
    ]);
  });
});

test.each([
  ['tabs, around empty cells', (text) => text.replaceAll(',', '\t')],
  ['its columns in another order', (text) => text.replace(/^([^,\n]*,[^,\n]*),(.*)$/gm, '$2,$1')],
])('anesthetic’s CSV reads the same with %s', async (_, change) => {
  const text = CHAINS.anesthetic['run.csv'];
  expect((await read({ 'run.csv': change(text) })).run.table).toEqual((await read({ 'run.csv': text })).run.table);
});

test('a damaged first row is not taken for the header', () =>
  expect(read({ 'x.csv': `a,b\nabout 3,0\n${table(ROWS, ',')}` })).rejects.toThrow(/“about 3”, in its first row/));

test('bilby’s priors are read, as objects or as text', async () =>
  expect((await read(CHAINS.bilby)).chain.parameters).toMatchObject([
    { label: '\\alpha', lower: 0, upper: 20, periodic: true },
    { label: '\\beta', prior: { mean: 1, sd: 2 }, lower: -Infinity },
  ]));

test('a heated GetDist run is cooled', async () => {
  const { chain } = await read({
    'h.txt': '1 1 1\n1 2 2\n',
    'h.paramnames': 'a\n',
    'h.properties.ini': 'temperature=4',
  });
  expect([...chain.weights]).toEqual(near([1, Math.exp(-3)]));
});

describe('HDF5', () => {
  test('ArviZ’s dimensions are found by name', async () => {
    const { column } = await read({
      'x.nc': arviz({ chain: 2, draw: 3, school: 2 }, { th: [['school', 'draw', 'chain'], A] }),
    });
    expect([column('th[0]'), column('th[1]')]).toEqual([
      [1, 3, 5, 2, 4, 6],
      [7, 9, 11, 8, 10, 12],
    ]);
  });

  test('emcee’s walkers keep their burn-in in ArviZ', async () => {
    const { column, chain } = await read({
      'x.nc': arviz({ chain: 2, draw: 6 }, { a: [['draw', 'chain'], A] }, 'emcee'),
    });
    expect([chain.sampler, column('a')]).toEqual(['ensemble', [5, 7, 9, 11, 6, 8, 10, 12]]);
  });

  test('a group of samples is found among others, with its weights', async () => {
    const bytes = hdf5((file) => {
      put(file.create_group('settings'), 'ell', [2, 3, 4]);
      const samples = file.create_group('samples');
      put(samples, 'theta', ROWS.flat(), [12, 2]);
      put(samples, 'weights', A);
    });
    const { chain, column } = await read({ 'x.h5': bytes });
    expect([column('theta[0]'), [...chain.weights]]).toEqual([A, A]);
  });
});
