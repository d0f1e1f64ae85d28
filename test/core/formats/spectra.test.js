import { expect, test } from 'vitest';
import { readSpectra } from '../../../src/core/formats/bandpowers/spectrum';
import { memoryFile } from '../../../src/core/formats/files';
import { dot, range, sum } from '../../../src/core/numerics/matrix';
import { read } from '../../support/core.js';
import { table } from '../../support/small-files.js';

const SPECTRA = { TT: [1000, 900], TE: [3, -2], EE: [0.03, 0.04] };
const rowsOf = (columns, unit = 1) =>
  [2, 3].map((ell, i) => [ell, ...columns.map((type) => (SPECTRA[type]?.[i] ?? 0) / unit)]);
const spectra = (text) => readSpectra(memoryFile('cl.dat', text));

test.each(
  Object.entries({
    'no header': table(rowsOf(['TT', 'TE', 'EE'])),
    CAMB: `#    L    TT    EE    BB    TE    PP\n${table(rowsOf(['TT', 'EE', 'BB', 'TE', 'PP']))}`,
    'CLASS in μK²': `#  1:l  2:TT  3:EE  4:TE\n${table(rowsOf(['TT', 'EE', 'TE']))}`,
    'CLASS’s own units': `# dimensionless total lensed [l(l+1)/2pi] C_l's\n# 1:l 2:TT 3:EE 4:TE 5:BB 6:phiphi\n${table(rowsOf(['TT', 'EE', 'TE', 'BB', 'PP'], 2.7255e6 ** 2))}`,
    'ℓ last': `EE TT TE ell\n${table(rowsOf(['EE', 'TT', 'TE']).map(([ell, ...rest]) => [...rest, ell]))}`,
    'a column of remarks': `ell,remark,TT,EE,TE\n${table(
      rowsOf(['TT', 'EE', 'TE']).map((row) => row.toSpliced(1, 0, 'as in the paper')),
      ',',
    )}`,
  }),
)('a spectrum with %s', async (_, text) => {
  const found = await spectra(text);
  for (const [type, values] of Object.entries(SPECTRA))
    expect([...found[type]]).toEqual(values.map((value) => expect.closeTo(value, 9)));
});

test('a spectrum in another order or unit, with no header to say so, is refused', async () => {
  await expect(spectra(table(rowsOf(['TT', 'EE', 'TE'])))).rejects.toThrow(/not EE/);
  await expect(spectra(table(rowsOf(['TT'], 7e12)))).rejects.toThrow(/not D_ℓ in μK²/);
});

test.each([',', '\t', ' '])('a band table may have remarks, separated by %j', async (separator) => {
  const rows = [
    ['lmin', 'lmax', 'Dl', 'error', 'why'],
    [10, 19, 1010, 10, 'seen twice in two of the fields'],
    [20, 29, 980, 20, 'once'],
  ];
  expect((await read({ 'bands.txt': table(rows, separator) })).data.experiment.bands).toMatchObject([
    { value: 1010, error: 10 },
    { value: 980, error: 20 },
  ]);
});

test('Planck’s bins are recovered from their effective multipoles', async () => {
  const power = (ell) => 1000 + 20 * ell;
  // C_ℓ is weighted by ℓ(ℓ + 1), and quoted as D_ℓ at the weighted mean multipole.
  const rows = [range(30, 60), range(60, 90), range(90, 99)].map((ells) => {
    const mean = (value) =>
      sum(ells.map((ell) => ell * (ell + 1) * value(ell))) / sum(ells.map((ell) => ell * (ell + 1)));
    const centre = mean((ell) => ell);
    return [centre.toFixed(5), centre * (centre + 1) * mean((ell) => power(ell) / (ell * (ell + 1))), 5, 5, 0];
  });
  const { data } = await read({ 'COM_PowerSpect_CMB-TE-binned_R3.02.txt': `# l Dl -dDl +dDl BestFit\n${table(rows)}` });
  const theory = Float64Array.from(range(2, 100), power);
  expect(data.experiment.bands.map(({ type, windows: [[, weights]] }) => [type, dot(weights, theory)])).toEqual(
    rows.map(([, value]) => ['TE', expect.closeTo(value, 2)]),
  );
});
