import { segments } from '../../chains/chain';
import { count, fileError, InputError, info, warning } from '../../errors';
import type { Checkpoint } from '../../job';
import type { FileSet } from '../files';
import { withChosenColumns } from './chosen-columns';
import { readCobaya } from './cobaya';
import { readCosmosis } from './cosmosis';
import { readGetDist } from './getdist';
import { readHdf5 } from './hdf5';
import { readMontePython } from './montepython';
import { readDeadBirth, readEqualWeights, readNested } from './nested';
import { readArrays } from './npy';
import {
  CHAIN_FORMATS,
  type ChainFormat,
  type ChainReader,
  type ChainSource,
  type ReadOptions,
  type ReadRun,
} from './source';
import { readStan } from './stan';
import { readPlainTable } from './table';

const READERS: Record<ChainFormat, ChainReader> = {
  cosmomc: readGetDist,
  cobaya: readCobaya,
  montepython: readMontePython,
  cosmosis: readCosmosis,
  polychord: readNested,
  multinest: readNested,
  'dead-birth': readDeadBirth,
  'equal-weights': readEqualWeights,
  stan: readStan,
  hdf5: readHdf5,
  npy: readArrays,
  table: readPlainTable,
};

/** Samplers write ±1e30 for zero probability. */
const NO_PROBABILITY = 1e29;

function checkRows({ table, notices }: Omit<ReadRun, 'name' | 'format'>, paths: readonly string[]): void {
  const { weights, minusLogPosterior, lengths, parameters } = table;
  if (parameters.length === 0) throw fileError(paths[0], 'has no parameter columns');
  let impossible = 0;
  segments(lengths).forEach(([start, end], c) => {
    for (let i = start; i < end; i++) {
      if (!(weights[i] >= 0 && weights[i] < Infinity)) {
        throw fileError(
          paths[paths.length === lengths.length ? c : 0],
          `row ${i - start + 1} has the weight ${weights[i]}; weights must be finite and not negative`,
        );
      }
      if (minusLogPosterior && minusLogPosterior[i] > NO_PROBABILITY && weights[i] > 0) {
        weights[i] = 0;
        impossible++;
      }
    }
  });
  if (impossible) notices.push(warning(`${count(impossible, 'row')} of zero probability left out.`));
}

export async function readRun(
  set: FileSet,
  source: ChainSource,
  options: ReadOptions,
  checkpoint: Checkpoint,
): Promise<ReadRun> {
  const answered = options.format || options.axes || options.weight !== undefined || options.likelihood !== undefined;
  if (source.question && !answered) {
    const choice =
      source.format === 'npy'
        ? '--axes steps-first or --axes walkers-first'
        : `--format cosmomc, multinest, equal-weights or table (${source.format} looks likely)`;
    throw new InputError(`${source.paths[0]}: ${source.question}. Choose with ${choice}.`);
  }
  const format = options.format ?? (source.question && source.format !== 'npy' ? 'table' : source.format);
  const files = source.paths.map((path) => set.require(path));
  const isText = format !== 'hdf5' && format !== 'npy';
  const reader = options.only?.length ? withChosenColumns(READERS[format], options.only, isText) : READERS[format];
  const run = await reader({ source, files, set, options, checkpoint });
  checkRows(run, source.paths);
  if ((options.every ?? 1) > 1 && isText) run.notices.push(info(`One row in ${options.every} was loaded.`));
  return { ...run, name: source.name, format: CHAIN_FORMATS[format] };
}
