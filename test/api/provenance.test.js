// A result is used only where it holds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { normalite, scratch } from '../support/cli.js';
import { DATA, dataPath } from '../support/data.js';
import { codesOf, library } from '../support/session.js';
import { CANDL, lines } from '../support/small-files.js';

const { session, ask, real, made } = library();
const SIX = ['ombh2', 'omch2', 'thetastar', 'tau', 'logA', 'ns'];
const planck = () => real('planck_plik_lite_2018');
const desi = () => real('desi_bao_dr2');
const named = (parameters, wanted) => parameters.find(({ name }) => name === wanted);

const sampled = async (data, choices = {}) =>
  session.keep((await ask('sample', { data, effectiveSize: 3000, ...choices })).chain);
const fitted = async (run, parameters) => session.keep((await ask('fit', { run, fit: { parameters } })).saved);
const planckRuns = new Map();
async function planckFit(parameters = SIX, choices = {}) {
  const key = JSON.stringify(choices);
  if (!planckRuns.has(key)) planckRuns.set(key, await sampled([await planck()], choices));
  return fitted(planckRuns.get(key), parameters);
}
const withDesi = async (fit, model = 'lcdm', choices = {}) =>
  ask('bestFit', { data: [fit, await desi()], model, ...choices });

const fixing = (name, mean) => ({ priors: { gaussians: { [name]: { mean, sd: 0 } } } });

/** The same fit as 0.1.0 would have saved it. */
async function asFirstVersion(run) {
  const { provenance: _, ...stored } = JSON.parse((await ask('fitFiles', { run })).json);
  return made({ 'old.json': JSON.stringify({ ...stored, version: 1, notices: [] }) });
}

