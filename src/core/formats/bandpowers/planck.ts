import { allFinite } from '../../chains/moments';
import { fileError, InputError } from '../../errors';
import { constant, variable } from '../../formula/expression';
import { formula } from '../../formula/parse';
import type { BandPowers, Block } from '../../likelihoods/bandpowers/band-powers';
import { gaussianPrior } from '../../likelihoods/prior';
import { notice } from '../../notices/notice';
import { at, column, concatenate, mirrorLower, range, tabulate, zeros } from '../../numerics/matrix';
import type { SpectrumType } from '../../theory/theory';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import { baseName, type FileSet, readBytes, type SourceFile } from '../files';
import { positiveFactor } from '../text/matrices';
import { readList, readTable } from '../text/tables';

export const PLIK_LITE_FILE = /cl_cmb_plik_(v\d+)\.dat$/;
export const PLIK_VARIANTS = ['default', 'low_ell'];

const BINS: [SpectrumType, number][] = [
  ['TT', 215],
  ['TE', 199],
  ['EE', 199],
];
const SIZE = 613;
const CALIBRATION = 'A_planck';

/** The files hold C_ℓ. A bin is multiplied by this at its centre, which changes no χ² and makes it comparable with D_ℓ. */
const toPower = (ell: number) => (ell * (ell + 1)) / (2 * Math.PI);

async function binning(set: FileSet, owner: string, names: string[], firstMultipole: number) {
  const files = names.map((name) => set.requireBeside(owner, name));
  const [firsts, lasts, weights] = await Promise.all(files.map(async (file) => (await readList(file)).data));
  return (type: SpectrumType, ells: Float64Array): Block => {
    const used = range(0, ells.length);
    if (
      !used.every(
        (bin) =>
          Number.isInteger(firsts[bin] + lasts[bin]) &&
          firsts[bin] >= 0 &&
          lasts[bin] >= firsts[bin] &&
          lasts[bin] < weights.length,
      )
    ) {
      throw fileError(files[0].path, `does not describe ${ells.length} bins within ${baseName(files[2].path)}`);
    }
    const windows = zeros(
      ells.length,
      Math.max(...used.map((bin) => lasts[bin])) + firstMultipole - FIRST_MULTIPOLE + 1,
    );
    for (const bin of used) {
      for (let offset = firsts[bin]; offset <= lasts[bin]; offset++) {
        const ell = offset + firstMultipole;
        windows.data[bin * windows.cols + ell - FIRST_MULTIPOLE] =
          (weights[offset] * toPower(ells[bin])) / toPower(ell);
      }
    }
    return { name: type, type, bands: ['l', 'l'], ells, signals: [{ type, windows, amplitude: constant(1) }] };
  };
}

/** Planck's plik_lite (arXiv:1907.12875), with the two low-ℓ TT bins of Prince & Dunkley (2019) as a variant. */
export async function readPlikLite(file: SourceFile, set: FileSet, variant = 'default'): Promise<BandPowers> {
  const { path } = file;
  if (!PLIK_VARIANTS.includes(variant))
    throw new InputError(`Planck lite has no variant “${variant}”; it has ${PLIK_VARIANTS.join(' and ')}`);
  const version = PLIK_LITE_FILE.exec(path)?.[1];
  const year = version === 'v18' ? 2015 : 2018;
  const table = await readTable(file);
  if (table.rows !== SIZE || table.cols !== 3) throw fileError(path, `needs ${SIZE} rows of ℓ, power and error`);
  const matrixFile = set.requireBeside(path, `c_matrix_plik_${version}.dat`);
  const record = await readBytes(matrixFile);
  // One Fortran record, with its length before and after.
  if (record.length !== 8 * SIZE * SIZE + 8)
    throw fileError(matrixFile.path, `is not one record of ${SIZE} × ${SIZE} doubles`);
  const high = mirrorLower({ rows: SIZE, cols: SIZE, data: new Float64Array(record.slice(4, -4).buffer) });
  if (!allFinite(high.data)) throw fileError(matrixFile.path, 'holds a value that is not finite');
  positiveFactor(matrixFile.path, high);

  const blockOf = await binning(set, path, ['blmin.dat', 'blmax.dat', 'bweight.dat'], 30);
  let end = 0;
  const blocks = BINS.map(([type, bins]) => blockOf(type, column(table, 0).slice(end, (end += bins))));
  let low = zeros(0, 3);
  if (variant === 'low_ell') {
    low = await readTable(set.requireBeside(path, `low_ell/CTT_bin_low_ell_${year}.dat`));
    const lowBlockOf = await binning(
      set,
      path,
      ['blmin', 'blmax', 'bweight'].map((name) => `low_ell/${name}_low_ell.dat`),
      2,
    );
    blocks.unshift(lowBlockOf('TT', column(low, 0)));
  }
  const scales = concatenate(blocks.map(({ ells }) => ells)).map(toPower);
  const entry = (i: number, j: number) =>
    Math.min(i, j) >= low.rows ? at(high, i - low.rows, j - low.rows) : i === j ? at(low, i, 2) ** 2 : 0;
  return {
    kind: 'bandpowers',
    name: `Planck ${year} lite`,
    survey: 'Planck',
    shared: [CALIBRATION],
    blocks,
    steps: [
      {
        label: 'Calibration',
        kind: 'multiply',
        factors: new Map(BINS.map(([type]) => [type, formula`1 / (${CALIBRATION} * ${CALIBRATION})`])),
      },
    ],
    noise: {
      data: concatenate([column(low, 1), column(table, 1)]).map((value, i) => value * scales[i]),
      covariance: tabulate(scales.length, scales.length, (i, j) => entry(i, j) * scales[i] * scales[j]),
    },
    priors: [gaussianPrior(CALIBRATION, variable(CALIBRATION), 1, 0.0025)],
    samplingPriors: [gaussianPrior('tau', variable('tau'), 0.054, 0.0074)],
    hints: new Map([[CALIBRATION, { label: 'A_\\mathrm{Planck}' }]]),
    notices: [notice('planck-tau', { prior: 'tau' }), ...(variant === 'low_ell' ? [] : [notice('planck-high-ell')])],
  };
}
