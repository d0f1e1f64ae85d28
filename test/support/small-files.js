// Small made-up files of every format that normalite parses itself, as contents by path.
import { gzipSync, strToU8, zipSync } from 'fflate';

/** Twelve rows of two parameters. The means of a and b are 6.5 and 1.5. */
export const ROWS = Array.from({ length: 12 }, (_, i) => [i + 1, (i * 7) % 4]);
export const lines = (row, separator = ' ') => `${ROWS.map(([a, b], i) => row(a, b, i).join(separator)).join('\n')}\n`;

export function npy(shape, values, { type = '<f8', fortran = false } = {}) {
  const header =
    `{'descr': '${type}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }`.padEnd(
      118,
    );
  const bytes = new Uint8Array(128 + 8 * values.length);
  bytes.set([0x93, ...strToU8('NUMPY'), 1, 0, 118, 0, ...strToU8(header)]);
  values.forEach((value, i) => new DataView(bytes.buffer).setFloat64(128 + 8 * i, value, type[0] === '<'));
  return bytes;
}

const cosmomc = {
  'run_1.txt': lines((a, b) => [1, 5, a, b]),
  'run.paramnames': 'a  \\alpha\nb* \\beta\n',
  'run.ranges': 'a 0 N\n',
};

export const CHAINS = {
  cosmomc,
  gzipped: {
    'run_1.txt.gz': gzipSync(strToU8(cosmomc['run_1.txt']), { mtime: 1e12 }),
    'run.paramnames': cosmomc['run.paramnames'],
  },
  zipped: {
    'runs.zip': zipSync(Object.fromEntries(Object.entries(cosmomc).map(([path, text]) => [path, strToU8(text)])), {
      mtime: 1e12,
    }),
  },
  cobaya: {
    'run.1.txt': `# weight minuslogpost a b\n${lines((a, b) => [1, 5, a, b])}`,
    'run.updated.yaml': 'params:\n  b:\n    derived: true\n    latex: \\beta\n  a:\n    prior: {min: 0, max: 20}\n',
  },
  montepython: {
    'out/2020-01-01_12__1.txt': lines((a, b) => [1, 5, 100 * a, b], '\t'),
    'out/log.param':
      "data.parameters['a'] = [1, 0, None, 0.1, 0.01, 'cosmo']\ndata.parameters['fixed'] = [1, None, None, 0, 1, 'cosmo']\ndata.parameters['b'] = [1, None, None, 0, 1, 'derived']\n",
  },
  cosmosis: {
    'run.txt': `#p--a\tp--b\tlog_weight\tpost\n#sampler=nautilus\n${lines((a, b) => [a, b, -900, -5], '\t')}`,
  },
  polychord: {
    'run.txt': lines((a, b) => [0.5, 10, a, b]),
    'run.paramnames': 'a\nb\n',
    'run.stats': 'log(Z) = -1.5 +/- 0.1\n',
  },
  multinest: { 'run-.txt': lines((a, b) => [0.5, 10, a, b]), 'run-stats.dat': 'Global Log-Evidence : -1.5 +/- 0.1\n' },
  'equal weights': { 'run-post_equal_weights.dat': lines((a, b) => [a, b, -5]) },
  nested_fit: {
    'nf_output_points.txt': ` # weight lnlikelihood parameters\n${lines((a, b) => [0.5, -5, a, b])}`,
    'nf_output_points.paramnames': ' a\n b\n',
    'nf_output_diag.dat': ` # birth_lnlike rank\n${lines((a) => [-9, a])}`,
  },
  ultranest: {
    'run/chains/weighted_post.txt': `weight logl a b\n${lines((a, b) => [0.5, -5, a, b])}`,
    'run/chains/weighted_post_untransformed.txt': `weight logl a b\n${lines((a, b) => [0.5, -5, a / 20, b / 20])}`,
    'run/chains/equal_weighted_post.txt': `a b\n${lines((a, b) => [a, b])}`,
    'run/info/results.json': '{"logz": -1.5, "logzerr": 0.1, "paramnames": ["a", "b"], "independent": Infinity}',
  },
  anesthetic: {
    'run.csv': `,,a,b,logL,logL_birth,nlive\nlabels,,$\\alpha$,$b$,$L$,$B$,$n$\n,weights,,,,,\n${lines((a, b, i) => [i, 0.5, a, b, -5, i ? -9 : '', 4], ',')}`,
  },
  bilby: {
    'run_result.json': JSON.stringify({
      outdir: 'out',
      log_evidence: 'none',
      priors: {
        a: { __name__: 'Uniform', kwargs: { minimum: 0, maximum: 20, latex_label: '$\\alpha$', boundary: 'periodic' } },
        b: "Gaussian(mu=1, sigma=2, name='b', latex_label='$\\\\beta$')",
      },
      search_parameter_keys: ['a', 'b'],
      posterior: {
        content: {
          a: ROWS.map(([a]) => a),
          b: ROWS.map(([, b]) => b),
          log_likelihood: ROWS.map(() => -4),
          log_prior: ROWS.map(() => -1),
        },
      },
    }).replace('"none"', 'NaN'),
  },
  stan: { 'run.csv': `# method = sample\nlp__,divergent__,a,b\n${lines((a, b) => [-5, 0, a, b], ',')}` },
  table: { 'run.csv': `a,b\n${lines((a, b) => [a, b], ',')}` },
  npy: { 'run.npy': npy([12, 2], ROWS.flat()) },
  'npy, big-endian by columns': {
    'run.npy': npy(
      [12, 2],
      [0, 1].flatMap((k) => ROWS.map((row) => row[k])),
      { type: '>f8', fortran: true },
    ),
  },
  npz: {
    'run.npz': zipSync(
      {
        'a.npy': npy(
          [12],
          ROWS.map(([a]) => a),
        ),
        'b.npy': npy(
          [12],
          ROWS.map(([, b]) => b),
        ),
      },
      { mtime: 1e12 },
    ),
  },
};

