import { count, InputError } from '../errors';
import type { Expression } from '../formula/expression';
import { FormulaError, parse } from '../formula/parse';
import type { Notice } from '../notices/notice';
import { notice, warningsAmong } from '../notices/notice';
import { extent, sum } from '../numerics/matrix';
import { after, Provenance, withNotices } from '../provenance/provenance';
import { z } from '../zod';
import {
  type Chain,
  type ChainTable,
  chainOf,
  evaluateOn,
  filterRows,
  isMarkov,
  numbersOf,
  type Parameter,
  parameter,
  segments,
  withDerived,
} from './chain';
import { boundedBy } from './cuts';
import { rounded } from './findings';
import { isSafeTex } from './labels';
import { kishSize } from './moments';
import { identifiedByUser } from './quantities';

/** A fraction of each chain's rows, or a number of rows for each chain, with the reason for it. */
export type BurnIn = { fraction: number; reason: string } | { rows: number[]; reason: string };

export const RAW_MCMC: BurnIn = { fraction: 0.3, reason: 'the custom for raw MCMC' };
export const noBurnIn = (reason: string): BurnIn => ({ fraction: 0, reason });

/** The chains that belong together, as they were read or sampled. */
export interface Run {
  name: string;
  format: string;
  table: ChainTable;
  /** What is right for this kind of file. */
  burnIn: BurnIn;
  notices: Notice[];
  provenance: Provenance;
}

const ParameterEdit = z.strictObject({
  name: z.string().optional(),
  label: z.string().optional(),
  /** null removes the bound. */
  lower: z.number().nullish(),
  upper: z.number().nullish(),
  /** A Gaussian prior that the samples hold; null if they hold none. */
  prior: z.strictObject({ mean: z.number(), sd: z.number().nonnegative() }).nullish(),
});
export type ParameterEdit = z.output<typeof ParameterEdit>;

/** What the user has changed about a run. */
export const RunSettings = z.strictObject({
  burnIn: z.number().min(0).max(1).optional(),
  /** Keep about one step in this many. */
  thin: z.number().int().positive().optional(),
  /** Chains to leave out, by their numbers. */
  leftOut: z.array(z.number().int().nonnegative()).optional(),
  /** By the name in the file. */
  edits: z.record(z.string(), ParameterEdit).optional(),
  derived: z.array(z.strictObject({ name: z.string(), label: z.string().optional(), formula: z.string() })).optional(),
  /** Rows where this formula is false are dropped. */
  cut: z.string().optional(),
  /** Weights are multiplied by the exponential of this formula. */
  logWeight: z.string().optional(),
});
export type RunSettings = z.output<typeof RunSettings>;

/** Halves go to the even number, as in Python, so that GetDist cuts the same rows. */
function roundHalfEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

function dropWeightless(chain: Chain): Chain {
  const floors = segments(chain.lengths).map(([start, end]) => 1e-30 * extent(chain.weights.subarray(start, end))[1]);
  return filterRows(chain, (row, index) => chain.weights[row] > floors[index]);
}

function removeBurnIn(chain: Chain, rows: readonly number[]): Chain {
  const firsts = segments(chain.lengths).map(([start], index) => start + rows[index]);
  return filterRows(chain, (row, index) => row >= firsts[index]);
}

/** A Markov chain's whole weights count steps, so thinning counts them too. Other chains keep every nth row. */
function thinned(chain: Chain, factor: number): Chain {
  if (!isMarkov(chain.sampler) || !chain.weights.every(Number.isInteger))
    return filterRows(chain, (row) => row % factor === 0);
  const weights = new Float64Array(chain.weights.length);
  for (const [start, end] of segments(chain.lengths)) {
    for (let i = start, steps = 0; i < end; steps += chain.weights[i++]) {
      weights[i] = Math.ceil((steps + chain.weights[i]) / factor) - Math.ceil(steps / factor);
    }
  }
  return filterRows({ ...chain, weights }, (row) => weights[row] > 0);
}

function reweighted(chain: Chain, logWeights: Float64Array): Chain {
  const largest = extent(logWeights)[1];
  const broken = logWeights.filter((value) => !(value < Infinity)).length;
  if (broken)
    throw new InputError(`The reweighting formula has no finite value in ${count(broken, 'row')}; cut them first`);
  return dropWeightless({
    ...chain,
    weights: chain.weights.map((weight, i) => weight * Math.exp(logWeights[i] - largest)),
    minusLogPosterior: chain.minusLogPosterior?.map((value, i) => value - logWeights[i]),
  });
}

/** A cut is an edge, like a prior's. */
function cutBy(chain: Chain, condition: Expression): Chain {
  const passes = evaluateOn(chain, condition);
  const rest = filterRows(chain, (row) => Boolean(passes[row]));
  return {
    ...rest,
    parameters: chain.parameters.map((parameter) => boundedBy(condition, parameter)),
    cut: { condition, kept: sum(rest.weights) / sum(chain.weights) },
  };
}

function withoutChains(chain: Chain, leftOut: readonly number[], all: readonly number[]): Chain {
  const unknown = leftOut.find((number) => !all.includes(number));
  if (unknown !== undefined)
    throw new InputError(
      `There is no chain ${unknown} to leave out. The run has ${all.length > 12 ? `${all[0]} to ${all.at(-1)}` : all.join(', ')}`,
    );
  const isKept = numbersOf(chain).map((number) => !leftOut.includes(number));
  if (!isKept.includes(true)) throw new InputError('Every chain is left out');
  return filterRows(chain, (_, index) => isKept[index]);
}

