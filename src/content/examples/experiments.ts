import { type OutputFile, textFile } from '../../core/formats/chains/write';
import { BEAM_UNIT } from '../../core/likelihoods/bandpowers/experiment';
import { range, sum } from '../../core/numerics/matrix';
import { Random } from '../../core/numerics/random';
import type { Theory } from '../../core/theory/theory';

/** The cosmology of the simulated experiments. */
export const TRUTH = { omegab: 0.022, omegad: 0.125, omegal: 0.68, zre: 14, A: 66_000, ns: 0.99 };

/** Name, band edges, share of the sky, white noise (μK² sr), beam FWHM (arcmin), and calibration error in power. */
const EXPERIMENTS: [string, number[], number, number, number, number][] = [
  ['satellite', [2, 4, 6, 9, 12, 16, 21, 27], 0.65, 5, 420, 0],
  ['balloon', range(0, 19).map((k) => 75 + 50 * k), 0.018, 0.004, 11, 0.12],
  ['interferometer', range(0, 10).map((k) => 110 + 85 * k), 0.008, 0.006, 5, 0.07],
  ['mosaic', range(0, 8).map((k) => 400 + 200 * k), 0.0012, 0.002, 2, 0.1],
];

/** CosmoMC `.dataset` files, with errors from Knox's (1995) formula and offset log-normal scatter. `calibrated` ones have no error of gain. */
export function simulateExperiments(theory: Theory, calibrated = false): OutputFile[] {
  const spectrum = theory.spectra(theory.point(TRUTH)).TT as Float64Array;
  const random = Random.seeded(2002);
  return EXPERIMENTS.flatMap(([name, edges, sky, noise, fwhm, calibrationError]) => {
    const stem = `simulated_${name}`;
    const [calibration, ...scatter] = random.normals(new Float64Array(edges.length));
    const bands = scatter.map((deviate, k) => {
      const ells = range(edges[k], edges[k + 1]);
      const signal =
        ((1 + (calibrated ? 0 : calibrationError) * calibration) * sum(ells.map((ell) => spectrum[ell - 2]))) /
        ells.length;
      const offset =
        sum(ells.map((ell) => (noise * ell * (ell + 1) * Math.exp(BEAM_UNIT * (fwhm * ell) ** 2)) / (2 * Math.PI))) /
        ells.length;
      const spread = Math.sqrt(2 / (sky * sum(ells.map((ell) => 2 * ell + 1))));
      const total = (signal + offset) * Math.exp(spread * deviate);
      return {
        ells,
        value: (total - offset).toFixed(2),
        error: (spread * total).toFixed(2),
        offset: offset.toFixed(2),
      };
    });
    const settings = [
      '# SIMULATED by normalite.',
      `name = ${stem}`,
      `num_points = ${bands.length}`,
      `calib_uncertainty = ${calibrationError}`,
      'beam_uncertainty = F',
      'window_dir = windows',
      `xfactors = ${stem}_x.dat`,
      ...bands.map(({ value, error }, k) => `data${k + 1} = ${value} ${error} ${error}`),
    ];
    return [
      textFile(`${stem}.dataset`, `${settings.join('\n')}\n`),
      textFile(`${stem}_x.dat`, bands.map(({ offset }) => `${offset}\n`).join('')),
      ...bands.map(({ ells }, k) =>
        textFile(`windows/${stem}${k + 1}`, ells.map((ell) => `${ell} ${(ell + 1) / (ell + 0.5)}\n`).join('')),
      ),
    ];
  });
}
