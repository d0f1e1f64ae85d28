import { allFinite } from '../../chains/moments';
import { fileError } from '../../errors';
import { type Checkpoint, uninterrupted } from '../../job';
import { LIMITS } from '../../limits';
import { concatenate, type Matrix } from '../../numerics/matrix';
import { baseName, type SourceFile, tooLarge } from '../files';
import { type ScanOptions, TableScanner } from './scanner';

export interface Table extends Matrix {
  preamble: string[];
  /** The file's columns that held words, and are left out. */
  remarks?: ReadonlySet<number>;
}

/** A whole table of finite numbers. */
export async function readTable(
  file: SourceFile,
  options: ScanOptions = {},
  checkpoint: Checkpoint = uninterrupted,
): Promise<Table> {
  if (file.size > LIMITS.fileBytes) throw tooLarge(file.path);
  const parts: Float64Array[] = [];
  const scanner = new TableScanner(
    file.path,
    (values, rows, width) => parts.push(values.slice(0, rows * width)),
    options,
  );
  let bytes = 0;
  for await (const chunk of file.chunks()) {
    bytes += chunk.length;
    if (bytes > LIMITS.fileBytes) throw tooLarge(file.path);
    scanner.push(chunk);
    await checkpoint(`Reading ${baseName(file.path)}`);
  }
  scanner.end();
  if (scanner.rows === 0) throw fileError(file.path, 'holds no numbers');
  const { remarks, preamble, width } = scanner;
  const all = concatenate(parts);
  const data = remarks.size ? all.filter((_, i) => !remarks.has(i % width)) : all;
  const cols = options.ragged ? 1 : width - [...remarks].filter((k) => k < width).length;
  if (!allFinite(data)) {
    const index = data.findIndex((value) => !Number.isFinite(value));
    const where = options.ragged
      ? `number ${index + 1}`
      : `row ${Math.floor(index / cols) + 1}, column ${(index % cols) + 1}`;
    throw fileError(file.path, `${where} is empty or not finite`);
  }
  return { rows: data.length / cols, cols, data, preamble, remarks };
}

/** Numbers in any arrangement of lines. If `length` is given, there must be that many. */
export async function readList(file: SourceFile, length?: number, checkpoint?: Checkpoint): Promise<Table> {
  const table = await readTable(file, { ragged: true }, checkpoint);
  if (length !== undefined && table.rows !== length)
    throw fileError(file.path, `holds ${table.rows} numbers where ${length} are needed`);
  return table;
}
