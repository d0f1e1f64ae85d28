import type { Checkpoint } from '../job';
import { range, sum, vector } from '../numerics/matrix';
import { comparedLengths } from './agreement';
import { type Analysis, deviationOf } from './analysis';
import { autocorrelationOf, laggedProducts } from './autocorrelation';
import { type Chain, evenlyWeightedRows, gather, isMarkov, type Parameter, segments } from './chain';
import { heidelbergerWelch, rafteryLewis } from './coda';
import { sampledIndices } from './convergence';
import { freeEndsOf } from './limits';
import { kishSize, momentsOf } from './moments';
import { quantiles } from './quantiles';

const MAX_CHAINS = 8;
const MAX_STEPS = 20_000;
const TRACE_POINTS = 500;

/** The first few chains as rows of equal weight. Whole weights are steps; a long chain is thinned, by `stride` steps. */
function stepRows({ weights, lengths }: Pick<Chain, 'weights' | 'lengths'>, most: number) {
  return segments(lengths)
    .slice(0, MAX_CHAINS)
    .map(([start, end]) => {
      const chainWeights = weights.subarray(start, end);
      const steps = chainWeights.every(Number.isInteger) ? sum(chainWeights) : chainWeights.length;
      const stride = Math.ceil(steps / most);
      return {
        rows: evenlyWeightedRows(chainWeights, Math.floor(steps / stride)).map((row) => row + start),
        stride,
        steps,
      };
    });
}

export interface ParameterDiagnostics {
  name: string;
  effectiveSize: number;
  /** The larger Monte Carlo error of the two 95% limits, in deviations. */
  limitError: number;
  /** How far that limit differs from chain to chain, likewise. */
  limitSpread: number;
  /** Steps that the worst chain needs by Raftery–Lewis, and has. None if the chains are too short for the test. */
  rafteryLewis?: { needed: number; steps: number };
  /** Chains that are stationary by Heidelberger–Welch, of those tested. */
  stationary?: { passed: number; tested: number };
}

/**
 * Of the 95% limits' free ends, in deviations: the largest scatter between chains, and the largest error. An end's error
 * comes from the share of weight beyond it, or from that scatter if the chains differ by more than their own lengths explain.
 */
function limitErrors(
  analysis: Analysis,
  index: number,
  values: Float64Array,
): Pick<ParameterDiagnostics, 'limitError' | 'limitSpread'> {
  const { chain } = analysis;
  const { weights, sampler } = chain;
  const constraint = analysis.constraint(index);
  const parts = isMarkov(sampler) ? segments(comparedLengths(chain)) : [];
  const totals = Float64Array.from(parts, ([start, end]) => sum(weights.subarray(start, end)));
  const unit = deviationOf(constraint);
  const errors = (sampler === 'grid' || constraint.discrete ? [] : freeEndsOf(constraint.limits[1])).map((end) => {
    const beyond = { values: vector(values.length, (i) => Number(values[i] < end)), weights };
    const moments = momentsOf(beyond);
    const size =
      isMarkov(sampler) && moments.sd > 0 ? autocorrelationOf(beyond, moments).effectiveSize : kishSize(weights);
    const step = Math.max(moments.sd, 0.15) / Math.sqrt(size);
    const [low, high] = quantiles({ values, weights }, [
      Math.max(0, moments.mean - step),
      Math.min(1, moments.mean + step),
    ]);
    const byChain = Float64Array.from(
      parts,
      ([from, to]) =>
        quantiles({ values: values.subarray(from, to), weights: weights.subarray(from, to) }, [moments.mean])[0],
    );
    const chains = kishSize(totals);
    const spread =
      parts.length > 1 && chains > 1
        ? momentsOf({ values: byChain, weights: totals }).sd * Math.sqrt(chains / (chains - 1))
        : 0;
    return { error: Math.max((high - low) / 2, spread && spread / Math.sqrt(chains)) / unit, spread: spread / unit };
  });
  return {
    limitError: Math.max(0, ...errors.map(({ error }) => error)),
    limitSpread: Math.max(0, ...errors.map(({ spread }) => spread)),
  };
}

export async function diagnosticsOf(analysis: Analysis, checkpoint: Checkpoint): Promise<ParameterDiagnostics[]> {
  const { chain } = analysis;
  const chains = isMarkov(chain.sampler) ? stepRows(chain, MAX_STEPS).filter(({ rows }) => rows.length >= 50) : [];
  const indices = sampledIndices(analysis);
  const results: ParameterDiagnostics[] = [];
  for (const index of indices) {
    await checkpoint('Testing the chains', results.length / indices.length);
    const values = chain.column(index);
    const series = chains.map(({ rows }) => gather(values, rows));
    const needs = chains.flatMap(({ stride, steps }, c) => {
      const test = rafteryLewis(series[c]);
      return test ? { needed: test.total * stride, steps } : [];
    });
    results.push({
      name: chain.parameters[index].name,
      effectiveSize: analysis.correlation(index).effectiveSize,
      ...limitErrors(analysis, index, values),
      rafteryLewis: needs.sort((a, b) => b.needed / b.steps - a.needed / a.steps)[0],
      stationary: series.length
        ? { passed: series.filter((line) => heidelbergerWelch(line).stationary).length, tested: series.length }
        : undefined,
    });
  }
  return results;
}

export interface Line {
  x: Float64Array;
  y: Float64Array;
}

export interface Traces {
  parameter: Parameter;
  /** Value against step, for each chain. */
  chains: Line[];
  /** Against the lag in steps, averaged over the chains, until it has died away. */
  autocorrelation: Line;
}

export function tracesOf(chain: Chain, indices: readonly number[]): Traces[] {
  const [coarse, fine] = [TRACE_POINTS, MAX_STEPS / 2].map((most) => stepRows(chain, most));
  const alike = fine.filter(({ stride }) => stride === fine[0].stride);
  return indices.map((index) => {
    const values = chain.column(index);
    const products = alike.map(({ rows }) => {
      const series = gather(values, rows);
      const mean = sum(series) / series.length;
      return laggedProducts(series.map((value) => value - mean));
    });
    const total = (lag: number) => sum(products.map((ofChain) => ofChain[lag] ?? 0));
    const faded = range(1, products[0].length).find((lag) => !(total(lag) > 0.02 * total(0))) ?? 1;
    const last = Math.min(products[0].length - 1, Math.max(10, 2 * faded));
    const lags = vector(Math.min(last + 1, 200), (k) => Math.round((k * last) / Math.min(last, 199)) || 0);
    return {
      parameter: chain.parameters[index],
      chains: coarse.map(({ rows, stride }) => ({
        x: vector(rows.length, (i) => i * stride),
        y: gather(values, rows),
      })),
      autocorrelation: { x: lags.map((lag) => lag * fine[0].stride), y: lags.map((lag) => total(lag) / total(0)) },
    };
  });
}
