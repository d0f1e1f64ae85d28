import { stringify } from 'yaml';
import { readCandl } from '../../core/formats/candl/read';
import { matrixText, windowFile } from '../../core/formats/candl/write';
import { madeFile, type OutputFile, textFile } from '../../core/formats/chains/write';
import { FileSet } from '../../core/formats/files';
import type { Checkpoint } from '../../core/job';
import { BEAM_UNIT } from '../../core/likelihoods/bandpowers/experiment';
import { logLike } from '../../core/likelihoods/bandpowers/log-like';
import { covarianceAt } from '../../core/likelihoods/bandpowers/noise';
import { cholesky, colour } from '../../core/numerics/cholesky';
import { type Matrix, range, tabulate, vector } from '../../core/numerics/matrix';
import { Random } from '../../core/numerics/random';
import type { Theory } from '../../core/theory/theory';

/** Band: effective frequency (GHz), noise in temperature (μK arcmin), and beam FWHM (arcmin). */
const BANDS: Record<string, [number, number, number]> = { 90: [95, 20, 1.7], 150: [149, 15, 1.4], 220: [220, 50, 1.2] };
const SKY = 0.04;
const [FIRST_EDGE, WIDTH, BINS] = [400, 100, 26];
const LAST_MULTIPOLE = FIRST_EDGE + WIDTH * BINS;
const PAIRS = Object.keys(BANDS).flatMap((a, i, all) => all.slice(i).map((b) => [a, b]));
const SPECTRA = PAIRS.flatMap(([a, b]) =>
  ['TT', 'TE', 'EE'].map((type) => ({ name: `${type} ${a}x${b}`, type, a, b })),
);
const named = (type: string) => SPECTRA.filter((spectrum) => spectrum.type === type).map(({ name }) => name);
const POISSON = [50, 22, 20, 15, 28, 75];

/** True values, which are also the priors' centres, and the priors' widths. */
const NUISANCE: Record<string, [number, number]> = {
  tau: [0.0544, 0.0074],
  Kappa: [0, 0.00045],
  ...Object.fromEntries(PAIRS.map(([a, b], k) => [`Poisson_${a}x${b}`, [POISSON[k], POISSON[k] / 5]])),
  CIB_Amp: [3.5, 1.5],
  CIB_Beta: [2.1, 0.3],
  tSZ_Amp: [4.5, 2],
  Dust_Amp: [0.06, 0.02],
  Dust_Alpha: [-2.4, 0.04],
  Dust_Beta: [1.5, 0.04],
  ...Object.fromEntries(
    Object.keys(BANDS).flatMap((band) => [
      [`Tcal${band}`, [1, 0.007]],
      [`Ecal${band}`, [1, 0.012]],
    ]),
  ),
};

const common = { effective_frequencies: 'all', nu_ref: 150 };
const DESCRIPTION = {
  name: 'Simulated three-band survey',
  likelihood_form: 'gaussian_beam_detcov',
  band_power_file: 'band_powers.txt',
  covariance_file: 'covariance.txt',
  beam_correlation_file: 'beam.txt',
  window_functions_folder: 'windows/',
  effective_frequencies: 'frequencies.yaml',
  spectra_info: SPECTRA.map(({ name }) => ({ [name]: BINS })),
  data_model: [
    { Module: 'common.SuperSampleLensing', descriptor: 'Super-sample lensing', kappa_param: 'Kappa' },
    { Module: 'common.AberrationCorrection', descriptor: 'Aberration', aberration_coefficient: -0.0005 },
    {
      Module: 'common.PoissonPower',
      descriptor: 'Point sources',
      ell_ref: 3000,
      spec_param_dict: Object.fromEntries(named('TT').map((name) => [name, `Poisson_${name.slice(3)}`])),
    },
    {
      Module: 'common.CIBClustering',
      descriptor: 'Clustered CIB',
      ...common,
      affected_specs: named('TT'),
      amp_param: 'CIB_Amp',
      beta_param: 'CIB_Beta',
      alpha: 0.8,
      ell_ref: 3000,
      T_CIB: 25,
    },
    {
      Module: 'common.tSZTemplateForeground',
      descriptor: 'Thermal SZ',
      ...common,
      affected_specs: named('TT'),
      amp_param: 'tSZ_Amp',
      template_file: 'tsz.txt',
      ell_ref: 3000,
    },
    {
      Module: 'common.GalacticDust',
      descriptor: 'Galactic dust',
      ...common,
      affected_specs: named('EE'),
      amp_param: 'Dust_Amp',
      alpha_param: 'Dust_Alpha',
      beta_param: 'Dust_Beta',
      ell_ref: 80,
      T_GALDUST: 19.6,
    },
    {
      Module: 'common.CalibrationCross',
      descriptor: 'Calibration',
      spec_param_dict: Object.fromEntries(
        SPECTRA.map(({ name, type: [x, y], a, b }) => [
          name,
          [`${x}cal${a}`, `${y}cal${b}`, `${x}cal${b}`, `${y}cal${a}`],
        ]),
      ),
    },
  ],
  priors: Object.entries(NUISANCE).map(([name, [centre, sd]]) => ({
    par_names: name,
    central_value: centre,
    prior_std: sd,
  })),
};

