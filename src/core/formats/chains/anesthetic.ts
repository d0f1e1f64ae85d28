import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import { readColumns } from '../text/columns';
import { splitHeader } from '../text/dialect';
import type { ChainReader } from './source';
import { tableRun } from './table';

const isLabelRow = ([first]: string[]) => /^labels$/i.test(first);
/** pandas names the levels of its index in a row of their own. */
const isWeightRow = (cells: string[]) => cells.length === 2 && /^weights$/i.test(cells[1]);

/** Under the names come the labels, the names of the index, or both. */
export const isAnestheticHeader = (lines: string[][]) =>
  lines.length > 1 && [isLabelRow, isWeightRow].some((is) => is(lines[lines.length - 1]));

/** They describe a nested run's contours, which the weights already hold. */
const CONTOURS = /^(logL_birth|nlive|insertion)$/i;

export const readAnesthetic: ChainReader = async (reading) => {
  const { files, options, skipped, checkpoint } = reading;
  const { columns, lengths, scans, notices } = await readColumns(files, { stride: options.every, skipped }, checkpoint);
  const [{ preamble, dialect }] = scans;
  const lines = dialect ? preamble.map((line) => splitHeader(line, dialect)) : [];
  const header = lines.findLast((cells) => !isLabelRow(cells) && !isWeightRow(cells));
  if (header?.length !== columns.length) throw fileError(files[0].path, 'has no header that names each of its columns');
  const names = header.with(0, '').with(1, lines.some(isWeightRow) ? 'weights' : header[1]);
  const labels = new Map(lines.find(isLabelRow)?.map((label, k) => [names[k], label]));
  const isKept = (_: unknown, k: number) => !CONTOURS.test(names[k]);
  const run = tableRun(reading, {
    names: names.filter(isKept),
    columns: columns.filter(isKept),
    labels,
    lengths,
    notices,
  });
  if (names.every(isKept)) return run;
  return { ...run, table: { ...run.table, sampler: 'nested' }, burnIn: noBurnIn('these are nested samples') };
};
