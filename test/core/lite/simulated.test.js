import { beforeAll, expect, test } from 'vitest';
import { simulateSurvey } from '../../../src/content/examples/survey';
import { candlFiles } from '../../../src/core/formats/candl/write';
import { serialPool } from '../../../src/core/inference/parallel';
import { gibbsStudy, mockStudy } from '../../../src/core/inference/validation/checks';
import { logLike } from '../../../src/core/likelihoods/bandpowers/log-like';
import { Lite } from '../../../src/core/lite/lite';
import { dropped, multiFrequency, quiet, read, theories, written } from '../../support/core.js';
import { worst } from '../../support/data.js';

let [data, lite, truth] = [];
const changed = (settings) => Lite.build(data, settings, theories, quiet);
const rms = (values) => Math.hypot(...values) / Math.sqrt(values.length);

beforeAll(async () => {
  const theory = await theories('lcdm');
  data = await multiFrequency(await dropped(written('', await simulateSurvey(theory, quiet))));
  [lite, truth] = [await changed({}), theory.spectra(theory.point())];
});

test('the true spectrum fits the reconstruction, and its export reads back the same', async () => {
  const likelihood = lite.likelihood('fitted');
  const own = logLike(likelihood, truth, { Tcal: 1, Ecal: 1 });
  expect(Math.abs(own.chi2 - 78)).toBeLessThan(3 * Math.sqrt(2 * 78));
  const { data: again } = await read(written('lite/', candlFiles(likelihood)));
  expect(logLike(again.bandPowers, truth, { Tcal: 1, Ecal: 1 }).logLike).toBeCloseTo(own.logLike, 9);
  expect(again.notices[0].text).toMatch(/simulated/);
});

test('bands, spectra and multipoles can be switched off', async () => {
  const { problem } = await changed({ bandsOff: ['220'], typesOff: ['TE'], ellRange: { upper: 2000 } });
  expect([problem.noise.data.length, problem.design.bins.length]).toEqual([3 * 2 * 16, 2 * 16]);
});

test('a typed foreground that is not there is fitted as nothing', async () => {
  const { result } = await changed({
    foregrounds: [{ formula: 'A * (ell / 3000)^3 * (nu1 * nu2 / 150^2)^-1', types: ['EE'] }],
  });
  const { value, sd } = result.nuisance.find(({ name }) => name === 'A');
  expect(Math.abs(value / sd)).toBeLessThan(3);
  expect(sd).toBeLessThan(5);
});

test('a foreground that the CMB can imitate is named as the fault', () =>
  expect(changed({ foregrounds: [{ formula: 'Twin * ell / 3000', types: ['TT'] }] })).rejects.toThrow(
    /cannot tell Twin from/,
  ));

test('centring the calibration prior on the fit lessens the shifts over mocks', async () => {
  const { parameters, shifts } = await mockStudy(lite, 40, 1, theories, serialPool, quiet);
  const amplitude = parameters.findIndex(({ name }) => name === 'logA');
  expect(worst(shifts.fitted.mocks, rms)).toBeLessThan(0.1);
  expect(rms(shifts.fitted.mocks[amplitude])).toBeLessThan(rms(shifts.unity.mocks[amplitude]));
});

test('the Gibbs sampler’s noise falls towards the Hessian’s answer', async () => {
  const { history } = await gibbsStudy(lite, 800, 1, serialPool, quiet);
  expect(history.at(-1).sigmaNoise).toBeLessThan(Math.min(0.04, history[0].sigmaNoise / 2.5));
  expect(history.at(-1).shift).toBeLessThan(0.1);
});