/** Rows of x, y and χ², for x = 0.3 ± 0.03 and y = 0.7 ± 0.05. */
export const gridRows = (xs = Array.from({ length: 21 }, (_, i) => (10 + 2 * i) / 100)) =>
  xs.flatMap((x) =>
    Array.from({ length: 21 }, (_, j) => (40 + 3 * j) / 100).map((y) => [
      x,
      y,
      ((x - 0.3) / 0.03) ** 2 + ((y - 0.7) / 0.05) ** 2,
    ]),
  );

export const table = (rows, separator = ' ') => `${rows.map((row) => row.join(separator)).join('\n')}\n`;

/** An exact nested run on a unit Gaussian in a flat prior from −8 to 8: rows of x, ln L and ln L at birth. */
export function nestedPoints(live = 200) {
  const logL = (i) => -0.5 * (8 * (live / (live + 1)) ** (i + 1)) ** 2;
  return Array.from({ length: 10 * live }, (_, i) => [
    (-1) ** i * Math.sqrt(-2 * logL(i)),
    logL(i),
    i < live ? -1e30 : logL(i - live),
  ]);
}

const windows = (stem) => ({ [`windows/${stem}1`]: '10 0.5\n11 0.5\n', [`windows/${stem}2`]: '20 0.5\n21 0.5\n' });

export const CANDL = {
  'set.yaml': `name: Made up
spectra_info:
  - TT 90x90: 2
band_power_file: powers.txt
covariance_file: covariance.txt
window_functions_folder: windows/
data_model:
  - Module: common.CalibrationSingleScalar
    cal_param: cal
priors:
  - {par_names: cal, central_value: 1, prior_std: 0.01}
`,
  'powers.txt': '1010\n980\n',
  'covariance.txt': '100 0\n0 400\n',
  'windows/TT_90x90_window_functions.txt': '2 0.5 0\n3 0.5 0\n4 0 0.5\n5 0 0.5\n',
};

/** In each, two bands lie one deviation from a flat spectrum of 1000 μK². */
export const BAND_POWERS = {
  table: { 'bands.csv': 'lmin,lmax,Dl,error\n10,19,1010,10\n20,29,980,20\n' },
  dataset: {
    'x.dataset':
      'name = x\nnum_points = 2\ncalib_uncertainty = 0.1\nwindow_dir = windows\ndata1 = 1010 10 10\ndata2 = 980 20 20\n',
    ...windows('x'),
  },
  newdat: {
    'x.newdat':
      'x\n2 0 0 0 0 0\n0 1 0\n0 0 0\n0\nTT\n1 1010 10 10 0 10 11\n2 980 20 20 0 20 21\n1 0\n0 1\n100 0\n0 400\n',
    'windows/x1': `10 ${11 / 10.5}\n`,
    'windows/x2': `20 ${21 / 20.5}\n`,
  },
  candl: CANDL,
  'Planck’s spectrum': { 'COM_PowerSpect_CMB-TT-full.txt': '# l Dl -dDl +dDl\n10 1010 8 12\n11 980 20 20\n' },
};

export const BAO = { 'x_mean.txt': '0.5 13.5 DM_over_rs\n0.5 22 DH_over_rs\n', 'x_cov.txt': '0.04 0\n0 0.16\n' };
