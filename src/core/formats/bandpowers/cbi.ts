import { fileError } from '../../errors';
import type { Band, Experiment } from '../../likelihoods/bandpowers/experiment';
import { notice } from '../../notices/notice';
import { inverse } from '../../numerics/cholesky';
import { at, range, rescale, row, sum, vector } from '../../numerics/matrix';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import { baseName, type FileSet, folderOf, type SourceFile } from '../files';
import { readCovariance } from '../text/matrices';
import { readTable } from '../text/tables';
import { CMB_MICROKELVIN } from './newdat';
import { assertLogNormal } from './windows';

const UNIT = CMB_MICROKELVIN ** 2;
const BANDS = 14;
const WINDOW_STEP = 25;

/** The CBI 2002 mosaic release (Pearson et al. 2003), from its `*_qb.dat`. */
export async function readCbi(file: SourceFile, set: FileSet): Promise<Experiment> {
  const { path } = file;
  const powers = await readTable(file, { trailingText: true });
  const offsetFile = set.requireBeside(path, baseName(path).replace(/_qb\.dat$/i, '_otherps.dat'));
  const offsets = await readTable(offsetFile);
  if (powers.cols !== 3 || powers.rows < BANDS) throw fileError(path, `needs ${BANDS} rows of band, power and error`);
  if (offsets.rows < BANDS) throw fileError(offsetFile.path, `needs ${BANDS} rows`);
  const weights = await readCovariance(set.requireBeside(path, 'GaussianFischerMatrixMosaic.dat'), BANDS);

  const bands: Band[] = [];
  for (const i of range(0, BANDS)) {
    const ending = `_window_${i + 1}.dat`;
    const windowFile =
      set.files.find((other) => other.path.startsWith(folderOf(path)) && other.path.endsWith(ending)) ??
      set.requireBeside(path, `*${ending}`);
    const steps = await readTable(windowFile);
    if (steps.cols !== 2) throw fileError(windowFile.path, 'needs two columns');
    const window = vector(
      WINDOW_STEP * steps.rows - 1,
      (k) => at(steps, Math.floor((k + FIRST_MULTIPOLE - 1) / WINDOW_STEP), 1) / WINDOW_STEP,
    );
    const [, value, error] = row(powers, i);
    bands.push({
      type: 'TT',
      value: UNIT * value,
      error: UNIT * error,
      offset: UNIT * sum(row(offsets, i)),
      beamError: 0,
      windows: [['TT', window]],
    });
  }
  assertLogNormal(path, bands);
  return {
    kind: 'experiment',
    name: 'cbi',
    survey: 'cbi',
    title: 'CBI',
    bands,
    // Despite the file's name, these are weights for ln(d + x).
    covariance: rescale(
      inverse(weights),
      bands.map(({ value, offset }) => value + offset),
    ),
    calibrationError: 0.1,
    notices: [notice('assumed-calibration')],
  };
}
