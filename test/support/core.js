import { readFileSync } from 'node:fs';
import { diskFile, open } from '../../src/cli/disk';
import { modelNamed } from '../../src/content/models';
import { Analysis } from '../../src/core/chains/analysis';
import { chainOf, independentRows, indexOf, parameter } from '../../src/core/chains/chain';
import { prepare } from '../../src/core/chains/run';
import { unpack } from '../../src/core/formats/archives';
import { readSpectra } from '../../src/core/formats/bandpowers/spectrum';
import { readMultiFrequency } from '../../src/core/formats/candl/multi-frequency';
import { readRun } from '../../src/core/formats/chains/read';
import { readData } from '../../src/core/formats/data';
import { FileSet, memoryFile } from '../../src/core/formats/files';
import { readFit } from '../../src/core/formats/fit-file';
import { recognise } from '../../src/core/formats/recognise';
import { combine } from '../../src/core/inference/combining';
import { serialPool } from '../../src/core/inference/parallel';
import { Sampling } from '../../src/core/inference/samplers/sampling';
import { uninterrupted } from '../../src/core/job';
import { Random } from '../../src/core/numerics/random';
import { theoriesFrom } from '../../src/core/theory/theories';
import { dataPath } from './data.js';

export const quiet = uninterrupted;
export const emulatorBytes = async (name) =>
  readFileSync(new URL(`../../public/emulators/${name}.bin`, import.meta.url));
export const theories = theoriesFrom(modelNamed, emulatorBytes);

/** `files` is contents by path. They take the way that a drop takes. */
export async function dropped(files) {
  const set = await unpack(new FileSet(Object.entries(files).map(([path, content]) => memoryFile(path, content))));
  return { set, ...(await recognise(set)) };
}

async function runOf({ set, sources, notices }, settings, options) {
  if (sources.length === 0)
    throw Object.assign(new Error(notices[0]?.text ?? 'Nothing was recognised'), { name: 'InputError' });
  const [source] = sources;
  if (source.kind === 'fit') return { saved: await readFit(set.require(source.path)) };
  if (source.kind === 'data') return { data: await readData(set, source, undefined, quiet) };
  const run = await readRun(set, source, options, quiet);
  const { chain, notices: said } = prepare(run, settings);
  const column = (name) => [...chain.column(indexOf(chain, name))];
  return { run, chain, column, analysis: new Analysis(chain), said: said.map(({ text }) => text).join('\n') };
}

export const read = async (files, settings = {}, options = {}) => runOf(await dropped(files), settings, options);
export const realChain = async (path, settings = {}, options = {}) =>
  runOf(await open(dataPath(path)), settings, options);
export const realSpectra = (path) => readSpectra(diskFile(dataPath(`reference/${path}`)));

export async function realData(path, variant) {
  const { set, sources } = await open(dataPath(path));
  return readData(set, sources[0], variant, quiet);
}

export async function multiFrequency(opened) {
  const { set, sources } = typeof opened === 'string' ? await open(dataPath(opened)) : opened;
  return readMultiFrequency(set, sources[0], quiet);
}

/** Contents by path, of files that one of our writers made. */
export const written = (root, files) =>
  Object.fromEntries(files.map(({ suffix, text }) => [root + suffix, [...text()].join('')]));

/** Seeded independent rows. `draw` is given functions for a unit normal and a uniform deviate, and returns a row. */
export function simulated(names, rows, draw, { seed = 1, describe = {}, weight } = {}) {
  const random = Random.seeded(seed);
  const one = new Float64Array(2);
  const values = Array.from({ length: rows }, () =>
    draw(
      () => random.normals(one)[0],
      () => random.uniform(),
    ),
  );
  const table = independentRows(
    names.map((name) => parameter(name, describe[name])),
    names.map((_, k) => Float64Array.from(values, (row) => row[k])),
  );
  return new Analysis(chainOf(weight ? { ...table, weights: Float64Array.from(values, weight) } : table));
}

export const summaryOf = (analysis, name) => analysis.summary(indexOf(analysis.chain, name));

export async function sampled(sets, model, settings = {}, priors = {}) {
  const { problem, provenance } = await combine(
    sets,
    model === 'none' ? undefined : await theories(model),
    { priors },
    quiet,
  );
  const sampling = new Sampling(problem, { sampler: 'normal', seed: 1, ...settings }, provenance);
  await sampling.run(serialPool, quiet);
  return Object.assign(new Analysis(chainOf(sampling.table())), { sampling });
}
