import { type ChainTable, gather, segments } from '../../chains/chain';
import { extent, range, vector } from '../../numerics/matrix';
import { type Columns, readColumns } from '../text/columns';
import type { Reading } from './source';

/** The rows of files that a sampler wrote. */
export function readSamplerOutput({ files, options, skipped, checkpoint }: Reading): Promise<Columns> {
  return readColumns(files, { unfinished: true, stride: options.every, skipped }, checkpoint);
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