describe.skipIf(!DATA)('a fit', () => {
  test('is refused where it held N_eff fixed, and one that varied it gives the joint result', async () => {
    await expect(withDesi(await planckFit(), 'lcdm+neff')).rejects.toThrow(/made with nnu held fixed/);
    const model = 'lcdm+neff';
    const run = await sampled([await planckFit([...SIX, 'nnu'], { model }), await desi()], { model });
    const { mean, sd } = named(await ask('constraints', { run }), 'nnu');
    expect(Math.abs(mean - 3.07)).toBeLessThan(0.03);
    expect(Math.abs(sd - 0.17)).toBeLessThan(0.015);
  });

  test.each([
    ['lcdm', /varied nnu, which this model does not/],
    ['lcdm+neff', /leaves out nnu/],
    ['chu2003', /made in lcdm\+neff/],
  ])('that is marginalised over N_eff is refused in %s', async (model, cause) =>
    expect(withDesi(await planckFit(SIX, { model: 'lcdm+neff' }), model)).rejects.toThrow(cause),
  );

  test('that was made with τ fixed is used only with τ fixed', async () => {
    const priors = { gaussians: { tau: { mean: 0.06, sd: 0 } } };
    const fit = await planckFit(SIX.toSpliced(3, 1), { priors });
    await expect(withDesi(fit)).rejects.toThrow(/tau held fixed/);
    expect((await withDesi(fit, 'lcdm', { priors })).provenance.model.held.tau).toBe(0.06);
    await expect(withDesi(fit, 'lcdm', fixing('tau', 0.058))).rejects.toThrow(/tau held fixed at 0.06/);
  });

  test('is used with N_eff fixed only at the value that its chain had', async () => {
    const [held, varied] = [await planckFit(), await planckFit(SIX, { model: 'lcdm+neff' })];
    await expect(withDesi(held, 'lcdm+neff', fixing('nnu', 4))).rejects.toThrow(/nnu held fixed at 3.044/);
    await expect(withDesi(varied, 'lcdm+neff', fixing('nnu', 3.044))).rejects.toThrow(/leaves out nnu/);
    expect((await withDesi(held, 'lcdm+neff', fixing('nnu', 3.044))).chi2).toEqual((await withDesi(held)).chi2);
  });

  test('keeps a prior on what it leaves out, which is then not applied again', async () => {
    const priors = { gaussians: { H0: { mean: 73, sd: 1 } } };
    const fit = await planckFit(SIX, { priors });
    expect(codesOf(await withDesi(fit))).toContain('prior-in-fit');
    for (const H0 of [priors.gaussians.H0, null])
      await expect(withDesi(fit, 'lcdm', { priors: { gaussians: { H0 } } })).rejects.toThrow(
        /holds its chain’s prior on H0/,
      );
  });

  test('says when its overlap cannot be checked, and when it meets one of another model', async () => {
    const fit = await planckFit();
    expect(codesOf(await withDesi(fit))).not.toContain('overlap-unknown');
    expect(codesOf(await withDesi(await asFirstVersion(fit)))).toContain('overlap-unknown');
    const other = await fitted(await sampled([await desi()], { model: 'lcdm+neff', effectiveSize: 300 }), ['omch2']);
    expect(codesOf(await ask('bestFit', { data: [fit, other], model: 'none' }))).toContain('models-differ');
  });

  test('is refused beside its own data, a later result of them, or another fit of its chain', async () => {
    const fit = await planckFit();
    const later = await fitted(await sampled([fit, await desi()]), SIX);
    const chain = await real('chains/planck18_lcdm_cosmomc');
    const pairs = [
      [fit, await planck()],
      [later, await planck()],
      [later, await desi()],
      [await fitted(chain, ['H0']), await planck()],
    ];
    for (const data of pairs) await expect(ask('bestFit', { data })).rejects.toThrow(/would count twice/);
    const shear = await real('chains/h0licow_j1206_csv');
    const [first, second] = (await ask('describe', { run: shear })).parameters.map(({ name }) => name);
    const data = [await fitted(shear, [first]), await fitted(shear, [first, second])];
    await expect(ask('bestFit', { data, model: 'none' })).rejects.toThrow(/same samples/);
  });

  test('of unknown model needs all the model’s parameters and says what is assumed, until its model is stated', async () => {
    const [whole, part] = [
      await asFirstVersion(await planckFit()),
      await asFirstVersion(await planckFit(['ombh2', 'omch2', 'H0'])),
    ];
    expect(codesOf(await withDesi(whole))).toContain('model-assumed');
    await expect(withDesi(whole, 'lcdm+neff')).rejects.toThrow(/model is unknown, and it lacks nnu/);
    await expect(withDesi(part)).rejects.toThrow(/model is unknown, and it lacks tau, logA, ns/);
    expect((await withDesi({ ...part, model: 'lcdm' })).provenance.data[0].from.model).toEqual({
      id: 'lcdm',
      free: ['ombh2', 'omch2'],
      stated: true,
    });
    const derives = async (run) =>
      Boolean(named((await ask('draw', { run, rows: 10, derived: true })).table.parameters, 'sigma8'));
    expect([await derives(whole), await derives({ ...whole, model: 'lcdm' })]).toEqual([false, true]);
  });

  test('from 0.1.0 cannot be stated to be of a model that lacks one of its parameters', async () => {
    const old = await asFirstVersion(await planckFit([...SIX, 'nnu'], { model: 'lcdm+neff' }));
    await expect(ask('draw', { run: { ...old, model: 'lcdm' }, rows: 10 })).rejects.toThrow(/varied nnu/);
  });

  test('derives σ8 under its chain’s model, and not if that had a free neutrino mass', async () => {
    const drawn = async (set, stated) => {
      const run = await fitted(await real(`chains/${set}`), ['omegabh2', 'omegach2', 'H0', 'tau', 'logA', 'ns']);
      return ask('draw', { run: { ...run, ...stated }, rows: 20_000, derived: true });
    };
    const massive = await drawn('planck18_mnu_getdist_gz');
    expect([named(massive.table.parameters, 'sigma8'), codesOf(massive)]).toEqual([
      undefined,
      expect.arrayContaining(['nothing-derived']),
    ]);
    await expect(drawn('planck18_mnu_getdist_gz', { model: 'lcdm' })).rejects.toThrow(/varied mnu/);
    const sigma8In = async (run) => named((await ask('describe', { run })).parameters, 'sigma8');
    const [ours, theirs] = [
      await sigma8In(session.keep(await drawn('planck18_lcdm_cosmomc'))),
      await sigma8In(await real('chains/planck18_lcdm_cosmomc')),
    ];
    expect(Math.abs(ours.mean - theirs.mean) / theirs.sd).toBeLessThan(0.1);
    expect(Math.abs(ours.sd / theirs.sd - 1)).toBeLessThan(0.05);
  });
});

