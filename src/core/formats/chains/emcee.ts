import type { Dataset, Group } from 'h5wasm';
import { parameter } from '../../chains/chain';
import { RAW_MCMC } from '../../chains/run';
import { fileError } from '../../errors';
import { notice } from '../../notices/notice';
import { range, vector } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { datasetIn, readSlice } from './hdf5-file';
import type { Reading, ReadRows } from './source';
import { loadColumns } from './stored-table';

export const isEmcee = (group: Group) =>
  datasetIn(group, 'chain')?.shape?.length === 3 && Boolean(datasetIn(group, 'log_prob'));

export function readEmcee({ files: [{ path }], options }: Reading, group: Group): ReadRows {
  const [chain, logProbability] = ['chain', 'log_prob'].map((name) => datasetIn(group, name) as Dataset);
  const [reserved, walkers, width] = chain.shape ?? [];
  // Space is reserved ahead, so an interrupted run ends in zeros.
  const taken = Math.min(reserved, Number(group.attrs.iteration?.value ?? reserved));
  if (!(taken > 0 && width > 0)) throw fileError(path, 'holds no steps');
  const { every = 1, only } = options;
  const steps = Math.ceil(taken / every);
  const byWalker = (values: Float64Array, stride = 1, offset = 0) =>
    vector(steps * walkers, (i) => values[((i % steps) * walkers + Math.floor(i / steps)) * stride + offset]);
  const all = once(() => readSlice(chain, [[0, taken, every]]));
  const stored = range(0, width).map((k) => ({
    name: `p${k}`,
    read: () =>
      only?.length ? byWalker(readSlice(chain, [[0, taken, every], [], [k, k + 1]])) : byWalker(all(), width, k),
  }));
  const columns = loadColumns(path, stored, steps * walkers, options);
  const minusLogPosterior = byWalker(readSlice(logProbability, [[0, taken, every]])).map((value) => -value);
  const weights = minusLogPosterior.map((value) => (Number.isFinite(value) ? 1 : 0));
  const outside = weights.filter((weight) => weight === 0).length;
  return {
    table: {
      parameters: stored.map(({ name }) => parameter(name)),
      columns,
      weights,
      minusLogPosterior,
      lengths: range(0, walkers).map(() => steps),
      sampler: 'ensemble',
    },
    burnIn: RAW_MCMC,
    notices: outside ? [notice('no-log-prob', { rows: outside })] : [],
  };
}
