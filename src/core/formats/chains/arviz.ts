import type { Dataset, Group } from 'h5wasm';
import { parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { noBurnIn, RAW_MCMC } from '../../chains/run';
import { notice } from '../../notices/notice';
import { range } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { stridesOf } from '../npy';
import { datasetIn, dimensionsOf, groupIn, isNumeric, readSlice } from './hdf5-file';
import { unitWeights } from './rows';
import type { Reading, ReadRows } from './source';
import { divergenceNotices } from './stan';
import { loadColumns, type StoredColumn, type StoredTable } from './stored-table';

const SAMPLE_DIMENSIONS = ['chain', 'draw'];
/** These store every step of every walker, from the first. */
const ENSEMBLES = /^(emcee|zeus)$/;

/** `theta[Choate]`, …: a column for each element of a variable, by chain and then draw. None if it lacks those dimensions. */
function elementsOf(
  group: Group | undefined,
  name: string,
  sizes: number[],
  every: number,
  end = sizes[1],
): StoredColumn[] {
  const dataset = datasetIn(group, name);
  if (!dataset?.shape || !isNumeric(dataset.metadata)) return [];
  // Where a file does not name them, they are in ArviZ's usual order.
  const dimensions = dimensionsOf(dataset).map((dimension, axis) => dimension || (SAMPLE_DIMENSIONS[axis] ?? ''));
  const [chainAxis, drawAxis] = SAMPLE_DIMENSIONS.map((dimension) => dimensions.indexOf(dimension));
  if (dataset.shape[chainAxis] !== sizes[0] || dataset.shape[drawAxis] !== sizes[1]) return [];
  const shape = dataset.shape.with(drawAxis, Math.ceil(end / every));
  const strides = stridesOf(shape);
  const all = once(() =>
    readSlice(
      dataset,
      shape.map((_, axis) => (axis === drawAxis ? [0, end, every] : [])),
    ),
  );

  let elements = [{ labels: [] as string[], start: 0 }];
  for (const axis of range(0, shape.length).filter((other) => other !== chainAxis && other !== drawAxis)) {
    const given = Array.from((datasetIn(group, dimensions[axis])?.value ?? []) as ArrayLike<string | number>, String);
    const names = new Set(given).size === shape[axis] ? given : range(0, shape[axis]).map(String);
    elements = elements.flatMap(({ labels, start }) =>
      names.map((label, k) => ({ labels: [...labels, label], start: start + k * strides[axis] })),
    );
  }
  const [chains, draws] = [shape[chainAxis], shape[drawAxis]];
  return elements.map(({ labels, start }) => ({
    name: labels.length ? `${name}[${labels.join(',')}]` : name,
    read() {
      const [values, column] = [all(), new Float64Array(chains * draws)];
      for (let c = 0; c < chains; c++)
        for (let d = 0; d < draws; d++)
          column[c * draws + d] = values[start + c * strides[chainAxis] + d * strides[drawAxis]];
      return column;
    },
  }));
}

/** The variables that have xarray's dimensions chain and draw, if there are any. */
export function drawsIn(group: Group): StoredTable | undefined {
  const sizes = SAMPLE_DIMENSIONS.map((name) => Number(datasetIn(group, name)?.shape?.join()));
  const columns = (every: number, end: number) =>
    group.keys().flatMap((name) => elementsOf(group, name, sizes, every, end));
  return sizes.every(Boolean) && columns(1, sizes[1]).length
    ? { chains: sizes[0], steps: sizes[1], columns }
    : undefined;
}

export function readArviz({ files: [{ path }], options }: Reading, root: Group, posterior: Group): ReadRows {
  const { every = 1 } = options;
  const [chainNumbers, drawNumbers] = SAMPLE_DIMENSIONS.map((name) =>
    readSlice(datasetIn(posterior, name) as Dataset, []),
  );
  const sizes = [chainNumbers.length, drawNumbers.length];
  const variables = posterior.keys().map((name) => ({ name, elements: elementsOf(posterior, name, sizes, every) }));
  const stored = variables.flatMap(({ elements }) => elements);
  const draws = Math.ceil(sizes[1] / every);
  const rows = sizes[0] * draws;
  const statistic = (name: string) => elementsOf(groupIn(root, 'sample_stats'), name, sizes, every).at(0)?.read();
  const others = variables
    .filter(({ name, elements }) => elements.length === 0 && (datasetIn(posterior, name)?.shape?.length ?? 0) > 1)
    .map(({ name }) => name);
  const ensemble = ENSEMBLES.test(posterior.attrs.inference_library?.value as string);
  const raw = ensemble && drawNumbers[0] === 0 && !groupIn(root, 'warmup_posterior');
  return {
    table: {
      parameters: identify(
        stored.map(({ name }) => parameter(name)),
        'camb',
      ),
      columns: loadColumns(path, stored, rows, options),
      weights: unitWeights(rows),
      minusLogPosterior: statistic('lp')?.map((value) => -value),
      lengths: range(0, sizes[0]).map(() => draws),
      numbers: new Set(chainNumbers).size === sizes[0] ? [...chainNumbers] : undefined,
      sampler: ensemble ? 'ensemble' : 'mcmc',
    },
    burnIn: raw ? RAW_MCMC : noBurnIn('ArviZ keeps the warm-up apart'),
    notices: [
      ...(others.length ? [notice('not-draws', { names: others })] : []),
      ...divergenceNotices(statistic('diverging')),
    ],
  };
}
