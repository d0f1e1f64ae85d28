import { expect, test } from 'vitest';
import { logLike } from '../../../src/core/likelihoods/bandpowers/log-like';
import { read } from '../../support/core.js';
import { BAND_POWERS, CANDL } from '../../support/small-files.js';

const FLAT = { TT: new Float64Array(100).fill(1000) };
const chi2Of = async (files) => logLike((await read(files)).data.bandPowers, FLAT, {}).chi2;
const resaved = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

test.each(Object.keys(BAND_POWERS))('%s gives the known χ², also when resaved on Windows', async (format) => {
  expect(await chi2Of(BAND_POWERS[format])).toBeCloseTo(2, 9);
  expect(
    await chi2Of(resaved(BAND_POWERS[format], (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`)),
  ).toBeCloseTo(2, 9);
});

test('a table from a spreadsheet', async () => {
  expect(
    await chi2Of({
      'bands.csv': 'My bands;;;\n;;;\nError;LMIN;LMAX;D_l [uK^2]\n10,0;10;19;1010,0\n;;;\n20,0;20;29;980,0\n',
    }),
  ).toBeCloseTo(2, 9);
});

const withYaml = (from, to) => ({ ...CANDL, 'set.yaml': CANDL['set.yaml'].replace(from, to) });

test.each([
  ['a missing companion', withYaml('powers.txt', 'other.txt'), /set.yaml: needs other.txt, which is missing/],
  [
    'a matrix that is not positive definite',
    { ...CANDL, 'covariance.txt': '1 2\n2 1\n' },
    /covariance.txt: the matrix is not positive definite/,
  ],
  ['a malformed row', { ...CANDL, 'covariance.txt': '100 0\n0 4x0\n' }, /covariance.txt, line 2/],
  ['an unknown module', withYaml('CalibrationSingleScalar', 'Novel'), /common.Novel is not supported/],
  ['an unknown form', withYaml('name:', 'likelihood_form: hamimeche_lewis\nname:'), /hamimeche_lewis is not supported/],
  ['a path that climbs', withYaml('powers.txt', '../powers.txt'), /outside its own folder/],
  ['an absolute path', withYaml('powers.txt', '/elsewhere/powers.txt'), /outside its own folder/],
])('%s is refused by name', (_, files, message) => expect(read(files)).rejects.toThrow(message));