function labelNotices({ parameters }: Chain): Notice[] {
  const names = parameters.filter(({ label }) => label && !isSafeTex(label)).map(({ name }) => name);
  return names.length ? [notice('labels-as-names', { names })] : [];
}

/** A bound that the user states describes the samples, and removes none. */
function boundNotices(chain: Chain, { table }: Run): Notice[] {
  return table.parameters.flatMap((stated, k) => {
    const { name, lower, upper } = chain.parameters[k];
    if (lower <= stated.lower && upper >= stated.upper) return [];
    const values = chain.column(k);
    const outside = chain.weights.filter((_, i) => values[i] < lower || values[i] > upper);
    if (outside.length === 0) return [];
    const share = rounded((100 * sum(outside)) / sum(chain.weights));
    return notice('beyond-bounds', { percent: share, name });
  });
}

function parseFor(chain: Chain, purpose: string, text: string) {
  try {
    return parse(
      text,
      chain.parameters.map(({ name }) => name),
    );
  } catch (error) {
    throw error instanceof FormulaError ? new InputError(`${purpose} “${text}”: ${error.message}`) : error;
  }
}

export function withEdits(parameter: Parameter, edits: Record<string, ParameterEdit>): Parameter {
  const {
    name = parameter.name,
    label = parameter.label,
    lower = parameter.lower,
    upper = parameter.upper,
    prior = parameter.prior,
  } = Object.hasOwn(edits, parameter.name) ? edits[parameter.name] : {};
  return { ...parameter, name, label, lower: lower ?? -Infinity, upper: upper ?? Infinity, prior: prior ?? undefined };
}

function edited(chain: Chain, { edits = {}, derived = [] }: RunSettings): Chain {
  let result: Chain = {
    ...chain,
    parameters: chain.parameters.map((parameter) => {
      const changed = withEdits(parameter, edits);
      if (!(changed.lower <= changed.upper))
        throw new InputError(`The lower bound of ${changed.name} is above its upper bound`);
      return changed;
    }),
  };
  for (const { name, label = '', formula } of derived) {
    result = withDerived(result, parameter(name, { label, derived: true }), parseFor(result, `${name} =`, formula));
  }
  const names = result.parameters.map(({ name }) => name);
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated !== undefined) throw new InputError(`Two parameters are named “${repeated}”`);
  return identifiedByUser(
    result,
    names.filter((name, k) => name !== chain.parameters[k]?.name),
  );
}

/** The chain that a run gives under the user's settings. */
export function prepare(run: Run, settings: RunSettings): { chain: Chain; notices: Notice[]; provenance: Provenance } {
  const burnIn = settings.burnIn === undefined ? run.burnIn : { fraction: settings.burnIn, reason: 'as asked' };
  let chain = edited(chainOf(run.table), settings);
  // GetDist drops weightless rows before it counts the burn-in. Walkers are cut in whole steps.
  if ('fraction' in burnIn && chain.sampler !== 'ensemble') chain = dropWeightless(chain);
  const removed =
    'rows' in burnIn ? burnIn.rows : chain.lengths.map((length) => roundHalfEven(burnIn.fraction * length));
  chain = dropWeightless(removeBurnIn(chain, removed));

  const fraction = 'fraction' in burnIn ? burnIn.fraction : undefined;
  const notices = [
    ...run.notices,
    ...labelNotices(chain),
    notice('burn-in', { rows: sum(removed), fraction, reason: burnIn.reason }),
  ];
  if (settings.leftOut?.length) {
    chain = withoutChains(chain, settings.leftOut, numbersOf(run.table));
    notices.push(notice('chains-left-out', { numbers: settings.leftOut }));
  }
  const before = kishSize(chain.weights);
  const { parameters } = chain;
  if (settings.cut) chain = cutBy(chain, parseFor(chain, 'The cut', settings.cut));
  notices.push(...boundNotices({ ...chain, parameters }, run));
  if (settings.logWeight)
    chain = reweighted(chain, evaluateOn(chain, parseFor(chain, 'The reweighting', settings.logWeight)));
  if (chain.sampler === 'grid' && (sum(removed) || (settings.thin ?? 1) > 1))
    throw new InputError(`${run.name} is a grid, which has no burn-in and cannot be thinned`);
  if (settings.thin && settings.thin > 1) chain = thinned(chain, settings.thin);
  if (chain.weights.length < 2) {
    throw new InputError(
      `${run.name}: ${count(chain.weights.length, 'row')} left after the burn-in and cuts, too few to analyse`,
    );
  }
  if (settings.cut || settings.logWeight) {
    const after = kishSize(chain.weights);
    notices.push(
      notice(after < 100 ? 'little-weight-left' : 'weight-left', {
        before: Math.round(before),
        after: Math.round(after),
      }),
    );
  }
  const edits = Object.entries({
    ...settings,
    burnIn: sum(removed) ? `${count(sum(removed), 'row')}, ${burnIn.reason}` : undefined,
  }).filter(([, value]) => value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0));
  const provenance = edits.length ? after(run.provenance, 'edit', Object.fromEntries(edits)) : run.provenance;
  return { chain, notices, provenance: withNotices(provenance, warningsAmong(notices)) };
}
