import { beforeAll, describe, expect, test } from 'vitest';
import { serialPool } from '../../../src/core/inference/parallel';
import { biasTest, fitCosmology, mockStudy, scatterFree } from '../../../src/core/inference/validation/checks';
import { mockData } from '../../../src/core/inference/validation/mocks';
import { covarianceAt, noiseModel } from '../../../src/core/likelihoods/bandpowers/noise';
import { binSpectra, termsOf } from '../../../src/core/likelihoods/bandpowers/terms';
import { Lite } from '../../../src/core/lite/lite';
import { LiteObjective } from '../../../src/core/lite/objective';
import { cholesky } from '../../../src/core/numerics/cholesky';
import { at, deviations, row } from '../../../src/core/numerics/matrix';
import { multiFrequency, quiet, realSpectra, theories } from '../../support/core.js';
import { DATA, dataJson, worst } from '../../support/data.js';

describe.skipIf(!DATA).each(['spt3g_2018', 'spt3g_y1_eete'])('%s', (name) => {
  let [data, lite, expected] = [];
  beforeAll(async () => {
    data = await multiFrequency(name);
    lite = await Lite.build(data, {}, theories, quiet);
    expected = dataJson(`reference/spt/${name}_reconstruction.json`);
  });

  const misses = ({ powers, covariance }) => [
    worst(expected.cmb_band_powers, (value, i) => (powers[i] - value) / expected.cmb_sigma[i]),
    worst(deviations(covariance), (sd, i) => sd / expected.cmb_sigma[i] - 1),
  ];

  test('band powers, covariance, nuisance values and windows equal candl’s', async () => {
    const { result } = lite;
    const sigma = expected.cmb_sigma;
    expect(Math.max(...misses(result))).toBeLessThan(1e-3);
    expect(
      worst(sigma, (_, i) =>
        worst(sigma, (sd, j) => (at(result.covariance, i, j) - expected.covariance[i][j]) / (sd * sigma[i])),
      ),
    ).toBeLessThan(1e-3);
    expect(worst(result.nuisance, (own) => (own.value - expected.nuisance[own.name]) / own.sd)).toBeLessThan(1e-3);
    expect(worst(result.nuisance, (own) => own.sd / expected.nuisance_sigma[own.name] - 1)).toBeLessThan(1e-3);
    const binned = binSpectra(
      termsOf({ blocks: lite.likelihood('unity').blocks, steps: [] }),
      await realSpectra('spt/spectrum_planck2018.txt'),
    );
    expect(
      worst(expected.lite_windows.applied_to_spectrum_planck2018, (value, i) => (binned[i] - value) / sigma[i]),
    ).toBeLessThan(1e-3);
  });

  test('the full variant alone gives the same', async () => {
    const [shift, width] = misses((await Lite.build({ full: data.full }, {}, theories, quiet)).result);
    expect(shift).toBeLessThan(0.02);
    expect(width).toBeLessThan(0.01);
  });

  test('on a mock without scatter, lite and multi-frequency fits agree', async () => {
    const { shifts, widths } = await biasTest(lite, 'unity', theories, quiet);
    expect(worst(shifts, Number)).toBeLessThan(0.02);
    expect(worst(widths, Number)).toBeLessThan(0.01);
  });

  test('the gradient and the Hessian equal finite differences, also at zero tSZ–CIB correlation', async () => {
    const { problem, result } = await Lite.build(data, { ellRange: { lower: 1900 } }, theories, quiet);
    const [objective, noise, sds] = [
      new LiteObjective(problem),
      noiseModel(problem.noise),
      deviations(result.jointCovariance),
    ];
    const x = result.x.map((value, i) => (objective.names[i].includes('Corr') ? 0 : value + 0.2 * sds[i]));
    const { gradient, hessian } = objective.evaluate(x, noise, 'exact').derivatives();
    const scales = deviations(hessian).map((root) => 1 / root);
    for (let k = 0; k < problem.nuisance.length + 3; k++) {
      const step = 1e-4 * scales[k];
      const [up, down] = [step, -step].map((own) => objective.evaluate(x.with(k, x[k] + own), noise, 'gauss-newton'));
      expect(Math.abs((up.value - down.value) / (2 * step) - gradient[k]) * scales[k], objective.names[k]).toBeLessThan(
        1e-5,
      );
      const [above, below] = [up, down].map((own) => own.derivatives().gradient);
      expect(
        worst(row(hessian, k), (value, i) => ((above[i] - below[i]) / (2 * step) - value) * scales[i] * scales[k]),
        objective.names[k],
      ).toBeLessThan(1e-5);
    }
  });
});

test.skipIf(!DATA)('a quick mock gives the shifts that the whole pipeline does', async () => {
  const data = await multiFrequency('spt3g_2018');
  const lite = await Lite.build(data, {}, theories, quiet);
  const { shifts } = await mockStudy(lite, 1, 1, theories, serialPool, quiet);
  const { theory, real, data: truth } = await scatterFree(lite, 'unity', theories, quiet);
  const mock = mockData(truth, cholesky(covarianceAt(data.full.noise, truth)), 1, 0);
  const replaced = (set) => ({ ...set, noise: { ...set.noise, data: mock } });
  const built = await Lite.build(
    { full: replaced(data.full), reconstruction: replaced(data.reconstruction) },
    {},
    theories,
    quiet,
  );
  const [full, compressed] = [
    await fitCosmology(theory, built.data.full, quiet),
    await fitCosmology(theory, built.likelihood('fitted'), quiet),
  ];
  expect(
    worst(real.widths, (width, k) => (compressed.values[k] - full.values[k]) / width - shifts.fitted.mocks[k][0]),
  ).toBeLessThan(0.01);
});
