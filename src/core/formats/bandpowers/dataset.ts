import { fileError } from '../../errors';
import type { Band, Experiment } from '../../likelihoods/bandpowers/experiment';
import { notice } from '../../notices/notice';
import { inverse } from '../../numerics/cholesky';
import { diagonalMatrix, range, rescale, row, submatrix, sum } from '../../numerics/matrix';
import { baseName, type FileSet, readText, type SourceFile } from '../files';
import { parseNumber } from '../text/decimal';
import { assertBinCount, readCovariance } from '../text/matrices';
import { isTrue, readIni } from '../text/settings';
import { readList, readTable } from '../text/tables';
import { assertLogNormal, identifier, readWindow, standardWeight } from './windows';

/** CosmoMC's `.dataset`, as its 2006 and 2009 releases read it. */
export async function readDataset(file: SourceFile, set: FileSet): Promise<Experiment> {
  const { path } = file;
  const settings = await readIni(file);
  const setting = (key: string) => {
    const found = settings.get(key);
    if (!found?.value) throw fileError(path, `has no “${key}”`);
    return found;
  };
  const numbers = (key: string, length: number) => {
    const { value, line } = setting(key);
    const parsed = value.split(/,?\s+/).slice(0, length).map(parseNumber);
    if (parsed.length < length || !parsed.every(Number.isFinite))
      throw fileError(path, `“${key}” needs ${length === 1 ? 'a number' : `${length} numbers`}, not “${value}”`, line);
    return parsed as number[];
  };
  const whole = (key: string, fallback?: number) => {
    const [value] = fallback === undefined || settings.has(key) ? numbers(key, 1) : [fallback];
    if (!Number.isInteger(value) || value < 1)
      throw fileError(path, `“${key}” must be a whole number from 1`, setting(key).line);
    return value;
  };
  const flag = (key: string, fallback = false) => (settings.has(key) ? isTrue(settings.get(key)?.value) : fallback);
  // Paths are relative to where CosmoMC ran, and begin with data/.
  const companion = (name: string) => set.requireBeside(path, name.replace(/^(\.\/)?data\//, ''));
  const optional = (key: string) => (settings.get(key)?.value ? companion(setting(key).value) : undefined);

  if (flag('all_l_exact')) throw fileError(path, 'is a full-sky likelihood (all_l_exact), which is not supported');
  const stem = setting('name').value;
  const [used, first] = [whole('num_points'), whole('first_band', 1)];
  const inFile = whole('file_points', used);
  assertBinCount(path, Math.max(inFile, used + first));
  const chosen = range(first - 1, first - 1 + used);
  const [weightFile, offsetFile, bandFile] = ['n_inv', 'xfactors', 'bandpowers'].map(optional);
  if (weightFile && first - 1 + used > inFile)
    throw fileError(path, `uses bands up to ${first - 1 + used}, but “file_points” is ${inFile}`);
  const offsets = offsetFile && (await readList(offsetFile)).data;
  if (offsets && offsets.length < first - 1 + used)
    throw fileError(offsetFile.path, `holds ${offsets.length} offsets, too few for ${baseName(path)}`);
  const width = flag('beam_uncertainty') ? 4 : 3;
  const table = bandFile && (await readTable(bandFile));
  if (table && (table.rows < first - 1 + used || table.cols < width))
    throw fileError(bandFile.path, `needs ${first - 1 + used} rows of ${width} numbers`);

  const bare = flag('windows_are_bare');
  const onPower = flag('windows_are_bandpowers', true);
  const weightAt = (ell: number) => (onPower ? standardWeight(ell) : (2 * Math.PI) / (ell + 1)) / (bare ? ell : 1);
  const normalise = onPower && !flag('windows_are_normalized') && !flag('has_pol');
  const bands: Band[] = [];
  for (const i of chosen) {
    const [value, below, above, beam = 0] = table ? row(table, i).subarray(0, width) : numbers(`data${i + 1}`, width);
    const windowFile = companion(`${setting('window_dir').value}/${stem}${i + 1}`);
    let windows = await readWindow(windowFile, weightAt);
    const norm = sum(windows[0][1]);
    if (normalise && norm === 0) throw fileError(windowFile.path, 'has no weight');
    if (normalise) windows = windows.map(([type, weights]) => [type, weights.map((weight) => weight / norm)]);
    const [type] = windows.reduce((best, window) =>
      Math.abs(sum(window[1])) > Math.abs(sum(best[1])) ? window : best,
    );
    const error = (below + above) / 2;
    if (!(error > 0) && !weightFile)
      throw fileError(path, `band ${i + 1} has no positive error`, settings.get(`data${i + 1}`)?.line);
    bands.push({
      type,
      value,
      error,
      offset: offsets?.[i] ?? Number.NaN,
      beamError: beam && value ? beam / value : 0,
      windows,
    });
  }
  assertLogNormal(path, bands);

  let covariance = diagonalMatrix(bands.map(({ error }) => error ** 2));
  if (weightFile) {
    covariance = submatrix(inverse(await readCovariance(weightFile, inFile)), chosen);
    // With offsets the file's weights are already those of ln(d + x).
    if (offsets)
      covariance = rescale(
        covariance,
        bands.map(({ value, offset }) => value + offset),
      );
  }
  const title = baseName(path).replace(/\.[^.]*$/, '');
  return {
    kind: 'experiment',
    name: identifier(stem),
    survey: identifier(stem).toLowerCase(),
    title,
    bands,
    covariance,
    calibrationError: numbers('calib_uncertainty', 1)[0],
    notices: /SIMULATED/.test(await readText(file)) ? [notice('simulated', { name: title })] : [],
  };
}
