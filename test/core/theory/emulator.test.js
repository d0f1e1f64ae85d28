import { describe, expect, test } from 'vitest';
import { evaluate } from '../../../src/core/formula/program';
import { realSpectra, theories } from '../../support/core.js';
import { DATA, dataJson, worst } from '../../support/data.js';

const PLANCK = { H0: 67.36, ombh2: 0.02237, omch2: 0.12, tau: 0.0544, logA: 3.044, ns: 0.9649 };

test('Planck’s means give its published derived parameters', async () => {
  const theory = await theories('lcdm');
  const point = theory.point(PLANCK);
  // Table 2 of arXiv:1807.06209, TT,TE,EE+lowE+lensing: mean and error.
  const published = {
    omegam: [0.3153, 0.0073],
    sigma8: [0.8111, 0.006],
    age: [13.797, 0.023],
    rdrag: [147.09, 0.26],
    zre: [7.67, 0.73],
  };
  expect(
    worst(
      Object.entries(published),
      ([name, [mean, sd]]) => (evaluate(theory.quantities.get(name), point) - mean) / sd,
    ),
  ).toBeLessThan(0.15);
  expect(evaluate(theory.quantities.get('H0'), point)).toBeCloseTo(67.36, 8);
});

const CHU = { omegab: 0.021, omegad: 0.125, omegal: 0.65, zre: 10, ns: 0.98, A: 2.6e13 * 2.2e-9 };

test('the 2003 model’s σ8 and age equal CAMB’s', async () => {
  const { quantities } = await theories('chu2003');
  // From CAMB 2.0.4.
  const camb = { sigma8: 0.86702, age: 13.9669 };
  expect(worst(Object.entries(camb), ([name, value]) => evaluate(quantities.get(name), CHU) / value - 1)).toBeLessThan(
    0.002,
  );
});

test('the 2003 model’s sound horizon and distances equal CAMB’s', async () => {
  const prediction = (await theories('chu2003')).bind([]);
  const { transverse, radial } = prediction.distances(2.33);
  const [horizon, ...distances] = [prediction.quantity('rdrag'), transverse, radial].map((part) => evaluate(part, CHU));
  // From CAMB 2.0.4.
  const camb = [147.3901, 39.6058, 8.54394];
  expect(
    worst([horizon, ...distances.map((value) => value / horizon)], (value, k) => value / camb[k] - 1),
  ).toBeLessThan(5e-4);
});

test.each([{ ns: 1.3 }, { H0: 20 }, { logA: 4 }])('%j is outside the box, and refused', async (values) => {
  const theory = await theories('lcdm');
  expect(() => theory.point(values)).toThrow(/does not extrapolate/);
});

describe.skipIf(!DATA)('against references', () => {
  test('the spectrum equals CAMB’s', async () => {
    const theory = await theories('lcdm');
    const [own, camb] = [theory.spectra(theory.point(PLANCK)), await realSpectra('spt/spectrum_planck2018.txt')];
    for (const type of ['TT', 'EE'])
      expect(worst(camb[type].subarray(30, 2999), (value, i) => own[type][i + 30] / value - 1)).toBeLessThan(0.005);
  });

  test('the 2003 model’s spectrum equals CAMB’s', async () => {
    const theory = await theories('chu2003');
    const [{ TT: emulated }, { TT: camb }] = [
      theory.spectra(theory.point(CHU)),
      await realSpectra('cmb2002/test_spectrum.txt'),
    ];
    expect(worst(camb.subarray(0, 1999), (value, i) => emulated[i] / value - 1)).toBeLessThan(0.01);
  });

  test('eqs. 1–4 of Chu et al.', async () => {
    const theory = await theories('chu2003');
    for (const { input, algebraic, tau_eq4: tau, A_star: Astar, t } of dataJson('reference/cmb2002/formula_checks.json')
      .points) {
      const point = {
        omegab: input.omega_b,
        omegad: input.omega_d,
        omegal: input.Omega_L,
        zre: input.z,
        A: input.A,
        ns: input.n_s,
      };
      expect(
        worst(
          Object.entries({ thetas: algebraic.theta, tau, Astar, t }),
          ([name, value]) => evaluate(theory.quantities.get(name), point) / value - 1,
        ),
      ).toBeLessThan(1e-7);
    }
  });
});
