import { fileError } from '../../errors';
import { column, extent, range, row, submatrix } from '../../numerics/matrix';
import type { Spectra } from '../../theory/theory';
import { FIRST_MULTIPOLE, SPECTRUM_TYPES } from '../../theory/theory';
import type { SourceFile } from '../files';
import { readTable } from '../text/tables';
import { headingsOf } from './headings';
import { byMultipole } from './windows';

/** CLASS's default, in μK. */
const T_CMB = 2.7255e6;

/** The spectrum that a heading names. Other columns, such as the lensing potential's, name none. */
const typeOf = (name: string) =>
  /^(?:[cd](?:l|ell)?)?(tt|te|et|ee|bb)$/.exec(name)?.[1].toUpperCase().replace('ET', 'TE');

/** Rows of ℓ and D_ℓ in μK²: TT, TE, EE, BB, or in the order that a header names them. CLASS's own units are converted. */
export async function readSpectra(file: SourceFile): Promise<Spectra> {
  const given = await readTable(file, { remarks: true });
  const names = headingsOf(given).findLast((headings) => headings.length === given.cols && headings.some(typeOf));
  const first = Math.max(0, names?.findIndex((name) => /^(l|ell|multipole)$/.test(name)) ?? 0);
  const order = [first, ...range(0, given.cols).toSpliced(first, 1)];
  const table = { ...given, ...submatrix(given, range(0, given.rows), order) };
  const ells = column(table, 0);
  const gap = ells.findIndex((ell, i) => (i ? ell !== ells[i - 1] + 1 : ell > FIRST_MULTIPOLE));
  if (gap >= 0)
    throw fileError(file.path, `row ${gap + 1} has ℓ = ${ells[gap]}; a spectrum lists every multipole from 2`);
  const columns = byMultipole(file.path, table);
  const header = names && order.map((k) => names[k]);
  const types = header?.slice(1).map(typeOf) ?? SPECTRUM_TYPES.slice(0, columns.rows);
  const unit = table.preamble.some((line) => /^#\s*dimensionless/i.test(line)) ? T_CMB ** 2 : 1;
  const spectra: Spectra = Object.fromEntries(
    SPECTRUM_TYPES.filter((type) => types.includes(type)).map((type) => [
      type,
      row(columns, types.indexOf(type)).map((value) => value * unit),
    ]),
  );
  if (!header && spectra.EE?.some((value) => value < 0) && spectra.TE?.every((value) => value >= 0))
    throw fileError(
      file.path,
      'its fourth column is negative in places, so it is not EE. Name the columns, as in “# ell TT EE TE”',
    );
  const largest = extent(spectra.TT ?? [])[1];
  if (largest > 0 && largest < 1e-6)
    throw fileError(file.path, `TT is at most ${largest.toPrecision(2)}, so it is not D_ℓ in μK²`);
  return spectra;
}
