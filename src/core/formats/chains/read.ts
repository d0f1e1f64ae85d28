import { segments } from '../../chains/chain';
import { withUnits } from '../../chains/quantities';
import { fileError, InputError } from '../../errors';
import type { Checkpoint } from '../../job';
import { notice } from '../../notices/notice';
import { after } from '../../provenance/provenance';
import { type FileSet, firstLines, readBytes } from '../files';
import { isHdf5, SIGNATURE_BYTES } from '../signatures';
import type { Part } from '../text/columns';
import { readAnesthetic } from './anesthetic';
import { readArrays } from './arrays';
import { readBilby } from './bilby';
import { unchosenColumns, withChosenColumns } from './chosen-columns';
import { readCobaya } from './cobaya';
import { readCosmosis } from './cosmosis';
import { readGetDist } from './getdist';
import { assertNoGrid } from './grid';
import { readHdf5 } from './hdf5';
import { readMontePython } from './montepython';
import { readDeadBirth, readEqualWeights, readNested, readNestedFit } from './nested';
import { provenanceOf } from './origin';
import { holdsArrays } from './rows';
import {
  answersTo,
  CHAIN_FORMATS,
  type ChainFormat,
  type ChainReader,
  type ChainSource,
  type Reading,
  type ReadOptions,
  type ReadRows,
  type ReadRun,
} from './source';
import { readStan } from './stan';
import { readPlainTable } from './table';
import { readUltraNest } from './ultranest';

const READERS: Record<ChainFormat, ChainReader> = {
  cosmomc: readGetDist,
  cobaya: readCobaya,
  montepython: readMontePython,
  cosmosis: readCosmosis,
  polychord: readNested,
  multinest: readNested,
  'dead-birth': readDeadBirth,
  'equal-weights': readEqualWeights,
  'nested-fit': readNestedFit,
  ultranest: readUltraNest,
  anesthetic: readAnesthetic,
  bilby: readBilby,
  stan: readStan,
  hdf5: readHdf5,
  npy: readArrays,
  table: readPlainTable,
};

/** Samplers write ±1e30 for zero probability. */
const NO_PROBABILITY = 1e29;

function checkRows({ table, notices }: ReadRows, paths: readonly string[]): void {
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
  if (impossible) notices.push(notice('zero-probability', { rows: impossible }));
}

const PREVIEW_BYTES = 1 << 22;

/** Reads some rows or some parameters. For text, a first reading of the files' heads tells which columns need never be stored, and how its chains are interleaved. */
async function readPart(format: ChainFormat, reading: Reading): Promise<ReadRows> {
  const { files, options } = reading;
  const { every = 1, only = [] } = options;
  const isText =
    format !== 'bilby' && !(await holdsArrays(reading)) && !isHdf5(await readBytes(files[0], SIGNATURE_BYTES));
  const part: Part = { stride: every };
  if (isText && (only.length || format === 'table' || format === 'cosmosis')) {
    const heads = await Promise.all(files.map((file) => firstLines(file, PREVIEW_BYTES)));
    const preview = await READERS[format]({ ...reading, files: heads, options: { ...options, every: 1 } });
    assertNoGrid(preview, files[0].path);
    const { table, chainColumn } = preview;
    if (only.length) part.skipped = unchosenColumns(preview, only);
    part.chainColumn = chainColumn;
    if (table.sampler === 'ensemble') part.walkers = table.lengths.length / files.length;
  }
  const run = await READERS[format]({ ...reading, part });
  assertNoGrid(run, files[0].path);
  if (every > 1)
    run.notices.push(notice('thinned-on-load', { unit: run.table.sampler === 'ensemble' ? 'step' : 'row', every }));
  return run;
}

export async function readRun(
  set: FileSet,
  source: ChainSource,
  options: ReadOptions,
  checkpoint: Checkpoint,
): Promise<ReadRun> {
  const answered = options.format || options.axes || options.weight !== undefined || options.likelihood !== undefined;
  if (source.question && !answered) {
    const [likeliest, ...others] = answersTo(source).map((answer) =>
      'axes' in answer ? `--axes ${answer.axes}` : `--format ${answer.format}`,
    );
    throw new InputError(
      `${source.paths[0]}: ${source.question}. Choose with ${likeliest} (likeliest), ${others.join(', ')}.`,
    );
  }
  const reading = { source, files: source.paths.map((path) => set.require(path)), set, options, checkpoint };
  let format = options.format ?? (source.question ? 'table' : source.format);
  if (format === 'table' && (await holdsArrays(reading))) format = 'npy';
  const isPart = (options.every ?? 1) > 1 || options.only?.length;
  const {
    origin = {},
    chainColumn: _,
    ...whole
  } = await (isPart ? readPart(format, reading) : READERS[format](reading));
  checkRows(whole, source.paths);
  const { only = [], every } = options;
  const recorded = whole.provenance ?? provenanceOf(whole.table, origin, CHAIN_FORMATS[format], only.length === 0);
  const run = only.length ? withChosenColumns(whole, only) : whole;
  return {
    ...run,
    table: withUnits(run.table),
    name: source.name,
    format: CHAIN_FORMATS[format],
    provenance: isPart ? after(recorded, 'edit', { every, only: options.only }) : recorded,
  };
}
