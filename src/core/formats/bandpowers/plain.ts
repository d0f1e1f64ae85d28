import { FIRST_MULTIPOLE, SPECTRUM_TYPES, type Spectra } from '../../cosmology/emulator';
import { fileError, info } from '../../errors';
import { type Band, type Experiment, topHat } from '../../likelihoods/experiment';
import { LIMITS } from '../../limits';
import { at, column, diagonalMatrix, range, row } from '../../numerics/matrix';
import { baseName, type SourceFile } from '../files';
import { splitHeader } from '../text/dialect';
import { assertBinCount } from '../text/matrices';
import { readTable, type Table } from '../text/tables';
import { byMultipole, identifier } from './windows';

/** Lower case, without units, punctuation or blanks: “D_ell [uK^2]” becomes “dell”. */
const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/[([].*/, '')
    .replaceAll('ℓ', 'l')
    .replace(/[^a-z0-9]/g, '');

const COLUMNS = [
  /^(l|ell)(min|lo|low|lower)$/,
  /^(l|ell)(max|hi|high|upper)$/,
  /^(d(l|ell|b)?|power|bandpower)(tt|te|ee|bb)?$|^(tt|te|ee|bb)$/,
  /^(err|sigma|sd|std|uncertainty)|err(or)?$/,
];

const namesIn = ({ preamble }: Pick<Table, 'preamble'>) =>
  preamble.map((line) =>
    splitHeader(line.replace(/\s*[([].*?[)\]]/g, ''), { delimiter: '', decimalComma: false }).map(plain),
  );

const hasRange = (names: string[]) => COLUMNS.slice(0, 2).every((pattern) => names.some((name) => pattern.test(name)));

export const isBandTableHeader = (lines: string[]) => namesIn({ preamble: lines }).some(hasRange);

/** A table of ℓ range, D_ℓ and error, as independent Gaussian top hats. */
export async function readBandTable(file: SourceFile): Promise<Experiment> {
  const { path } = file;
  const table = await readTable(file);
  assertBinCount(path, table.rows);
  const names = namesIn(table).findLast(hasRange);
  const indices = names ? COLUMNS.map((pattern) => names.findIndex((name) => pattern.test(name))) : [0, 1, 2, 3];
  if (indices.includes(-1) || (names?.length ?? 4) !== table.cols)
    throw fileError(path, 'needs the columns lmin, lmax, Dl and error');
  const type = SPECTRUM_TYPES.find((own) => names?.[indices[2]].endsWith(own.toLowerCase())) ?? 'TT';
  const bands = range(0, table.rows).map((i): Band => {
    const [low, high, value, error] = indices.map((k) => at(table, i, k));
    const [first, last] = [Math.ceil(low), Math.floor(high)];
    if (!(last >= Math.max(first, FIRST_MULTIPOLE) && last <= LIMITS.multipole && error > 0)) {
      throw fileError(path, `row ${i + 1} needs lmin ≤ lmax, between 2 and ${LIMITS.multipole}, and a positive error`);
    }
    return { type, value, error, offset: Number.NaN, beamError: 0, windows: [[type, topHat(first, last)]] };
  });
  const title = baseName(path).replace(/\.[^.]*$/, '');
  const notices = [
    info(
      `${title}: read as ${type} D_ℓ in μK², in top hats with independent Gaussian errors and no calibration error.`,
    ),
  ];
  return {
    kind: 'experiment',
    name: identifier(title),
    title,
    bands,
    covariance: diagonalMatrix(bands.map(({ error }) => error ** 2)),
    calibrationError: 0,
    notices,
  };
}

/** Rows of ℓ and D_ℓ in μK²: TT, TE, EE, BB, or in the order that a header names them. */
export async function readSpectra(file: SourceFile): Promise<Spectra> {
  const table = await readTable(file);
  const ells = column(table, 0);
  const gap = ells.findIndex((ell, i) => (i ? ell !== ells[i - 1] + 1 : ell > FIRST_MULTIPOLE));
  if (gap >= 0)
    throw fileError(file.path, `row ${gap + 1} has ℓ = ${ells[gap]}; a spectrum lists every multipole from 2`);
  const columns = byMultipole(file.path, table);
  const header = namesIn(table).findLast(
    (names) => names.length === table.cols && names.slice(1).every((name) => /^(dl|dell)?[tebp]{2}$/.test(name)),
  );
  const names = header?.slice(1).map((name) => name.slice(-2).toUpperCase()) ?? SPECTRUM_TYPES.slice(0, columns.rows);
  return Object.fromEntries(
    SPECTRUM_TYPES.filter((type) => names.includes(type)).map((type) => [type, row(columns, names.indexOf(type))]),
  );
}
