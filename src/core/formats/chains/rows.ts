import { type ChainTable, gather, segments } from '../../chains/chain';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { extent, range, sum, vector } from '../../numerics/matrix';
import { baseName, readBytes } from '../files';
import { readNpy } from '../npy';
import { isNpy, SIGNATURE_BYTES } from '../signatures';
import { assertChainSize, type Columns, readColumns } from '../text/columns';
import type { Reading } from './source';

export const holdsArrays = async ({ files }: Pick<Reading, 'files'>) =>
  isNpy(await readBytes(files[0], SIGNATURE_BYTES));

async function readArrayRows({ files: [file], options: { every = 1 } }: Reading): Promise<Columns> {
  const array = await readNpy(file);
  const { shape, strides } = array;
  if (shape.length !== 2) throw fileError(file.path, `has shape (${shape.join(', ')}), which is not rows by columns`);
  const rows = Math.ceil(shape[0] / every);
  assertChainSize(file.path, rows, shape[1]);
  const columns = range(0, shape[1]).map((k) => array.read(new Float64Array(rows), k * strides[1], every * strides[0]));
  return { columns, lengths: [rows], scans: [], notices: [] };
}

/** The rows of files that a sampler wrote, or of an array that they were saved as. One that writes only at its end is never `unfinished`. */
export async function readSamplerOutput(reading: Reading, unfinished = true): Promise<Columns> {
  const { files, part, checkpoint } = reading;
  if (await holdsArrays(reading)) return readArrayRows(reading);
  return readColumns(files, { ...part, unfinished }, checkpoint);
}

/** Chains go by the numbers in their files' names. Where those do not tell them apart, a notice says which is which. */
export function numberChains(scans: readonly { path: string }[], notices: Notice[]): number[] | undefined {
  if (scans.length < 2) return undefined;
  const names = scans.map(({ path }) => baseName(path));
  const numbers = names.map((name) => Number(/(\d+)(-[\da-f]{6})?\.\w+$/.exec(name)?.[1]));
  if (new Set(numbers).size === names.length && Number.isSafeInteger(sum(numbers))) return numbers;
  notices.push(notice('chain-numbers', { numbers: names.map((name, c) => `${c + 1} is ${name}`).join(', ') }));
  return undefined;
}

export const evidenceNotices = (logZ: number | undefined, error?: number): Notice[] =>
  logZ !== undefined && Number.isFinite(logZ)
    ? [notice('evidence', { logZ, error: Number.isFinite(error) ? error : undefined })]
    : [];

/** Takes the rows of a run heated to `temperature` to the posterior itself. Its −ln posterior was divided by that. */
export function cool(weights: Float64Array, minusLogPosterior: Float64Array, temperature: number): Notice[] {
  if (temperature === 1) return [];
  const least = extent(minusLogPosterior)[0];
  for (let i = 0; i < weights.length; i++) {
    weights[i] *= Math.exp(-(temperature - 1) * (minusLogPosterior[i] - least));
    minusLogPosterior[i] *= temperature;
  }
  return [notice('cooled', { temperature })];
}

export const unitWeights = (rows: number) => vector(rows, () => 1);

/** The largest weight becomes 1. */
export function fromLogWeights(logWeights: Float64Array): Float64Array {
  const largest = extent(logWeights)[1];
  return logWeights.map((value) => Math.exp(value - largest));
}

export function scaleInPlace(values: Float64Array, factor: number): Float64Array {
  if (factor !== 1) for (let i = 0; i < values.length; i++) values[i] *= factor;
  return values;
}

/** Replaces the table's chains with these lists of rows. Columns are rewritten in place, one at a time. */
export function regroup(table: ChainTable, chains: readonly (readonly number[])[]): ChainTable {
  const rows = Int32Array.from(chains.flat());
  const reorder = (values: Float64Array) => {
    values.set(gather(values, rows));
    return values.subarray(0, rows.length);
  };
  return {
    ...table,
    columns: table.columns.map(reorder),
    weights: reorder(table.weights),
    minusLogPosterior: table.minusLogPosterior && reorder(table.minusLogPosterior),
    lengths: chains.map(({ length }) => length),
    numbers: chains.length === table.lengths.length ? table.numbers : undefined,
  };
}

/** Row i of each file belongs to walker i mod `walkers`. A last step that not all walkers took is dropped. */
export function separateWalkers(table: ChainTable, walkers: number): ChainTable {
  const chains = segments(table.lengths).flatMap(([start, end]) =>
    range(0, walkers).map((walker) =>
      range(0, Math.floor((end - start) / walkers)).map((step) => start + step * walkers + walker),
    ),
  );
  return { ...regroup(table, chains), sampler: 'ensemble' };
}
