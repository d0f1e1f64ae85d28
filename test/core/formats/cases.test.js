// Files that an earlier version misread, against the answers of their samplers or of the simulations that made them.
import { describe, expect, test } from 'vitest';
import { diskFile, open } from '../../../src/cli/disk';
import { indexOf } from '../../../src/core/chains/chain';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { diagnosticsOf } from '../../../src/core/chains/diagnostics';
import { keyOf } from '../../../src/core/chains/quantities';
import { quoteLimit } from '../../../src/core/figures/quoting';
import { readSpectra } from '../../../src/core/formats/bandpowers/spectrum';
import { logLike } from '../../../src/core/likelihoods/bandpowers/log-like';
import { quiet, realChain, realData, realSpectra, summaryOf } from '../../support/core.js';
import { DATA, dataPath } from '../../support/data.js';

const OMEGA_M = 'cosmological_parameters--omega_m';
const chainIn = (path, settings) => realChain(`cases/${path}`, settings);
const toFigures = (text) => expect.closeTo(Number(text), text.split('.')[1]?.length ?? 0);

describe.skipIf(!DATA)('cases', () => {
  test.each([
    ['cosmosis_importance', OMEGA_M, '0.293', '0.025'],
    ['cosmosis_importance_dup', OMEGA_M, '0.32996', '0.02861'],
    ['cosmosis_apriori', OMEGA_M, '0.30', '0.02'],
    ['cosmosis_pmc', OMEGA_M, '0.3014'],
    ['cosmosis_imp_nautilus', OMEGA_M, '0.30', '0.02'],
    ['cosmosis_grid', OMEGA_M, '0.300', '0.030'],
    ['grid_chi2', 'om', '0.300', '0.030'],
    ['montepython_polychord', 'omega_b', '0.0224'],
    ['getdist_temperature', 'x', '0.0', '1.0'],
    ['arviz/transposed.nc', 'th[d]', '2.0', '1.0'],
    ['real_anesthetic_csv', 'x0', '0.0007', '0.0998'],
    ['real_anesthetic_csv', 'x2', '0.1011', '0.0976'],
    ['real_nested_fit', 'bg', '0.11498', '0.01198'],
    ['real_ultranest', 'a', '0.503', '0.10'],
    ['real_bilby', 'theta_0', '0.42160', '0.26474'],
    ['multinest_dead_birth', 'p1', '0.0', '1.0'],
    ['periodic_ranges', 'phi', '0.095', '0.297'],
  ])('%s: %s = %s', async (path, name, ...moments) => {
    const { mean, sd } = summaryOf((await chainIn(path)).analysis, name);
    expect([mean, sd].slice(0, moments.length)).toEqual(moments.map(toFigures));
  });

  test.each([
    ['cobaya_post/c.post.is.1.txt', 1050, 1],
    ['real_bilby', 3908, 1],
    ['cmdstanr', 2000, 4],
    ['arviz/from_emcee.nc', 5600, 16],
  ])('%s has %d rows in %d chains', async (path, rows, chains) => {
    const { chain } = await chainIn(path);
    expect([chain.weights.length, chain.lengths.length]).toEqual([rows, chains]);
  });

  test.each([
    ['byproduct_names', 4],
    ['jumping_factors', 1],
    ['cobaya_minimum', 1],
    ['cmdstanr', 1],
  ])('%s holds %d runs', async (path, runs) =>
    expect((await open(dataPath(`cases/${path}`))).sources).toHaveLength(runs),
  );

  test('quantities, bounds and priors', async () => {
    const parameters = async (path) => (await chainIn(path)).chain.parameters;
    expect((await parameters('names/des')).map(keyOf)).toEqual(['omegam', 'omegab', 'sigma8']);
    expect((await parameters('cobaya_thetastar'))[0].quantity).toEqual({ id: 'thetastar', scale: 100 });
    expect((await parameters('cobaya_folder_output')).slice(0, 2)).toMatchObject([
      { lower: -5 },
      { prior: { mean: 2, sd: 2 } },
    ]);
    expect((await parameters('cosmosis_emcee')).slice(2)).toMatchObject([
      { prior: { mean: 0.7, sd: 0.02 } },
      { lower: 0.04, upper: 0.06 },
    ]);
  });

  test.each(['bad.csv.gz', 'bad.npz'])('%s is refused', (name) =>
    expect(chainIn(`damaged/${name}`)).rejects.toThrow(/checksum/),
  );

  const derived = [
    { name: 'r', formula: '10^logr' },
    { name: 'ab', formula: 'abs(n)' },
  ];
  test.each([
    ['outliers', 'cauchy', 0, '0.0 ± 1.8'],
    ['outliers', 'logn', 1, '< 129'],
    ['one_outlier', 's1e5', 0, '0.0 ± 1.0'],
    ['discrete', 'flag', 1, '[0, 1]'],
    ['bimodal', 'x', 0, expect.stringMatching(/^\[-3\.\d+, -2\.\d+\] or \[2\.\d+, 3\.\d+\]$/)],
    ['derived_edge', 'r', 1, '< 0.0649', { derived }],
    ['derived_edge', 'ab', 1, '< 1.96', { derived }],
    ['narrow_far', 't0', 0, '2459000.123456 ± 0.000030'],
  ])('%s: %s is quoted at level %d as %s', async (path, name, level, text, settings) => {
    const { analysis, chain } = await chainIn(path, settings);
    const own = analysis.constraint(indexOf(chain, name));
    expect(quoteLimit(own, own.limits[level]).text).toEqual(text);
  });

  test('verdicts name their causes', async () => {
    expect((await convergenceOf((await chainIn('frozen_per_chain')).analysis, quiet)).findings[0].text).toMatch(
      /^g never moves within a chain/,
    );
    const tests = await diagnosticsOf((await realChain('chains/act_dr6_unfinished_cobaya')).analysis, quiet);
    expect(Math.min(...tests.map(({ limitSpread }) => limitSpread))).toBeGreaterThan(0.25);
  });

  test('a cut on Planck’s τ is an edge', async () => {
    const { analysis, chain } = await realChain('chains/planck18_lcdm_cosmomc', { cut: 'tau < 0.055' });
    expect(analysis.constraint(indexOf(chain, 'tau')).limits[1]).toMatchObject({ type: 'lower-limit', upper: 0.055 });
  });

  test('Planck’s binned TT is 83 bands, whose windows give its own best fit from ours', async () => {
    const bands = (await realData('cases/real_planck_binned')).bandPowers;
    const { model } = logLike(bands, await realSpectra('spt/spectrum_planck2018.txt'), {});
    expect([model.length, model[0] / 1461.113, model[82] / 78.7736]).toEqual([
      83,
      expect.closeTo(1, 3),
      expect.closeTo(1, 3),
    ]);
  });

  // The values of candl 2.2.
  test.each([
    ['plain', -279.746972],
    ['two_cib', -193.636594],
    ['cib_subset', -192.416538],
    ['block_template', -2747.184419],
    ['block_template_only', -2747.184419],
    ['block_ignore', -20.094319],
    ['ignore_default_name', -518.864886],
    ['sel_None', -17.14794],
    ['radio', -20.219741],
    ['hartlap_beam', -34.078975],
  ])('candl: %s', async (name, expected) => {
    const values = {
      A1: 30,
      A2: 300,
      beta: 2.2,
      TT_tSZ_Amp: 40,
      xi: 0.3,
      kappa: 0.002,
      Ad: 5,
      ad: -2.5,
      P: 200,
      c: 1.002,
      y: 0.99,
    };
    const spectra = await readSpectra(diskFile(dataPath('cases/candl/spectrum.txt')));
    expect(logLike((await realData(`cases/candl/${name}.yaml`)).bandPowers, spectra, values).logLike).toBeCloseTo(
      expected,
      5,
    );
  });
});
