// candl's own rules for a description, each against a second description that must mean the same.
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { logLike } from '../../../src/core/likelihoods/bandpowers/log-like';
import { read } from '../../support/core.js';
import { table } from '../../support/small-files.js';

const SPECTRA = ['TT 90x90', 'TT 150x150'];
const window = '2 0.5\n3 0.5\n';
const FILES = {
  'powers.txt': '1010\n980\n',
  'covariance.txt': '100 0\n0 400\n',
  'beam.txt': '1e-4 0\n0 1e-4\n',
  'frequencies.yaml': 'all: {90: 96, 150: 149}\n',
  'template.txt': table([
    [2, 1],
    [3, 2],
  ]),
  ...Object.fromEntries(SPECTRA.map((name) => [`windows/${name.replace(' ', '_')}_window_functions.txt`, window])),
};
const VALUES = { A1: 30, A2: 300, beta: 2.2, tsz: 40, xi: 0.3, P: 20, c: 1.01 };

async function likelihood(description, files = {}) {
  const { data } = await read({
    ...FILES,
    ...files,
    'set.yaml': stringify({
      name: 'Made up',
      spectra_info: SPECTRA.map((name) => ({ [name]: 1 })),
      band_power_file: 'powers.txt',
      covariance_file: 'covariance.txt',
      window_functions_folder: 'windows/',
      effective_frequencies: 'frequencies.yaml',
      ...description,
    }),
  });
  return logLike(data.bandPowers, { TT: new Float64Array(2).fill(1000) }, VALUES);
}

const modelOf = async (modules, rest = {}, files = {}) => [
  ...(await likelihood({ data_model: modules, ...rest }, files)).model,
];
const scaled = { effective_frequencies: 'all', ell_ref: 3, nu_ref: 150 };
const cib = (amp_param, affected_specs = SPECTRA) => ({
  Module: 'common.CIBClustering',
  ...scaled,
  amp_param,
  affected_specs,
  beta_param: 'beta',
  alpha: 0.8,
  T_CIB: 25,
});
const TSZ = {
  Module: 'common.tSZTemplateForeground',
  ...scaled,
  amp_param: 'tsz',
  affected_specs: SPECTRA,
  template_file: 'template.txt',
};
const CORRELATION = {
  Module: 'common.CIBtSZCorrelationGeometricMean',
  amp_param: 'xi',
  affected_specs: SPECTRA,
  link_transformation_module_CIB: 'common.CIBClustering',
  link_transformation_module_tSZ: 'common.tSZTemplateForeground',
};
const POISSON = { Module: 'common.PoissonPower', ell_ref: 3, spec_param_dict: { 'TT 90x90': 'P' } };
const near = (values) => values.map((value) => expect.closeTo(value, 9));

test('a correlation links the first module of its class', async () =>
  expect(await modelOf([cib('A1'), cib('A2'), TSZ, CORRELATION])).toEqual(
    near(await modelOf([cib('A1'), TSZ, CORRELATION, cib('A2')])),
  ));

test('a linked module keeps its own mask', async () => {
  const [tszAlone, whole] = [await modelOf([TSZ]), await modelOf([cib('A1'), TSZ, CORRELATION])];
  expect(await modelOf([cib('A1', ['TT 150x150']), TSZ, CORRELATION])).toEqual(near([tszAlone[0], whole[1]]));
});

test('a block’s files lie in the block’s folder', async () => {
  const other = table([
    [2, 5],
    [3, 1],
  ]);
  expect(
    await modelOf([{ Block: 'fg/block.yaml' }], {}, { 'fg/block.yaml': stringify([TSZ]), 'fg/template.txt': other }),
  ).toEqual(await modelOf([TSZ], {}, { 'template.txt': other }));
});

test('a stated descriptor can be ignored, also in a block, and no other', async () => {
  const ignoring = { force_ignore_transformations: 'Poisson' };
  expect(
    await modelOf([{ Block: 'b.yaml' }], ignoring, { 'b.yaml': stringify([{ ...POISSON, descriptor: 'Poisson' }]) }),
  ).toEqual([1000, 1000]);
  const { model, notices } = await likelihood({ data_model: [POISSON], ...ignoring });
  expect([model[0], notices[0].text]).toEqual([
    expect.closeTo(1000 + 10 * (4 / 9 + 1), 9),
    expect.stringMatching(/no module’s descriptor/),
  ]);
});

test('None is no selection, and any module may have an operation_hint', async () =>
  expect(await modelOf([{ ...POISSON, operation_hint: 'additive' }], { data_selection: 'None' })).toEqual(
    await modelOf([POISSON]),
  ));

test('Hartlap’s factor scales the beam’s covariance too', async () => {
  const factor = (50 - 2 - 2) / 49;
  const variances = [200 / factor, 500 / factor];
  const { logLike: value } = await likelihood({
    likelihood_form: 'gaussian_beam_detcov',
    beam_correlation_file: 'beam.txt',
    hartlap_correction: { N_sims: 50 },
  });
  expect(value).toBeCloseTo(-(100 / variances[0] + 400 / variances[1] + Math.log(variances[0] * variances[1])) / 2, 12);
});
