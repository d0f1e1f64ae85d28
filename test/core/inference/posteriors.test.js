import { describe, expect, test } from 'vitest';
import { Posterior } from '../../../src/core/inference/posterior';
import { approximatePosterior } from '../../../src/core/inference/samplers/walking';
import { fitSet } from '../../../src/core/normal/as-likelihood';
import { Comparison } from '../../../src/core/normal/comparison';
import { quiet, realData, sampled, summaryOf } from '../../support/core.js';
import { DATA, dataJson, worst } from '../../support/data.js';

/** `expected` is a mean and a deviation by name. Gives the largest shift in σ and the largest change of width. */
const misses = (analysis, expected) => [
  worst(Object.entries(expected), ([name, [mean, sd]]) => (summaryOf(analysis, name).mean - mean) / sd),
  worst(Object.entries(expected), ([name, [, sd]]) => summaryOf(analysis, name).sd / sd - 1),
];

const SETS = { spt: () => realData('spt3g_2018', 'lite'), planck: () => realData('planck_plik_lite_2018') };

describe.skipIf(!DATA)('posteriors of real data', () => {
  test.each(Object.keys(SETS).flatMap((set) => ['lcdm', 'lcdm+neff', 'lcdm+alens'].map((model) => [set, model])))(
    '%s, %s',
    async (set, model) => {
      const expected = dataJson('reference/posteriors/lite_posteriors.json').posteriors[`${set}/${model}`];
      const [shift, width] = misses(await sampled([await SETS[set]()], model), expected);
      expect(shift).toBeLessThan(0.1);
      expect(width).toBeLessThan(0.05);
    },
  );

  test('Planck’s normal fit with DESI’s BAO equals the joint run', async () => {
    const [planck, bao] = [await SETS.planck(), await realData('desi_bao_dr2')];
    const names = ['ombh2', 'omch2', 'thetastar', 'tau', 'logA', 'ns'];
    const alone = await sampled([planck], 'lcdm', { effectiveSize: 30_000 });
    const { report } = await Comparison.fit(alone, { map: 'none', parameters: names }, quiet);
    const joint = await sampled([planck, bao], 'lcdm');
    const expected = [...names, 'H0'].map((name) => [name, [summaryOf(joint, name).mean, summaryOf(joint, name).sd]]);
    const [shift, width] = misses(
      await sampled([fitSet({ name: 'Planck', ...report, provenance: alone.sampling.provenance }), bao], 'lcdm'),
      Object.fromEntries(expected),
    );
    expect(shift).toBeLessThan(0.1);
    expect(width).toBeLessThan(0.05);
  });

  test('a prior that two data sets share counts once, and one that is given replaces it', async () => {
    const both = [await SETS.planck(), await SETS.spt()];
    const onTau = async (priors) =>
      (await sampled(both, 'lcdm', { effectiveSize: 100 }, priors)).sampling.problem.priors.filter(({ names }) =>
        names.includes('tau'),
      );
    expect(await onTau({})).toMatchObject([{ centre: [0.054] }]);
    expect(await onTau({ gaussians: { tau: { mean: 0.07, sd: 0.01 } } })).toMatchObject([{ centre: [0.07] }]);
  });

  test('a posterior that reaches the emulator’s edge says so', async () => {
    const { sampling } = await sampled(
      [await SETS.spt()],
      'lcdm',
      { effectiveSize: 500 },
      { gaussians: { tau: null } },
    );
    expect(sampling.result('x').notices).toContainEqual(
      expect.objectContaining({ code: 'emulator-edge', values: { edge: 'tau = 0.02' } }),
    );
  });

  test('a run on an expansion of the likelihood is reweighted to the exact one', async () => {
    const { sampling } = await sampled([(await realData('spt3g_y1_eete')).cut(['90x90 only'])], 'lcdm', {
      effectiveSize: 50,
    });
    const { columns, weights, minusLogPosterior } = sampling.table();
    const [exact, expanded] = [new Posterior(sampling.problem), approximatePosterior(sampling.context)];
    const points = Array.from(weights, (_, i) => Float64Array.from(exact.names, (__, k) => columns[k][i]));
    const corrections = points.map((x) => exact.logDensity(x) - expanded.logDensity(x));
    expect(worst(corrections, Number)).toBeGreaterThan(0.01);
    expect(worst(points, (x, i) => exact.logDensity(x) + minusLogPosterior[i])).toBeLessThan(1e-8);
    // Without its correction, a weight is a count of steps.
    const counts = corrections.map((correction, i) => weights[i] / Math.exp(correction));
    expect(worst(counts, (steps) => steps - Math.max(1, Math.round(steps)))).toBeLessThan(1e-6);
  });
});
