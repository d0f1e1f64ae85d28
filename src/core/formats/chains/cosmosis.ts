import { greatest, rollup } from 'd3-array';
import { type ChainTable, isMarkov, type Parameter, parameter, type Sampler, segments } from '../../chains/chain';
import { latticeOf } from '../../chains/grid';
import { identify } from '../../chains/quantities';
import { noBurnIn, RAW_MCMC } from '../../chains/run';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { range, sum, vector } from '../../numerics/matrix';
import { headerOf } from '../text/columns';
import { parseNumber } from '../text/decimal';
import type { TableScanner } from '../text/scanner';
import { isCosmosisHeader, originIn, priorsIn, statedIn } from './cosmosis-header';
import { gridRun, isWholeGrid } from './grid';
import {
  evidenceNotices,
  fromLogWeights,
  numberChains,
  readSamplerOutput,
  regroup,
  scaleInPlace,
  separateWalkers,
} from './rows';
import type { ChainReader } from './source';

const SAMPLERS: [RegExp, Sampler][] = [
  [/^(multinest|polychord|nautilus|dynesty)$/, 'nested'],
  [/^(emcee|zeus|kombine)$/, 'ensemble'],
  [/^(importance|pmc|pocomc|poco|apriori|abc)$/, 'independent'],
  [/^(grid|snake)$/, 'grid'],
];
/** These leave earlier dumps or iterations in the file. */
const SUPERSEDING = /^(multinest|polychord|pmc)$/;

export function assertSamples(path: string, sampler: string): void {
  if (/^(star|list|test|p?maxlike|minuit|fisher|gridmax)$/i.test(sampler))
    throw fileError(path, `comes from the ${sampler} sampler, whose rows are not posterior samples`);
}

const stated = ({ preamble, comments }: TableScanner, key: string) =>
  statedIn([...preamble, ...comments.map(({ text }) => text)], key);

/** Every column of this name. Importance sampling copies its parent's, so the last is the run's own. */
type Named = (name: string) => Float64Array[];

/** The columns that add up to ln weight. None if the rows count equally. */
function logWeightTerms(sampler: string, named: Named): Float64Array[] {
  // Draws from the prior are weighted by the likelihood alone.
  if (sampler === 'apriori')
    return named('post').length
      ? [...named('post'), ...named('prior').map((prior) => prior.map((value) => -value))]
      : named('like');
  // A `weight` column beside `log_weight` says the same thing twice.
  const factors = [...(named('log_weight').length ? [] : named('weight')), ...named('old_weight')];
  return [...named('log_weight'), ...named('old_log_weight'), ...factors.map((weights) => weights.map(Math.log))];
}

function weightsOf(terms: readonly Float64Array[], rows: number, notices: Notice[]): Float64Array {
  const logWeights = vector(rows, (i) => terms.reduce((total, term) => total + term[i], 0));
  const failed = logWeights.filter((value) => !(value < Infinity)).length;
  if (failed) notices.push(notice('pipeline-failed', { rows: failed }));
  return fromLogWeights(logWeights.map((value) => (value < Infinity ? value : -Infinity)));
}

const ROWS_SEARCHED = 50_000;

/** A rejected step repeats a row, as many rows later as there are walkers. */
function walkersIn(values: Float64Array): number {
  const lastAt = new Map<number, number>();
  const gaps: number[] = [];
  values.subarray(0, ROWS_SEARCHED).forEach((value, row) => {
    if (lastAt.has(value)) gaps.push(row - (lastAt.get(value) as number));
    lastAt.set(value, row);
  });
  const [gap = 1, times = 0] =
    greatest(
      rollup(gaps, ({ length }) => length, Number),
      ([, found]) => found,
    ) ?? [];
  return times > gaps.length / 2 ? gap : 1;
}

function parametersOf(names: readonly string[], scan: TableScanner): Parameter[] {
  const priorOf = priorsIn(scan.preamble);
  const varied = Number(stated(scan, 'n_varied') ?? Infinity);
  const seen = new Set<string>();
  return names.map((given, k) => {
    // Importance sampling also keeps its parent's value of a derived parameter.
    let name = given;
    while (seen.has(name.toLowerCase())) name += '_old';
    seen.add(name.toLowerCase());
    return parameter(name, k < varied ? priorOf(name) : { derived: true });
  });
}

