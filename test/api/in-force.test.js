// What is said of a result is true of the settings that made it.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chainName, distinctNames, liteName } from '../../src/api/naming';
import { followingRename } from '../../src/api/renaming';
import { chainKeyOf, emptyWorkspace, newItem, posteriorOf } from '../../src/api/workspace';
import { posteriorAxes } from '../../src/core/figures/posterior-axes';
import { describeTension } from '../../src/core/figures/result-tables';
import { Random } from '../../src/core/numerics/random';
import { normalite, scratch } from '../support/cli.js';
import { DATA } from '../support/data.js';
import { codesOf, library } from '../support/session.js';
import { CHAINS, lines } from '../support/small-files.js';

const { session, ask, real, made } = library();

describe('names', () => {
  test.each([
    [['a/run_1.txt', 'b/run_1.txt'], [], ['a/run', 'b/run']],
    [['x/a/run_1.txt', 'y/a/run_1.txt'], [], ['x/a/run', 'y/a/run']],
    [['b/run_1.txt'], ['run'], ['b/run']],
    [['run/run_1.txt'], ['run'], ['run (2)']],
  ])('%j beside %j are %j', (paths, taken, names) =>
    expect(
      distinctNames(
        paths.map((path) => ({ name: 'run', path })),
        taken,
      ),
    ).toEqual(names),
  );

  test('are always distinct', () => {
    const word = fc.constantFrom('a', 'b', 'run', 'a/run', 'run (2)');
    const named = fc.record({ name: word, path: fc.array(word).map((parts) => parts.join('/')) });
    const areDistinct = (things, taken) =>
      new Set([...distinctNames(things, taken), ...taken]).size === things.length + taken.length;
    fc.assert(fc.property(fc.array(named), fc.uniqueArray(word), areDistinct), { seed: 1 });
  });

  test('in a figure’s legend tell two roots apart', () => {
    const files = ['a', 'b'].flatMap((folder) =>
      Object.entries(CHAINS.cosmomc).map(([path, text]) => [`${folder}/${path}`, text]),
    );
    const { stdout } = normalite(scratch(Object.fromEntries(files)), [
      'plot',
      'a/run',
      'b/run',
      '--out',
      'x.svg',
      '--json',
    ]);
    expect(JSON.parse(stdout).runs.map(({ name }) => name)).toEqual(['a/run', 'b/run']);
  });

  const source = { kind: 'data', name: 'x', path: 'x', format: 'candl', variants: [] };
  const item = newItem({ id: 'i', name: 'SPT (Someone et al. 2023, v3)', drop: 'd', source, colour: 0, sampled: true });
  const sampling = (edit) => ({ ...emptyWorkspace(), items: [item], sample: { ...emptyWorkspace().sample, ...edit } });
  const priors = { gaussians: { tau: { mean: 0.08, sd: 0.005 } } };

  test('say what differs', () => {
    expect(chainName(sampling({}))).toBe('ΛCDM, SPT');
    expect(chainName(sampling({ priors, seed: 2 }))).toBe('ΛCDM, SPT (tau = 0.08 ± 0.005, seed 2)');
    expect(liteName({ ...item, lite: { bandsOff: ['220'] } })).toBe('SPT lite (no 220 GHz)');
    const lite = { ...item, name: 'SPT lite (ell < 1500)' };
    expect(chainName({ ...sampling({}), items: [lite] })).toBe('ΛCDM, SPT lite (ell < 1500)');
  });

  test('a chain answers any goal, and no other change', () => {
    const keyOf = (edit) => chainKeyOf(posteriorOf(sampling(edit)));
    expect(keyOf({ effectiveSize: 5, priors: { gaussians: {}, bounds: { H0: {} } } })).toBe(keyOf({}));
    const others = [
      {},
      { priors },
      { seed: 2 },
      { sampler: 'metropolis' },
      { model: 'none' },
      { priors: { bounds: { H0: { lower: 1 } } } },
    ];
    expect(new Set(others.map(keyOf)).size).toBe(others.length);
  });
});

describe('a name that the user gives', () => {
  const cosmosis = {
    'x.txt': `#cosmological_parameters--h0\tcosmological_parameters--omega_m\tpost\n#sampler=emcee\n#walkers=1\n${lines((a, b) => [0.6 + a / 100, b, -1], '\t')}`,
  };

  test('lets a derived H0 be plotted in place of h', async () => {
    const settings = { derived: [{ name: 'H0', formula: '100 * `cosmological_parameters--h0`' }] };
    const { axes } = await ask('densities', {
      run: { ...(await made(cosmosis)), settings },
      keys: ['H0', 'cosmological_parameters--h0'],
    });
    expect(axes.map(({ parameter }) => parameter.name)).toEqual(['H0', 'cosmological_parameters--h0']);
  });

  test('is followed by the run’s formulas', () => {
    const settings = { cut: 'e > 1e5 and `e` < exp(e) + ee', derived: [{ name: 'x', formula: '2*e' }] };
    expect(followingRename({ settings, fit: { parameters: ['e', 'f'] } }, 'e', 'a b')).toMatchObject({
      settings: { cut: '`a b` > 1e5 and `a b` < exp(`a b`) + ee', derived: [{ formula: '2*`a b`' }] },
      fit: { parameters: ['a b', 'f'] },
    });
  });

  test('matches a column to other runs', async () => {
    const renamed = { ...(await made(CHAINS.cosmomc)), settings: { edits: { a: { name: 'omegabh2' } } } };
    const other = await made({ 'x.txt': `ombh2 z\n${lines((a, b) => [a, b])}` });
    const { figure } = await ask('posteriors', {
      layers: [{ run: renamed }, { run: other }],
      figure: { keys: ['ombh2'] },
    });
    expect(figure.layers.map(({ densities }) => densities.axes.length)).toEqual([1, 1]);
  });
});

