import { count, fileError, InputError } from '../../errors';
import type { Checkpoint } from '../../job';
import { LIMITS } from '../../limits';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { range, sum } from '../../numerics/matrix';
import { baseName, type SourceFile } from '../files';
import { parseNumber } from './decimal';
import { splitHeader } from './dialect';
import { TableScanner } from './scanner';

/** Text files of the same columns, laid end to end. Files with no row are left out. */
export interface Columns {
  columns: Float64Array[];
  lengths: number[];
  /** For each file, its header and comments. */
  scans: TableScanner[];
  notices: Notice[];
}

/** What is kept of a file. */
export interface Part {
  /** One row in this many, of each chain. */
  stride?: number;
  /** Where a file holds several chains: the column that tells them apart, or how many take turns row by row. */
  chainColumn?: number;
  walkers?: number;
  /** Columns that are not stored. They all share one array of zeros. */
  skipped?: ReadonlySet<number>;
}

interface ColumnOptions extends Part {
  unfinished?: boolean;
  remarks?: boolean;
}

/** Told each row's chain in turn, it says whether to keep the row. */
export function thinning(stride: number): (chain: number) => boolean {
  const seen = new Map<number, number>();
  return (chain) => {
    const before = seen.get(chain) ?? 0;
    seen.set(chain, before + 1);
    return before % stride === 0;
  };
}

/** Moves the rows of a file that are kept to the front of each block, and returns their number. */
function thinner({ stride = 1, chainColumn, walkers = 1 }: Part) {
  const isKept = thinning(stride);
  let row = 0;
  return (values: Float64Array, rows: number, width: number): number => {
    if (stride === 1) return rows;
    let kept = 0;
    for (let p = 0; p < rows * width; p += width) {
      if (isKept(chainColumn === undefined ? row++ % walkers : values[p + chainColumn]))
        values.copyWithin(width * kept++, p, p + width);
    }
    return kept;
  };
}

const places = new WeakMap<ArrayBufferLike, number>();

/** The place in its file of a column that `readColumns` made, or −1. */
export const columnInFile = ({ buffer }: Float64Array) => places.get(buffer) ?? -1;

export function assertChainSize(name: string, rows: number, width: number): void {
  if (width > LIMITS.columns) throw fileError(name, `has ${count(width, 'column')}; the limit is ${LIMITS.columns}`);
  if (rows * width <= LIMITS.chainValues) return;
  const stride = Math.ceil((1.1 * rows * width) / LIMITS.chainValues);
  throw fileError(
    name,
    `the run has about ${Math.round((rows * width) / 1e6)} million values; the limit is ${LIMITS.chainValues / 1e6} million. Load one row in ${stride} (--load-every ${stride}), or only some columns (--load-only).`,
  );
}

/** Rows transposed together, so that what is read stays in cache. */
const TILE = 64;

