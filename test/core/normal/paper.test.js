import { describe, expect, test } from 'vitest';
import { publishedTable } from '../../../src/content/chu2003/table';
import { PUBLISHED_MAPS } from '../../../src/content/presets';
import { chainOf, indexOf } from '../../../src/core/chains/chain';
import { covarianceOf } from '../../../src/core/chains/moments';
import { evaluate } from '../../../src/core/formula/program';
import { Comparison } from '../../../src/core/normal/comparison';
import { drawRun } from '../../../src/core/normal/drawing';
import { eigenmodes } from '../../../src/core/normal/eigenmodes';
import { at, correlationOf, deviations } from '../../../src/core/numerics/matrix';
import { quiet, realChain, theories } from '../../support/core.js';
import { DATA, dataJson, worst } from '../../support/data.js';

const NORMAL = ['omegab', 'omegad', 'zre', 'thetas', 'Astar', 't'];

/** Table 2 of Chu, Kaplinghat & Knox (2003): each eigenvector, then λ^(−1/2). */
const TABLE_2 = [
  [0.02327, 0.01554, -0.004625, 0.9852, -0.1152, 0.124, 0.009],
  [0.3664, 0.08785, -0.0118, -0.1448, -0.189, 0.8951, 0.015],
  [-0.2624, -0.1551, 0.03314, 0.07245, 0.8923, 0.3232, 0.048],
  [0.8759, 0.107, 0.007523, 0.05664, 0.3731, -0.2811, 0.1],
  [-0.1706, 0.9779, 0.01899, 0.002654, 0.119, -0.0003358, 0.16],
  [0.009783, -0.01314, 0.9992, -0.000029, -0.03743, 0.002542, 2.8],
];

test('the eigenmodes of the published fit are Table 2’s', () => {
  const modes = eigenmodes(publishedTable().fit);
  expect(worst(modes, ({ vector }, k) => worst(vector, (value, i) => value - TABLE_2[k][i]))).toBeLessThan(0.05);
  expect(worst(modes, ({ error }, k) => error / TABLE_2[k][6] - 1)).toBeLessThan(0.4);
});

test('draws respect the cuts, and gain σ8 and the age from the emulator', async () => {
  const chain = chainOf((await drawRun(publishedTable(), 5000, 1, quiet, theories)).table);
  const column = (name) => chain.column(indexOf(chain, name)).filter(Number.isFinite).sort();
  expect(column('zre')[0]).toBeGreaterThan(6);
  expect(column('h').at(-1)).toBeLessThan(0.95);
  const { model, quantities } = await theories('chu2003');
  const row = chain.column(indexOf(chain, 'sigma8')).findIndex(Number.isFinite);
  const valueOf = (name) => chain.column(indexOf(chain, name))[row];
  const point = Object.fromEntries(model.free.map(({ name }) => [name, valueOf(name)]));
  for (const name of ['sigma8', 'age']) expect(valueOf(name)).toBeCloseTo(evaluate(quantities.get(name), point), 10);
});

function momentsIn(chain) {
  const { mean, covariance } = covarianceOf(
    chain,
    NORMAL.map((name) => indexOf(chain, name)),
  );
  return { mean, rms: deviations(covariance), correlation: correlationOf(covariance) };
}

describe.skipIf(!DATA)('real chains', () => {
  test('draws from the fit of the 2002 chain match Table 1 after the cuts, leaving out A*', async () => {
    const { analysis } = await realChain('reference/cmb2002/chain');
    const own = momentsIn(
      (await Comparison.fit(analysis, { map: PUBLISHED_MAPS[0].shape, parameters: [] }, quiet)).draws.chain,
    );
    const paper = dataJson('reference/cmb2002/posterior_moments.json').table1_after_prior_cuts;
    const kept = [0, 1, 2, 3, 5];
    expect(worst(kept, (k) => (own.mean[k] - paper.mean[k]) / paper.rms[k])).toBeLessThan(1);
    expect(worst(kept, (k) => own.rms[k] / paper.rms[k] - 1)).toBeLessThan(0.25);
    expect(worst(kept, (i) => worst(kept, (j) => at(own.correlation, i, j) - paper.correlation[i][j]))).toBeLessThan(
      0.4,
    );
  });

  const cosmosis = (names) => names.replace(/\w+/g, 'cosmological_parameters--$&');
  // The last number is the panel distance of a Box–Cox map.
  test.each([
    ['planck18_lcdm_cosmomc', 'omegabh2 omegach2 theta tau logA ns', Infinity],
    ['planck18_mnu_getdist_gz', 'omegabh2 omegach2 H0 tau mnu ns sigma8', 0.184],
    ['des_y1_shear_cobaya', 'omegam sigma8 ns H0 DES_AIA', 0.065],
    ['planck_omegak_cosmosis_polychord', cosmosis('omega_k omega_m h0 omega_b n_s'), 0.098],
    ['des_sn_w0wa_cosmosis_nautilus', cosmosis('omega_m w wa'), 0.107],
  ])('the automatic map on %s', async (set, names, boxCox) => {
    const { report } = await Comparison.fit(
      (await realChain(`chains/${set}`)).analysis,
      { map: 'auto', parameters: names.split(' ') },
      quiet,
    );
    expect(report.distance).toBeLessThanOrEqual(Math.max(report.noise, Math.min(0.035, boxCox / 2)));
  });
});
