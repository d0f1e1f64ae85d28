import { describe, expect, test } from 'vitest';
import { RECIPE } from '../../../src/content/presets';
import { total } from '../../../src/core/formula/expression';
import { SmoothFunction } from '../../../src/core/formula/smooth-function';
import { BinnedModel } from '../../../src/core/likelihoods/bandpowers/binned-model';
import { logLike } from '../../../src/core/likelihoods/bandpowers/log-like';
import { noiseModel } from '../../../src/core/likelihoods/bandpowers/noise';
import { binSpectra, termsOf } from '../../../src/core/likelihoods/bandpowers/terms';
import { penaltyOf } from '../../../src/core/likelihoods/prior';
import { zeros } from '../../../src/core/numerics/matrix';
import { realData, realSpectra } from '../../support/core.js';
import { DATA, dataJson, EXPERIMENTS_2002, worst } from '../../support/data.js';

function gradientOf(set, spectra, values) {
  const [names, point, terms] = [Object.keys(values), Float64Array.from(Object.values(values)), termsOf(set)];
  const [model, powers, gradient] = [
    new BinnedModel(terms, names),
    binSpectra(terms, spectra),
    new Float64Array(names.length),
  ];
  model.addGradient(point, powers, noiseModel(set.noise).at(model.predict(point, powers)).gradient(), gradient);
  new SmoothFunction([total(set.priors.map(penaltyOf))], names).addDerivatives(point, gradient, zeros(names.length));
  return (name) => -gradient[names.indexOf(name)];
}

describe.skipIf(!DATA)('likelihoods against their references', () => {
  test.each(['spt3g_2018_full', 'spt3g_2018_lite', 'spt3g_y1_eete_full', 'spt3g_y1_eete_lite'])(
    '%s equals candl, with its gradient',
    async (name) => {
      const { data_set: folder, variant, points } = dataJson(`reference/spt/${name}.json`);
      const set = (await realData(folder, variant)).bandPowers;
      for (const point of points) {
        const own = logLike(set, await realSpectra(`spt/${point.spectrum}`), point.params);
        expect(Math.abs(own.logLike - point.log_like)).toBeLessThan(1e-6);
      }
      const [{ spectrum, params, grad_log_like: slopes }] = points;
      const slope = gradientOf(set, await realSpectra(`spt/${spectrum}`), params);
      expect(
        worst(Object.entries(slopes), ([own, value]) => (slope(own) - value) / (1 + Math.abs(value))),
      ).toBeLessThan(1e-6);
    },
  );

  test.each(['TTTEEE', 'TTTEEE + low_ell', 'TT', 'TT + low_ell'])('Planck lite, %s', async (name) => {
    const { spectrum, log_like: expected } = dataJson('reference/planck/log_like.json');
    const data = await realData('planck_plik_lite_2018', name.includes('low_ell') ? 'low_ell' : undefined);
    const set = data.cut(name.startsWith('TTTEEE') ? [] : ['TT only']).bandPowers;
    expect(Math.abs(logLike(set, await realSpectra(`planck/${spectrum}`), {}).logLike - expected[name])).toBeLessThan(
      1e-6,
    );
  });

  test.each(['nominal', 'shifted', 'narrow_beam'])('the 2002 experiments by the paper’s recipe, %s', async (name) => {
    const expected = dataJson('reference/cmb2002/chi2_reference.json').cases[name];
    const values = {
      fwhm: expected.boomerang_fwhm_arcmin,
      ...Object.fromEntries(Object.entries(expected.experiments).map(([own, { u }]) => [`u_${own}`, u])),
    };
    const spectra = await realSpectra('cmb2002/test_spectrum.txt');
    let chi2 = 0;
    for (const path of EXPERIMENTS_2002)
      chi2 -= 2 * logLike(RECIPE.apply(await realData(path)).bandPowers, spectra, values).logLike;
    expect(Math.abs(chi2 - expected.chi2_total)).toBeLessThan(1e-4);
  });

  test('each CosmoMC file under its own rules', async () => {
    const spectra = await realSpectra('cmb2002/test_spectrum.txt');
    const files = Object.entries(dataJson('reference/cmb2002/chi2_reference.json').files_as_shipped);
    // BICEP selects no TT band.
    for (const [path, { chi2 }] of files.filter(([own]) => !own.startsWith('bicep'))) {
      const set = (await realData(`bandpowers/${path}`)).bandPowers;
      expect(Math.abs(logLike(set, spectra, {}).chi2 - chi2), path).toBeLessThan(1e-4);
    }
  });
});