describe.skipIf(!DATA)('the record', () => {
  test.each([
    ['planck18_lcdm_cosmomc', { id: 'lcdm', held: { mnu: 0.06 } }, 'plik'],
    ['planck18_mnu_getdist_gz', { id: undefined, free: expect.arrayContaining(['mnu']) }, 'plik'],
    [
      'des_y1_shear_cobaya',
      { free: expect.arrayContaining(['omegam', 'H0']), held: { mnu: 0.06, tau: 0.06 } },
      'des_y1.shear',
    ],
    ['planck_omegak_cosmosis_polychord', { id: undefined, free: expect.arrayContaining(['omegak']) }, 'planck'],
    [
      'planck15_montepython',
      { id: undefined, free: expect.arrayContaining(['x2', 'ns']), held: expect.not.objectContaining({ H0: 0 }) },
      'Planck_highl',
    ],
  ])('of %s is read from its files', async (set, model, likelihood) =>
    expect((await ask('describe', { run: await real(`chains/${set}`) })).provenance).toMatchObject({
      model,
      data: expect.arrayContaining([expect.objectContaining({ name: expect.stringContaining(likelihood) })]),
    }),
  );

  test('passes through every command and every file', () => {
    const folder = scratch();
    const run = (...args) => JSON.parse(normalite(folder, [...args, '--json']).stdout);
    run('lite', dataPath('spt3g_y1_eete'), '--select', 'ell>2500 remove', '--out', 'lite');
    run('sample', 'lite', '--model', 'lcdm', '--ess', '1000', '--seed', '5', '--out', 'run');
    run('fit', 'run', '--cut', 'H0 > 60', '--out', 'fit.json', '--python', 'fit.py');
    run('draw', 'fit.json', '--rows', '100', '--out', 'drawn');
    run('plot', 'drawn', '--out', 'drawn.svg');
    expect(run('stats', 'drawn').provenance).toMatchObject({
      model: { id: 'lcdm', held: { nnu: 3.044 } },
      data: [
        {
          from: {
            data: [{ citation: expect.stringContaining('2101.01684') }],
            steps: [{ step: 'lite', settings: { cuts: ['ell>2500 remove'] } }],
          },
        },
      ],
      steps: [
        { step: 'sample', settings: { seed: 5 } },
        { step: 'edit', settings: { cut: 'H0 > 60' } },
        { step: 'fit' },
        { step: 'draw' },
      ],
    });
    for (const name of ['fit.py', 'drawn.svg'])
      expect(readFileSync(join(folder, name), 'utf8')).toContain('arXiv:2101.01684');
    expect(
      normalite(folder, [
        'sample',
        'fit.json',
        dataPath('spt3g_2018'),
        '--variant',
        'lite',
        '--model',
        'lcdm',
        '--out',
        'x',
      ]).stderr,
    ).toMatch(/would count twice/);
  });
});

test.each([
  ['camb: {extra_args: {num_massive_neutrinos: 1}}', '', 'lcdm', {}],
  ['camb: {extra_args: {nnu: 4}}', '', undefined, { nnu: 4 }],
  ['camb: {extra_args: {w: -0.8}}', '', undefined, { w: -0.8 }],
  ['camb: {}', 'nrun: 0.05', undefined, { nrun: 0.05 }],
  ['classy: {extra_args: {N_ncdm: 1, N_ur: 2.0328}}', 'm_ncdm: 0.06', 'lcdm', { nnu: 3.046, mnu: 0.06 }],
  ['classy: {extra_args: {N_ncdm: 1, N_ur: 3}}', 'm_ncdm: 0.06', undefined, { nnu: 4.0132, mnu: 0.06 }],
  ['camb: {extra_args: {pivot_scalar: 0.002}}', '', undefined, { pivot_scalar: 0.002 }],
  ['camb: {}', 'YHe: 0.3', undefined, { YHe: 0.3 }],
  ['camb: {}', 'omnuh2: 0.003', undefined, { mnu: 0.279 }],
  ['classy: {}', '', undefined, { mnu: 0 }],
])('a Cobaya run with “%s” and “%s” is of the model %s', async (theory, fixed, id, held) => {
  const run = await made({
    'run.1.txt': `# weight minuslogpost H0 ns\n${lines((a, b) => [1, 1, 60 + a, b])}`,
    'run.updated.yaml': `theory: {${theory}}\nparams: {H0: {prior: [0, 99]}, ns: {prior: [0, 99]}, ${fixed}}\n`,
  });
  expect((await ask('describe', { run })).provenance.model).toEqual({ id, held, free: ['H0', 'ns'] });
});

test('a table does not say what was fixed, so its model is not guessed', async () => {
  const run = await made({ 'x.txt': `H0 omegam\n${lines((a, b) => [60 + a, b / 10])}` });
  expect((await ask('describe', { run })).provenance).toMatchObject({
    model: { id: undefined, free: ['H0', 'omegam'] },
    data: undefined,
  });
});

