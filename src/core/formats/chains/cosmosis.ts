import { type ChainTable, type Parameter, parameter, segments } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { noBurnIn, RAW_MCMC } from '../../chains/run';
import { count, fileError, info, warning } from '../../errors';
import { range } from '../../numerics/matrix';
import { headerOf } from '../text/columns';
import { parseNumber } from '../text/decimal';
import { fromLogWeights, readSamplerOutput, regroup, scaleInPlace, separateWalkers, unitWeights } from './rows';
import type { ChainReader } from './source';

export const isCosmosisHeader = (names: string[]) => names.length > 1 && /^\w+--\S+$/.test(names[0]);

const NESTED = /^(multinest|polychord|nautilus|dynesty)$/;
const DUMPS = /^(multinest|polychord)$/;
const ENSEMBLES = /^(emcee|zeus|kombine)$/;
const WEIGHTED = /^(importance|pmc|pocomc|poco|apriori)$/;
const NOT_SAMPLES = /^(grid|star|snake|list|test|maxlike|minuit|fisher|gridmax)$/;

/** Bounds from the copy of the values file in the header, by lower-case name. */
function boundsIn(preamble: readonly string[]): Map<string, Partial<Parameter>> {
  const bounds = new Map<string, Partial<Parameter>>();
  const [start, end] = ['START', 'END'].map((mark) =>
    preamble.findIndex((line) => line.includes(`${mark}_OF_VALUES_INI`)),
  );
  let section = '';
  for (const line of start < 0 ? [] : preamble.slice(start + 1, end)) {
    section = /^##\s*\[(.+)\]/.exec(line)?.[1] ?? section;
    const [, name, text] = /^##\s*([^\s=;#]+)\s*=([^;#]*)/.exec(line) ?? [];
    const values = text?.trim().split(/\s+/).map(parseNumber) ?? [];
    if (values.length === 3 && values.every(Number.isFinite)) {
      bounds.set(`${section}--${name}`.toLowerCase(), { lower: values[0], upper: values[2] });
    }
  }
  return bounds;
}

export const readCosmosis: ChainReader = async (reading) => {
  const { path } = reading.files[0];
  const text = await readSamplerOutput(reading);
  const names = headerOf(text, isCosmosisHeader);
  if (!names) throw fileError(path, 'has no header of names shaped section--name');
  const { notices, lengths, scans } = text;
  const stated = (key: string, scan = scans[0]) =>
    [...scan.preamble, ...scan.comments.map((comment) => comment.text)]
      .findLast((line) => line.startsWith(`#${key}=`))
      ?.slice(key.length + 2)
      .match(/^[^\s,;]*/)?.[0];
  const own = (name: string): Float64Array | undefined =>
    text.columns[names.findIndex((other) => other.toLowerCase() === name)];
  const sampler = stated('sampler')?.toLowerCase() ?? '';
  if (NOT_SAMPLES.test(sampler))
    throw fileError(path, `comes from the ${sampler} sampler, whose rows are not posterior samples`);

  const rows = text.columns[0].length;
  const logWeights = [own('log_weight'), own('old_log_weight')].filter((column) => column !== undefined);
  const weights = logWeights.length
    ? fromLogWeights(logWeights[0].map((value, i) => value + (logWeights[1]?.[i] ?? 0)))
    : unitWeights(rows);
  // A `weight` column beside `log_weight` says the same thing twice.
  const factors = [
    own('log_weight') ? undefined : own('weight'),
    own('old_log_weight') ? undefined : own('old_weight'),
  ];
  for (const factor of factors) if (factor) for (let i = 0; i < rows; i++) weights[i] *= factor[i];

  const bounds = boundsIn(scans[0].preamble);
  const varied = Number(stated('n_varied') ?? Infinity);
  const indices = range(0, names.length).filter((k) => names[k].includes('--'));
  const parameters = indices.map((k) =>
    parameter(names[k], { derived: k >= varied, ...(k < varied && bounds.get(names[k].toLowerCase())) }),
  );
  const logPosterior = own('post') ?? own('like');
  const weighted = logWeights.length > 0 || own('weight') !== undefined;
  let table: ChainTable = {
    parameters: identify(parameters, 'cosmosis'),
    columns: indices.map((k) => text.columns[k]),
    weights,
    minusLogPosterior: logPosterior && scaleInPlace(logPosterior, -1),
    lengths,
    sampler: NESTED.test(sampler)
      ? 'nested'
      : WEIGHTED.test(sampler) || (!sampler && weighted)
        ? 'independent'
        : 'mcmc',
  };

  const stride = reading.options.every ?? 1;
  if (DUMPS.test(sampler)) {
    const finals = scans.map((scan) => Math.floor(Number(stated('nsample', scan) ?? Infinity) / stride));
    if (finals.includes(Infinity))
      notices.push(warning('There is no #nsample line, so the run may be unfinished and may hold superseded rows.'));
    table = regroup(
      table,
      segments(lengths).map(([start, end], c) => range(Math.max(start, end - finals[c]), end)),
    );
    if (table.weights.length < rows)
      notices.push(info(`${count(rows - table.weights.length, 'row')} from earlier dumps left out, as #nsample says.`));
  }
  if (ENSEMBLES.test(sampler)) {
    const walkers = Number(stated('walkers'));
    if (!(Number.isInteger(walkers) && walkers > 0 && walkers <= rows))
      throw fileError(path, 'has no usable #walkers line, so its rows cannot be told apart');
    if (stride > 1) throw fileError(path, 'interleaves its walkers, so it cannot be thinned while loading');
    table = separateWalkers(table, walkers);
  }
  if (stated('log_z'))
    notices.push(
      info(
        `ln Z = ${Number(stated('log_z')).toFixed(2)}${stated('log_z_error') ? ` ± ${Number(stated('log_z_error')).toFixed(2)}` : ''}.`,
      ),
    );
  const markov = table.sampler === 'mcmc' || table.sampler === 'ensemble';
  return { table, burnIn: markov ? RAW_MCMC : noBurnIn('these are not MCMC samples'), notices };
};
