import { describe, expect, test } from 'vitest';
import { indexOf } from '../../../src/core/chains/chain';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { covarianceOf } from '../../../src/core/chains/moments';
import { correlationOf, sum } from '../../../src/core/numerics/matrix';
import { quiet, realChain } from '../../support/core.js';
import { DATA, dataJson, worst } from '../../support/data.js';

const SETS =
  `act_dr6_unfinished_cobaya des_sn_planck_omegak_cosmosis_emcee des_sn_w0wa_cosmosis_nautilus des_y1_shear_cobaya
  desi_bao_polychord eight_schools_arviz galactic_field_multinest h0licow_j1206_csv hsc_y1_shear_cosmosis_multinest logistic_stan
  planck15_montepython planck18_lcdm_cosmomc planck18_mnu_getdist_gz planck_omegak_cosmosis_polychord
  sn_dust_multinest_equal_weights sn_lcdm_emcee_hdf5 tdcosmo_j1206_npy`.split(/\s+/);

const load = (set) => realChain(`chains/${set}`, {}, set.endsWith('equal_weights') ? { format: 'equal-weights' } : {});

/** The reference is printed to ten figures, which for a narrow parameter is coarser than 1e-6 of its deviation. */
const printing = (value) => 0.5 * 10 ** (Math.floor(Math.log10(Math.abs(value))) - 9);

describe.skipIf(!DATA)('real chains against GetDist', () => {
  test.each(SETS)('%s: rows, moments, correlations and R − 1', async (set) => {
    const expected = dataJson(`chains/${set}/expected.json`);
    const { chain, analysis } = await load(set);
    expect(chain.weights.length).toBe(expected.rows);
    for (const { name, mean, sd } of expected.parameters) {
      const own = analysis.summary(indexOf(chain, name));
      expect(Math.abs(own.mean - mean), name).toBeLessThan(1e-6 * sd + printing(mean));
      expect(Math.abs(own.sd / sd - 1), name).toBeLessThan(1e-6);
    }
    const { names, matrix } = expected.correlation;
    const { data } = correlationOf(
      covarianceOf(
        chain,
        names.map((name) => indexOf(chain, name)),
      ).covariance,
    );
    expect(worst(matrix.flat(), (value, i) => data[i] - value)).toBeLessThan(1e-6);
    const { rMinusOne } = await convergenceOf(analysis, quiet);
    expect(rMinusOne === null ? null : rMinusOne / expected.r_minus_1).toEqual(
      expected.r_minus_1 ? expect.closeTo(1, 6) : null,
    );
  });

  test('95% of limits are of the same type and within 0.05 sd, and 98% of those that GetDist gets right', async () => {
    const compared = [];
    for (const set of SETS) {
      const { chain, analysis } = await load(set);
      for (const { name, sd, limits, n_eff_kde: size } of dataJson(`chains/${set}/expected.json`).parameters) {
        const [own, values] = [analysis.constraint(indexOf(chain, name)), chain.column(indexOf(chain, name))];
        for (const [k, { level, type, lower, upper }] of limits.entries()) {
          const share =
            sum(chain.weights.filter((_, i) => values[i] >= lower && values[i] <= upper)) / sum(chain.weights);
          const holds = Math.abs(share - level) < 2 * Math.sqrt((level * (1 - level)) / size);
          compared.push({
            right: type !== 'two-tail' || (holds && lower >= own.min && upper <= own.max),
            same:
              own.limits[k].type === type &&
              worst([own.limits[k].lower - lower, own.limits[k].upper - upper], Number) < 0.05 * sd,
          });
        }
      }
    }
    const agreement = (limits) => limits.filter(({ same }) => same).length / limits.length;
    expect(agreement(compared)).toBeGreaterThan(0.95);
    expect(agreement(compared.filter(({ right }) => right))).toBeGreaterThan(0.98);
  });

  test.each([
    ['act_dr6_unfinished_cobaya', /^Not converged/],
    ['des_sn_planck_omegak_cosmosis_emcee', /^Not converged/],
    ['planck15_montepython', /^Not converged/],
    ['galactic_field_multinest', /only 7 effective samples/],
    ['planck18_lcdm_cosmomc', /^Converged/],
    ['logistic_stan', /^Nearly converged/],
  ])('the verdict on %s', async (set, headline) => {
    expect((await convergenceOf((await load(set)).analysis, quiet)).headline).toMatch(headline);
  });
});