function withoutSuperseded(table: ChainTable, scans: readonly TableScanner[], stride: number, notices: Notice[]) {
  const finals = scans.map((scan) => Math.floor(Number(stated(scan, 'nsample') ?? Infinity) / stride));
  if (finals.includes(Infinity)) notices.push(notice('no-nsample'));
  const chains = segments(table.lengths).map(([start, end], c) => range(Math.max(start, end - finals[c]), end));
  const dropped = table.weights.length - sum(chains.map(({ length }) => length));
  if (dropped) notices.push(notice('superseded-rows', { rows: dropped }));
  return regroup(table, chains);
}

export const readCosmosis: ChainReader = async (reading) => {
  const { path } = reading.files[0];
  const text = await readSamplerOutput(reading);
  const names = headerOf(text, isCosmosisHeader);
  if (!names) throw fileError(path, 'has no header of names shaped section--name');
  const { notices, lengths, scans } = text;
  const named: Named = (name) => text.columns.filter((_, k) => names[k].toLowerCase() === name);
  const sampler = stated(scans[0], 'sampler')?.toLowerCase() ?? '';
  assertSamples(path, sampler);

  const origin = originIn(scans[0].preamble, names);
  const rows = text.columns[0].length;
  const terms = logWeightTerms(sampler, named);
  const indices = range(0, names.length).filter((k) => names[k].includes('--'));
  const logPosterior = named('post').at(-1) ?? named('like').at(-1);
  let table: ChainTable = {
    parameters: identify(
      parametersOf(
        indices.map((k) => names[k]),
        scans[0],
      ),
      'cosmosis',
    ),
    columns: indices.map((k) => text.columns[k]),
    weights: weightsOf(terms, rows, notices),
    minusLogPosterior: logPosterior && scaleInPlace(logPosterior, -1),
    lengths,
    numbers: numberChains(scans, notices),
    sampler: SAMPLERS.find(([pattern]) => pattern.test(sampler))?.[1] ?? (terms.length ? 'independent' : 'mcmc'),
  };
  const [logZ, error] = ['log_z', 'log_z_error'].map((key) => parseNumber(stated(scans[0], key) ?? ''));
  notices.push(...evidenceNotices(logZ, error));
  if (sampler === 'apriori') notices.push(notice('prior-draws'));

  // Importance sampling writes a row for each of its parent's, which was a grid or raw MCMC if it had no weights.
  const parentUnweighted = sampler === 'importance' && terms.length === 1;
  const sampled = table.columns.filter((_, k) => !table.parameters[k].derived);
  const lattice = table.sampler === 'grid' || parentUnweighted ? latticeOf(sampled) : undefined;
  if (table.sampler === 'grid' || isWholeGrid(lattice)) {
    if (!lattice || !logPosterior) throw fileError(path, 'is not a grid of distinct points with a post column');
    return { ...gridRun(table, lattice, false, notices, path), origin };
  }
  const stride = reading.options.every ?? 1;
  if (SUPERSEDING.test(sampler)) table = withoutSuperseded(table, scans, stride, notices);
  if (parentUnweighted) {
    notices.push(notice('unweighted-parent'));
    const walkers = stride > 1 ? (reading.part?.walkers ?? 1) : walkersIn(table.columns[0]);
    table = walkers > 1 ? separateWalkers(table, walkers) : { ...table, sampler: 'mcmc' };
  } else if (table.sampler === 'ensemble') {
    const walkers = Number(stated(scans[0], 'walkers'));
    if (!(Number.isInteger(walkers) && walkers > 0 && walkers <= rows))
      throw fileError(path, 'has no usable #walkers line, so its rows cannot be told apart');
    table = separateWalkers(table, walkers);
  }
  return {
    table,
    burnIn: isMarkov(table.sampler) ? RAW_MCMC : noBurnIn('these are not MCMC samples'),
    notices,
    origin,
  };
};