describe('data sets together', () => {
  const other = (name, powers = '990\n1030\n') => ({
    ...CANDL,
    'set.yaml': CANDL['set.yaml'].replace('Made up', name),
    'powers.txt': powers,
  });

  test('each keep a parameter that both name, unless it is shared', async () => {
    const data = [await made(CANDL), await made(other('Another'))];
    const calibrations = async (shared) => {
      const { parameters, priors } = await ask('bestFit', { data, shared });
      return [parameters.map(({ name }) => name).filter((name) => name.startsWith('cal')), priors.length];
    };
    expect(await calibrations()).toEqual([['cal_Made', 'cal_Another'], 2]);
    expect(await calibrations(['cal'])).toEqual([['cal'], 1]);
    await expect(calibrations(['typo'])).rejects.toThrow(/“typo” cannot be shared/);
  });

  test('overlap by their values whatever their names, and not once they are cut apart', async () => {
    const data = [await made(CANDL), await made(other('Renamed', CANDL['powers.txt']))];
    await expect(ask('bestFit', { data })).rejects.toThrow(/same TT measurements/);
    const apart = data.map((input, k) => ({ ...input, cuts: [`ell${'<>'[k]}3.5 only`] }));
    expect((await ask('bestFit', { data: apart })).bands).toHaveLength(2);
  });

  test('do not overlap for their files’ names alone', async () => {
    const table = (power) => made({ 'bands.csv': `lmin,lmax,Dl,error\n10,19,${power},10\n` });
    expect((await ask('bestFit', { data: [await table(900), await table(910)] })).bands).toHaveLength(2);
  });
});

describe.skipIf(!DATA)('on real data', () => {
  const sample = (...args) =>
    normalite(scratch(), ['sample', ...args, '--model', 'lcdm', '--ess', '100', '--out', 'run', '--json']);
  const [PLANCK, SPT] = ['planck_plik_lite_2018', 'spt3g_2018'].map(dataPath);

  test('each of DESI’s tracers counts once', () => {
    const folder = dataPath('today/bao/desi_bao_dr2');
    expect(JSON.parse(sample(folder).stdout).chi2).toMatchObject([{ points: 13 }]);
    expect(sample(dataPath('desi_bao_dr2'), `${folder}/desi_gaussian_bao_QSO_GCcomb_mean.txt`).stderr).toMatch(
      /would count twice/,
    );
  });

  test('a parameter is not shared without the others of its joint prior', async () => {
    const spt = { ...(await real('spt3g_2018')), variant: 'lite' };
    const data = ['ell<1000 only', 'ell>1100 only'].map((cut) => ({ ...spt, cuts: [cut] }));
    await expect(ask('bestFit', { data, shared: ['Tcal'] })).rejects.toThrow(/joint prior with Ecal/);
    const { priors } = await ask('bestFit', { data, shared: ['Tcal', 'Ecal'] });
    expect(priors.filter(({ names }) => names.join().includes('Tcal'))).toHaveLength(1);
  });

  test('cuts and variants are each set’s own', () => {
    expect(sample(PLANCK, SPT, '--variant', 'lite', '--select', 'TT only').stderr).toMatch(/could be for .* or /);
    const { provenance, chi2 } = JSON.parse(
      sample(PLANCK, SPT, '--variant', `${SPT}: lite`, '--select', `${PLANCK}: TT only`).stdout,
    );
    expect(provenance.data.map(({ variant, cuts }) => [variant, cuts])).toEqual([
      [undefined, ['TT only']],
      ['lite', undefined],
    ]);
    expect(chi2.slice(0, 2).map(({ points }) => points)).toEqual([215, 123]);
  });

  test('a cut goes by spectrum and ℓ together, and cannot leave nothing', async () => {
    const data = await planck();
    const binsOf = async (...cuts) => (await ask('bestFit', { data: [{ ...data, cuts }] })).bands[0].bins;
    const all = await binsOf();
    expect(await binsOf('EE ell>600 remove')).toEqual(all.filter(({ type, ell }) => !(type === 'EE' && ell > 600)));
    expect(await binsOf('TT 100<ell<1500 only', 'TE only')).toEqual(
      all.filter(({ type, ell }) => type === 'TE' || (type === 'TT' && ell > 100 && ell < 1500)),
    );
    await expect(binsOf('TT remove', 'TE remove', 'EE remove')).rejects.toThrow(/leaves no band power/);
  });

  test('the best fit lies on a derived parameter’s bound, below every row of the chain', async () => {
    const posterior = { data: [await planck()], priors: { bounds: { H0: { lower: 68 } } }, effectiveSize: 2000 };
    const [best, { chain }] = [await ask('bestFit', posterior), await ask('sample', posterior)];
    const excess = 2 * Math.min(...chain.table.minusLogPosterior);
    const pinned = await ask('bestFit', {
      data: posterior.data,
      priors: { gaussians: { H0: { mean: 68, sd: 1e-3 } } },
    });
    const chi2Of = ({ chi2 }) => chi2.reduce((total, part) => total + part.chi2, 0);
    expect([named(best.parameters, 'H0').value, chi2Of(best)]).toEqual([
      expect.closeTo(68, 4),
      expect.closeTo(chi2Of(pinned), 3),
    ]);
    expect([chi2Of(best) < excess, codesOf(best).includes('approximate-best-fit')]).toEqual([true, false]);
  });
});