test('an axis follows its settings, in any unit, or says why not', async () => {
  const run = await made({ 'x.txt': `h z\n${lines((a, b) => [0.6 + a / 100, -1 - b - a])}` });
  const { layers } = (await ask('posteriors', { layers: [{ run }] })).figure;
  const axis = (key, settings) => posteriorAxes(layers, [key], { [key]: settings })[0];
  expect(axis('H0', { lower: 60, upper: 80, marker: 70, label: 'H_0', unit: 1 })).toMatchObject({
    range: [expect.closeTo(0.6), expect.closeTo(0.8)],
    marker: expect.closeTo(0.7),
    tex: 'h',
  });
  expect(axis('H0', { lower: 2 }).range[0]).toBe(2);
  expect(codesOf(axis('H0', { lower: 0.9, upper: 0.7 }))).toEqual(['empty-range']);
  expect(codesOf(axis('z', { log: true, upper: -1 }))).toEqual(['not-logarithmic']);
});

test('a tension says if one of its fits failed', async () => {
  const fitOf = async (name, value) => {
    const rows = Array.from({ length: 3000 }, (_, i) => `${value(i)}\n`).join('');
    return session.keep((await ask('fit', { run: await made({ [`${name}.csv`]: `x\n${rows}` }) })).saved);
  };
  const normals = Random.seeded(1).normals(new Float64Array(3000));
  const bell = (i) => normals[i];
  const [tension] = await ask('tensions', {
    data: [await fitOf('peaks', (i) => 9 * (i % 2) + bell(i) / 4), await fitOf('bell', bell)],
  });
  expect(describeTension(tension)).toMatch(/the fit of peaks failed its checks/);
});

describe.skipIf(!DATA)('on real data', () => {
  test('what was assumed no longer states a prior that was replaced', async () => {
    const data = [await real('planck_plik_lite_2018'), { ...(await real('spt3g_2018')), variant: 'lite' }];
    const said = async (gaussians) =>
      (await ask('bestFit', { data, priors: { gaussians } })).notices.map(({ text }) => text).join('\n');
    expect(await said({})).toMatch(/0\.054[^]*counts once/);
    expect(await said({ tau: { mean: 0.08, sd: 0.005 } })).not.toMatch(/0\.054|counts once/);
  });

  test('a run whose correction was cut short is not called converged, and can be finished', async () => {
    const posterior = { data: [{ ...(await real('spt3g_y1_eete')), cuts: ['90x90 only'] }], effectiveSize: 500 };
    const { record, chain } = await ask('sample', posterior);
    const cut = { ...record, corrected: [], correcting: true };
    const short = await ask('sampled', { ...posterior, record: cut });
    const headlineOf = async (rows) => (await ask('convergence', { run: session.keep(rows) })).headline;
    expect([short.frame.verdict.headline, await headlineOf(short.chain), await headlineOf(chain)]).toEqual([
      'Unfinished',
      'Unfinished',
      'Converged',
    ]);
    expect((await ask('sample', { ...posterior, record: cut })).chain.table.weights).toEqual(chain.table.weights);
  });

  describe('a reconstruction', () => {
    const reconstructed = async (settings) =>
      ask('lite', { lite: { ...(await (spt ??= real('spt3g_2018'))), settings } });
    const adding = (formula) => ({ foregrounds: [{ formula, types: ['TT'] }] });
    let spt;

    test.each([
      [adding('A*(ell/3000)'), /cannot tell A from the other unknowns/],
      [adding('A*log(-ell)'), /the foreground A\*log\(-ell\) has no finite value/],
      [{ ellRange: { lower: 900, upper: 700 } }, /lowest ℓ, 900, is above the highest/],
    ])('with %j is refused, with the cause', (settings, cause) =>
      expect(reconstructed(settings)).rejects.toThrow(cause),
    );

    test('takes a foreground whose amplitude is large only for its unit', async () =>
      expect(codesOf(await reconstructed(adding('A*(ell/3000)*(nu1*nu2)^-3')))).not.toContain('lite-misfit'));

    test('says if its model does not fit, in its record too', async () => {
      const report = await reconstructed({ foregroundsOff: ['Poisson'] });
      expect([codesOf(report), codesOf(report.provenance)]).toEqual(
        Array(2).fill(expect.arrayContaining(['lite-misfit'])),
      );
    });
  });
});
