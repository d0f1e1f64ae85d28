import type { Dataset, Group } from 'h5wasm';
import { parameter } from '../../chains/chain';
import { noBurnIn, RAW_MCMC } from '../../chains/run';
import { count, fileError, InputError, messageOf, warning } from '../../errors';
import { range, vector } from '../../numerics/matrix';
import { readBytes } from '../files';
import { assertChainSize } from '../text/columns';
import { unitWeights } from './rows';
import type { ChainReader } from './source';
import { divergenceNotices } from './stan';

type Result = Awaited<ReturnType<ChainReader>>;

export const isHdf5 = (bytes: Uint8Array) =>
  [0x89, 0x48, 0x44, 0x46, 0x0d, 0x0a, 0x1a, 0x0a].every((byte, i) => bytes[i] === byte);

function child<T extends Group | Dataset>(
  group: Group | undefined,
  name: string,
  type: 'Group' | 'Dataset',
): T | undefined {
  const entity = group?.keys().includes(name) ? (group.get(name) as T) : undefined;
  return entity?.type === type ? entity : undefined;
}

const datasetIn = (group: Group | undefined, name: string) => child<Dataset>(group, name, 'Dataset');
const groupIn = (group: Group, name: string) => child<Group>(group, name, 'Group');
const numbersIn = (values: unknown) =>
  values instanceof Float64Array ? values : Float64Array.from(values as Iterable<number>, Number);

function readEmcee(path: string, group: Group): Result {
  const [chain, logProbability] = ['chain', 'log_prob'].map((name) => datasetIn(group, name) as Dataset);
  const [reserved, walkers, width] = chain.shape ?? [];
  // Space is reserved ahead, so an interrupted run ends in zeros.
  const steps = Math.min(reserved, Number(group.attrs.iteration?.value ?? reserved));
  if (!(steps > 0 && width > 0)) throw fileError(path, 'holds no steps');
  assertChainSize(path, steps * walkers, width);
  const byWalker = (values: Float64Array, stride: number, offset: number) =>
    vector(steps * walkers, (i) => values[((i % steps) * walkers + Math.floor(i / steps)) * stride + offset]);
  const values = numbersIn(chain.slice([[0, steps]]));
  const minusLogPosterior = byWalker(numbersIn(logProbability.slice([[0, steps]])), 1, 0).map((value) => -value);
  const weights = minusLogPosterior.map((value) => (Number.isFinite(value) ? 1 : 0));
  const outside = weights.filter((weight) => weight === 0).length;
  return {
    table: {
      parameters: range(0, width).map((k) => parameter(`p${k}`)),
      columns: range(0, width).map((k) => byWalker(values, width, k)),
      weights,
      minusLogPosterior,
      lengths: range(0, walkers).map(() => steps),
      sampler: 'ensemble',
    },
    burnIn: RAW_MCMC,
    notices: outside ? [warning(`${count(outside, 'row')} with no finite log_prob left out.`)] : [],
  };
}

/** `theta[Choate]`, …: a name for each element beyond the chain and the draw. */
function elementNames(posterior: Group, name: string, dataset: Dataset): string[] {
  const suffixes = (dataset.shape ?? []).slice(2).reduce<string[][]>(
    (partial, size, k) => {
      const scale =
        dataset
          .get_attached_scales(k + 2)[0]
          ?.split('/')
          .at(-1) ?? '';
      const values = datasetIn(posterior, scale)?.value as ArrayLike<string | number> | undefined;
      const given = Array.from(values ?? [], String);
      const labels = new Set(given).size === size ? given : range(0, size).map(String);
      return partial.flatMap((prefix) => labels.map((label) => [...prefix, label]));
    },
    [[]],
  );
  return suffixes.map((labels) => (labels.length ? `${name}[${labels.join(',')}]` : name));
}

function readArviz(path: string, posterior: Group, statistics: Group | undefined): Result {
  const [chains, draws] = ['chain', 'draw'].map((name) => datasetIn(posterior, name)?.shape?.[0] ?? 0);
  const variables = posterior.keys().flatMap((name) => {
    const dataset = datasetIn(posterior, name);
    const [first, second, ...rest] = dataset?.shape ?? [];
    if (!dataset || first !== chains || second !== draws) return [];
    return { name, dataset, width: rest.reduce((a, b) => a * b, 1) };
  });
  if (!variables.length) throw fileError(path, 'has no variable with the dimensions chain and draw');
  assertChainSize(
    path,
    chains * draws,
    variables.reduce((total, { width }) => total + width, 0),
  );
  const statistic = (name: string) => {
    const dataset = datasetIn(statistics, name);
    return dataset && numbersIn(dataset.value);
  };
  return {
    table: {
      parameters: variables.flatMap(({ name, dataset }) =>
        elementNames(posterior, name, dataset).map((element) => parameter(element)),
      ),
      columns: variables.flatMap(({ dataset, width }) => {
        const values = numbersIn(dataset.value);
        return range(0, width).map((k) => vector(chains * draws, (i) => values[i * width + k]));
      }),
      weights: unitWeights(chains * draws),
      minusLogPosterior: statistic('lp')?.map((value) => -value),
      lengths: range(0, chains).map(() => draws),
      sampler: 'mcmc',
    },
    burnIn: noBurnIn('ArviZ keeps the warm-up apart'),
    notices: divergenceNotices(statistic('diverging')),
  };
}

function readRoot(path: string, root: Group, wanted: string | undefined): Result {
  const posterior = groupIn(root, 'posterior');
  if (posterior) return readArviz(path, posterior, groupIn(root, 'sample_stats'));
  const runs = root.keys().filter((name) => ['chain', 'log_prob'].every((key) => datasetIn(groupIn(root, name), key)));
  if (!runs.length) throw fileError(path, 'holds neither an emcee run (chain and log_prob) nor an ArviZ posterior');
  const name = wanted ?? (runs.includes('mcmc') ? 'mcmc' : runs[0]);
  if (!runs.includes(name)) throw fileError(path, `has no run “${name}”; it has ${runs.join(', ')}`);
  const result = readEmcee(path, groupIn(root, name) as Group);
  if (runs.length > 1) result.notices.push(warning(`The file holds the runs ${runs.join(', ')}; “${name}” is shown.`));
  return { ...result, groups: runs };
}

export const readHdf5: ChainReader = async ({ files: [file], options, checkpoint }) => {
  await checkpoint('Loading the HDF5 reader');
  const { default: h5wasm } = await import('h5wasm');
  const module = await h5wasm.ready;
  module.activate_throwing_error_handler();
  const bytes = await readBytes(file);
  // The library's file system is in memory.
  module.FS.writeFile('chain.h5', bytes, { canOwn: true } as object);
  let root: InstanceType<typeof h5wasm.File> | undefined;
  try {
    root = new h5wasm.File('chain.h5', 'r');
    return readRoot(file.path, root, options.group);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw fileError(
      file.path,
      `cannot be read as HDF5: it is damaged, cut short or still being written (${messageOf(error).split('\n').at(-2)?.trim() ?? ''})`,
    );
  } finally {
    root?.close();
    module.FS.unlink('chain.h5');
  }
};