const centreOf = (bin: number) => FIRST_EDGE + (bin + 0.5) * WIDTH;

/** The Gaussian covariance of spectra of signal plus white noise. A cross-frequency TE is the mean of its two orders. */
function knoxCovariance(model: Float64Array): Matrix {
  const power = (x: string, a: string, y: string, b: string, bin: number) => {
    const type = x === y ? x + y : 'TE';
    const index = SPECTRA.findIndex(
      (spectrum) => spectrum.type === type && [spectrum.a, spectrum.b].sort().join() === [a, b].sort().join(),
    );
    const [ell, [, depth, fwhm]] = [centreOf(bin), BANDS[a]];
    const noise =
      (((x === 'E' ? 2 : 1) * ((depth * Math.PI) / 10_800) ** 2 * ell * (ell + 1)) / (2 * Math.PI)) *
      Math.exp(BEAM_UNIT * (fwhm * ell) ** 2);
    return model[index * BINS + bin] + (x === y && a === b ? noise : 0);
  };
  return tabulate(model.length, model.length, (i, j) => {
    const bin = i % BINS;
    if (bin !== j % BINS) return 0;
    const [first, second] = [i, j].map((k) => SPECTRA[Math.floor(k / BINS)]);
    const [[w, x], [y, z]] = [first.type, second.type];
    let total = 0;
    for (const [a, b] of [
      [first.a, first.b],
      [first.b, first.a],
    ]) {
      for (const [c, d] of [
        [second.a, second.b],
        [second.b, second.a],
      ]) {
        total += power(w, a, y, c, bin) * power(x, b, z, d, bin) + power(w, a, z, d, bin) * power(x, b, y, c, bin);
      }
    }
    return total / (4 * (2 * centreOf(bin) + 1) * WIDTH * SKY);
  });
}

/** Each band's beam has an error of its own, growing as ℓ². */
function beamCovariance(): Matrix {
  const response = (i: number, band: string) => {
    const { a, b } = SPECTRA[Math.floor(i / BINS)];
    return (Number(a === band) + Number(b === band)) * 0.004 * (centreOf(i % BINS) / 3000) ** 2;
  };
  const modes = Object.keys(BANDS).map((band) => vector(SPECTRA.length * BINS, (i) => response(i, band)));
  return tabulate(
    modes[0].length,
    modes[0].length,
    (i, j) => modes[0][i] * modes[0][j] + modes[1][i] * modes[1][j] + modes[2][i] * modes[2][j],
  );
}

/** A candl folder for the model's default cosmology. The description is read back to give the band powers that it predicts. */
export async function simulateSurvey(theory: Theory, checkpoint: Checkpoint): Promise<OutputFile[]> {
  const size = SPECTRA.length * BINS;
  const [windowText] = windowFile(
    '',
    tabulate(BINS, LAST_MULTIPOLE - 1, (bin, k) => Number(Math.floor((k + 1 - FIRST_EDGE) / WIDTH) === bin) / WIDTH),
  ).text();
  const beam = beamCovariance();
  const fixed = [
    textFile('simulated_survey.yaml', stringify(DESCRIPTION, { aliasDuplicateObjects: false })),
    textFile(
      'frequencies.yaml',
      stringify({ all: Object.fromEntries(Object.entries(BANDS).map(([band, [frequency]]) => [band, frequency])) }),
    ),
    textFile(
      'tsz.txt',
      range(0, LAST_MULTIPOLE + 1)
        .map((ell) => `${ell} ${(ell / 3000) ** 0.9 * Math.exp(-0.7 * (ell / 3000))}\n`)
        .join(''),
    ),
    textFile('beam.txt', matrixText(beam)),
    ...SPECTRA.map(({ name }) => textFile(`windows/${name.replace(' ', '_')}_window_functions.txt`, windowText)),
  ];
  const withData = (data: Float64Array, covariance: Matrix) => [
    ...fixed,
    textFile('band_powers.txt', `# SIMULATED by normalite.\n${data.join('\n')}\n`),
    textFile('covariance.txt', matrixText(covariance)),
  ];
  const draft = new FileSet(
    withData(
      new Float64Array(size),
      tabulate(size, size, (i, j) => Number(i === j)),
    ).map((file) => madeFile('', file)),
  );
  const { model } = logLike(
    await readCandl(draft.files[0], draft, undefined, checkpoint),
    theory.spectra(theory.point()),
    {},
  );
  const covariance = knoxCovariance(model);
  const scatter = colour(
    cholesky(covarianceAt({ data: model, covariance, beam }, model)),
    Random.seeded(2018).normals(new Float64Array(size)),
  );
  return withData(
    model.map((value, i) => value + scatter[i]),
    covariance,
  );
}
