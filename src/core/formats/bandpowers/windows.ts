import { fileError } from '../../errors';
import type { Band } from '../../likelihoods/bandpowers/experiment';
import { LIMITS } from '../../limits';
import { at, column, extent, type Matrix, range, row, zeros } from '../../numerics/matrix';
import { FIRST_MULTIPOLE, SPECTRUM_TYPES } from '../../theory/theory';
import type { SourceFile } from '../files';
import { readTable } from '../text/tables';

/** From a table whose first column is ℓ: a row for each other column, indexed from ℓ = 2. Multipoles not listed are zero. */
export function byMultipole(path: string, table: Matrix): Matrix {
  const ells = column(table, 0);
  const odd = ells.findIndex((ell) => !Number.isInteger(ell) || ell > LIMITS.multipole);
  if (odd >= 0)
    throw fileError(
      path,
      `row ${odd + 1} begins with ${ells[odd]}, which is not a whole multipole up to ${LIMITS.multipole}`,
    );
  const length = extent(ells)[1] - FIRST_MULTIPOLE + 1;
  if (table.cols < 2 || length < 1)
    throw fileError(path, 'needs a column of multipoles from 2 up, and a column of values');
  const result = zeros(table.cols - 1, length);
  ells.forEach((ell, i) => {
    if (ell >= FIRST_MULTIPOLE)
      for (let k = 1; k < table.cols; k++) result.data[(k - 1) * length + ell - FIRST_MULTIPOLE] = at(table, i, k);
  });
  return result;
}

/** The weight on D_ℓ for CosmoMC's usual stored value, W_ℓ / ℓ. */
export const standardWeight = (ell: number) => (ell + 0.5) / (ell + 1);

/** A CosmoMC window: ℓ, then TT, or TT TE EE BB. Spectra with no weight are left out. */
export async function readWindow(file: SourceFile, weightAt: (ell: number) => number): Promise<Band['windows']> {
  const columns = byMultipole(file.path, await readTable(file));
  if (columns.rows !== 1 && columns.rows !== 4)
    throw fileError(file.path, `has ${columns.rows + 1} columns; a window has 2 or 5`);
  const windows: Band['windows'] = range(0, columns.rows).map((k) => [
    SPECTRUM_TYPES[k],
    row(columns, k).map((value, i) => value * weightAt(i + FIRST_MULTIPOLE)),
  ]);
  return windows.filter(
    ([, weights], k) =>
      weights.some((weight) => weight !== 0) || (k === 0 && columns.data.every((value) => value === 0)),
  );
}

/** Makes a name safe to use in a formula and in a chain's .paramnames. */
export const identifier = (name: string) =>
  name
    .replace(/[^A-Za-z0-9]+/g, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase() || 'data';

export function assertLogNormal(path: string, bands: readonly Band[]): void {
  const odd = bands.findIndex(({ value, offset }) => value + offset <= 0);
  if (odd >= 0)
    throw fileError(
      path,
      `a log-normal band has power ${bands[odd].value} and offset ${bands[odd].offset}; their sum must be positive`,
    );
}