/** Streams the files into columns. Their length is foreseen from the files' sizes, so values are seldom copied. */
export async function readColumns(
  files: readonly SourceFile[],
  options: ColumnOptions,
  checkpoint: Checkpoint,
): Promise<Columns> {
  const { unfinished, remarks, skipped } = options;
  const totalBytes = () => sum(files.map(({ size }) => size));
  const result: Columns = { columns: [], lengths: [], scans: [], notices: [] };
  const { columns, notices } = result;
  let [rows, bytesRead] = [0, 0];

  function reserve(path: string, needed: number, width: number): void {
    if (columns.length && needed <= columns[0].length) return;
    const foreseen = needed * Math.max(1, totalBytes() / bytesRead);
    assertChainSize(path, Math.max(needed, 0.9 * foreseen), width - (skipped?.size ?? 0));
    const capacity = Math.ceil(Math.max(1.03 * foreseen, 1.25 * rows));
    const unused = new Float64Array(skipped?.size ? capacity : 0);
    for (const k of range(0, width)) {
      const grown = skipped?.has(k) ? unused : new Float64Array(capacity);
      places.set(grown.buffer, k);
      if (rows) grown.set(columns[k].subarray(0, rows));
      columns[k] = grown;
    }
  }

  for (const file of files) {
    const before = rows;
    const thin = thinner(options);
    const append = (values: Float64Array, available: number, width: number) => {
      if (columns.length && width !== columns.length) {
        throw fileError(
          file.path,
          `has ${count(width, 'column')}, but ${baseName(result.scans[0].path)} has ${columns.length}`,
        );
      }
      const taken = thin(values, available, width);
      reserve(file.path, rows + taken, width);
      for (let top = 0; top < taken; top += TILE) {
        const bottom = Math.min(taken, top + TILE);
        for (let k = 0; k < width; k++) {
          if (skipped?.has(k)) continue;
          const column = columns[k];
          for (let i = top, p = top * width + k; i < bottom; i++, p += width) column[rows + i] = values[p];
        }
      }
      rows += taken;
    };
    const scanner = new TableScanner(file.path, append, { unfinished, remarks });
    for await (const chunk of file.chunks()) {
      bytesRead += chunk.length;
      scanner.push(chunk);
      await checkpoint(`Reading ${baseName(file.path)}`, Math.min(1, bytesRead / totalBytes()));
    }
    scanner.end();
    if (scanner.dropped.length) {
      const lines = `${scanner.dropped.slice(0, 5).join(', ')}${scanner.dropped.length > 5 ? ', …' : ''}`;
      notices.push(
        notice('half-written', { file: baseName(file.path), lines: scanner.dropped.length, numbers: lines }),
      );
    }
    if (rows === before) notices.push(notice('empty-chain', { file: baseName(file.path) }));
    else {
      result.lengths.push(rows - before);
      result.scans.push(scanner);
    }
  }
  if (rows === 0) throw new InputError(`${files.map(({ path }) => path).join(', ')}: no rows of numbers`);
  return { ...result, columns: columns.map((column) => column.subarray(0, rows)) };
}

/** A cell of a row of units: nothing, a mark for nothing, something in brackets, a ratio, or one of the field's own. */
const UNIT = /^(|[-–—1]|none|[[(].*[\])]|[a-z ]+\/.*|[kMG]pc|Gyr|eV|[uμµ]?K(\^?2|²)?|deg|m)$/;

/** Column names from the preamble line that `isHeader` accepts, the same in every file. A row of units may follow it. */
export function headerOf({ scans, columns }: Columns, isHeader: (names: string[]) => boolean): string[] | undefined {
  const headers = scans.map(({ path, preamble, dialect }) => {
    const lines = dialect ? preamble.map((line) => splitHeader(line, dialect)) : [];
    const last = lines.findLastIndex(isHeader);
    const isSecond = last > 0 && isHeader(lines[last - 1]);
    const underNames = isSecond && lines[last].filter((cell) => UNIT.test(cell)).length >= lines[last].length / 2;
    const isNumber = (cell: string) => cell !== '' && parseNumber(cell) !== undefined;
    // Under the names, a line with a number in it is a damaged first row.
    const word = isSecond && !underNames && lines[last].some(isNumber) && lines[last].find((cell) => !isNumber(cell));
    if (word && !preamble[last].trimStart().startsWith('#'))
      throw fileError(path, `“${word.slice(0, 40)}”, in its first row, is not a number`);
    return lines[underNames ? last - 1 : last] as string[] | undefined;
  });
  const [first] = headers;
  if (first && first.length !== columns.length) {
    throw fileError(
      scans[0].path,
      `the header names ${count(first.length, 'column')}, but the rows have ${columns.length}`,
    );
  }
  const odd = headers.findIndex((names) => names?.join() !== first?.join());
  if (odd >= 0) throw fileError(scans[odd].path, `its header differs from that of ${baseName(scans[0].path)}`);
  return first;
}
