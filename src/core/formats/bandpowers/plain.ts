import { fileError } from '../../errors';
import { type Band, type Experiment, topHat } from '../../likelihoods/bandpowers/experiment';
import { LIMITS } from '../../limits';
import { notice } from '../../notices/notice';
import { column, diagonalMatrix, range } from '../../numerics/matrix';
import { FIRST_MULTIPOLE, SPECTRUM_TYPES } from '../../theory/theory';
import { baseName, type SourceFile, stemOf } from '../files';
import { assertBinCount } from '../text/matrices';
import { readTable } from '../text/tables';
import { headingsOf } from './headings';
import { identifier } from './windows';

const COLUMNS = {
  lower: /^(l|ell)(min|lo|low|lower)$/,
  upper: /^(l|ell)(max|hi|high|upper)$/,
  centre: /^(l|ell)(eff)?$/,
  power: /^(d(l|ell|b)?|power|bandpower)(tt|te|ee|bb)?$|^(tt|te|ee|bb)$/,
  error: /^(err|sigma|sd|std|uncertainty)|err(or)?$|^-dd(l|ell)$/,
  upwards: /^\+dd(l|ell)$/,
};

const placeOf = (names: readonly string[], role: keyof typeof COLUMNS) =>
  names.findIndex((name) => COLUMNS[role].test(name));
const has = (names: readonly string[], ...roles: (keyof typeof COLUMNS)[]) =>
  roles.every((role) => placeOf(names, role) >= 0);

/** Bands are given by their range or, in Planck's published spectra, by their effective multipole. */
const namesBands = (names: string[]) =>
  names.length < 12 &&
  (has(names, 'lower', 'upper', 'power') ||
    has(names, 'lower', 'upper', 'error') ||
    has(names, 'centre', 'power', 'upwards'));

export const isBandTableHeader = (lines: string[]) => headingsOf({ preamble: lines }).some(namesBands);

/** Σ ℓ(ℓ + 1) and Σ ℓ²(ℓ + 1), up to ℓ = n. */
const weightBelow = (n: number) => (n * (n + 1) * (n + 2)) / 3;
const momentBelow = (n: number) => (n * (n + 1) * (n + 2) * (3 * n + 1)) / 12;
const weightIn = (first: number, last: number) => weightBelow(last) - weightBelow(first - 1);
const effectiveIn = (first: number, last: number) =>
  (momentBelow(last) - momentBelow(first - 1)) / weightIn(first, last);

/** Planck's bins adjoin, and weight C_ℓ by ℓ(ℓ + 1). So their effective multipoles give their ends, if the first is known. */
function planckBins(centres: Float64Array, start: number): [first: number, last: number][] | undefined {
  const bins: [number, number][] = [];
  for (let first = start; bins.length < centres.length; ) {
    const centre = centres[bins.length];
    let last = first;
    while (effectiveIn(first, last) < centre - 0.02 && last < LIMITS.multipole) last++;
    if (!(Math.abs(effectiveIn(first, last) - centre) < 0.02)) return undefined;
    bins.push([first, last]);
    first = last + 1;
  }
  return bins;
}

function windowsAround(path: string, centres: Float64Array): Float64Array[] {
  for (const start of range(FIRST_MULTIPOLE, Math.min(LIMITS.multipole, Math.floor(centres[0] + 1.02))).reverse()) {
    const windows = planckBins(centres, start)?.map(([first, last], b) => {
      // The bin's C_ℓ is quoted as D_ℓ at its effective multipole.
      const height = (centres[b] * (centres[b] + 1)) / weightIn(first, last);
      return topHat(first, last).map((weight) => weight && height);
    });
    if (windows) return windows;
  }
  throw fileError(
    path,
    'its multipoles are not those of Planck’s bins. Give each band’s range, in the columns lmin and lmax',
  );
}

function topHats(path: string, lower: Float64Array, upper: Float64Array): Float64Array[] {
  return Array.from(lower, (low, i) => {
    const [first, last] = [Math.ceil(low), Math.floor(upper[i])];
    if (!(last >= Math.max(first, FIRST_MULTIPOLE) && last <= LIMITS.multipole))
      throw fileError(path, `row ${i + 1} needs lmin ≤ lmax, between 2 and ${LIMITS.multipole}`);
    return topHat(first, last);
  });
}

/** A table of bands, D_ℓ and error, as independent Gaussians. */
export async function readBandTable(file: SourceFile): Promise<Experiment> {
  const { path } = file;
  const table = await readTable(file, { remarks: true });
  assertBinCount(path, table.rows);
  const names = headingsOf(table).findLast(namesBands) ?? [];
  if (!has(names, 'power', 'error') || names.length !== table.cols)
    throw fileError(path, 'needs the columns lmin, lmax, Dl and error');
  const values = (role: keyof typeof COLUMNS) => column(table, placeOf(names, role));
  const ranged = has(names, 'lower', 'upper');
  const windows = ranged ? topHats(path, values('lower'), values('upper')) : windowsAround(path, values('centre'));
  const [powers, downwards] = [values('power'), values('error')];
  const upwards = has(names, 'upwards') ? values('upwards') : downwards;
  const errors = downwards.map((error, i) => (error + upwards[i]) / 2);
  if (errors.some((error) => !(error > 0)))
    throw fileError(path, `row ${errors.findIndex((error) => !(error > 0)) + 1} needs a positive error`);

  const title = baseName(stemOf(path));
  const inName = ranged ? undefined : /(?<![a-z])(TT|TE|EE|BB|EB|TB)(?![a-z])/i.exec(title)?.[1].toUpperCase();
  const stated =
    SPECTRUM_TYPES.find((type) => names[placeOf(names, 'power')].endsWith(type.toLowerCase())) ?? inName ?? 'TT';
  const type = SPECTRUM_TYPES.find((type) => type === stated);
  if (!type) throw fileError(path, `holds ${stated}, which no model here predicts`);
  if (type === 'TT' && powers.some((power, i) => power < -5 * errors[i]))
    throw fileError(path, 'has negative band powers, so it is not TT. Head their column TE');
  const bands = windows.map(
    (window, i): Band => ({
      type,
      value: powers[i],
      error: errors[i],
      offset: Number.NaN,
      beamError: 0,
      windows: [[type, window]],
    }),
  );
  const uneven = upwards.some((error, i) => error !== downwards[i]);
  const notices = [notice('band-table', { name: title, type, ranged, uneven })];
  return {
    kind: 'experiment',
    name: identifier(title),
    survey: ranged ? undefined : 'Planck',
    title,
    bands,
    covariance: diagonalMatrix(errors.map((error) => error ** 2)),
    calibrationError: 0,
    notices,
  };
}
