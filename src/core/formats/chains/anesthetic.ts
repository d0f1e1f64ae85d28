import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import { readColumns } from '../text/columns';
import { splitHeader } from '../text/dialect';
import type { ChainReader } from './source';
import { tableRun } from './table';

const isLabelRow = (cells: string[]) => cells.some((cell) => /^labels$/i.test(cell));
const placeOfWeights = (cells: string[]) => cells.findIndex((cell) => /^weights$/i.test(cell));
/** pandas names the levels of its index in a row of their own. */
const isWeightRow = (cells: string[]) =>
  placeOfWeights(cells) >= 0 && cells.filter(Boolean).length <= Math.max(1, cells.length / 2);

const isNameRow = (cells: string[]) => !isLabelRow(cells) && !isWeightRow(cells);

/** Under the names come the labels, the names of the index, or both. */
export const isAnestheticHeader = (lines: string[][]) =>
  lines.length > 1 && [isLabelRow, isWeightRow].some((is) => is(lines[lines.length - 1])) && lines.some(isNameRow);

/** They describe a nested run's contours, which the weights already hold. */
const CONTOURS = /^(logL_birth|nlive|insertion)$/i;

export const readAnesthetic: ChainReader = async (reading) => {
  const { files, part, checkpoint } = reading;
  const { columns, lengths, scans, notices } = await readColumns(files, { ...part, remarks: true }, checkpoint);
  const [{ preamble, dialect }] = scans;
  const lines = dialect ? preamble.map((line) => splitHeader(line, dialect)) : [];
  const header = lines.findLast(isNameRow) ?? [];
  const weights = placeOfWeights(lines.find(isWeightRow) ?? []);
  const names = columns.map((_, k) => (k === weights ? 'weights' : (header[k] ?? '')));
  // Only the index has no name.
  if (header.length > columns.length || names.filter((name) => name === '').length > 1)
    throw fileError(files[0].path, 'has no header that names each of its columns');
  const labels = new Map(lines.find(isLabelRow)?.map((label, k) => [names[k], label]));
  const isKept = (_: unknown, k: number) => !CONTOURS.test(names[k]) && !scans[0].remarks.has(k);
  const run = tableRun(reading, {
    names: names.filter(isKept),
    columns: columns.filter(isKept),
    labels,
    lengths,
    notices,
  });
  if (!names.some((name) => CONTOURS.test(name))) return run;
  return { ...run, table: { ...run.table, sampler: 'nested' }, burnIn: noBurnIn('these are nested samples') };
};
