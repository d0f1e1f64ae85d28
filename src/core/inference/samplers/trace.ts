import { autocorrelationOf } from '../../chains/autocorrelation';
import { type ChainTable, chainOf, type Parameter } from '../../chains/chain';
import type { Convergence } from '../../chains/convergence';
import { gelmanRubin } from '../../chains/gelman-rubin';
import { momentsOf } from '../../chains/moments';
import { count } from '../../errors';
import { range, sum } from '../../numerics/matrix';

/** Rounds of rows, by chain and then in order. */
export type Trace = Float64Array[][];

/** The second column of the table is −ln of the density in the coordinates. */
export function tableOf(trace: Trace, parameters: Parameter[]): ChainTable & { minusLogPosterior: Float64Array } {
  const width = parameters.length + 2;
  const lengths = trace.map((rounds) => sum(rounds.map(({ length }) => length)) / width);
  const [weights, minusLogPosterior, ...columns] = range(0, width).map((k) => {
    const values = new Float64Array(sum(lengths));
    const sign = k === 1 ? -1 : 1;
    let i = 0;
    for (const rows of trace.flat()) for (let p = k; p < rows.length; p += width) values[i++] = sign * rows[p];
    return values;
  });
  return { parameters, columns, weights, minusLogPosterior, lengths, sampler: 'mcmc' };
}

export interface Mixing {
  rMinusOne: number;
  /** Of the worst parameter. */
  effectiveSize: number;
}

export function mixingOf(table: ChainTable): Mixing {
  const { columns, weights } = table;
  const sizes = columns.map((values) => {
    const moments = momentsOf({ values, weights });
    return moments.sd > 0 ? autocorrelationOf({ values, weights }, moments).effectiveSize : 0;
  });
  return {
    rMinusOne: gelmanRubin(chainOf(table), [...columns.keys()])?.rMinusOne ?? Infinity,
    effectiveSize: Math.min(...sizes),
  };
}

export interface SamplingStatus extends Mixing {
  /** Over all chains, burn-in included. */
  steps: number;
  acceptance: number;
  /** The scale a of random-walk steps, and their mean length (eq. 13). */
  scale: number;
  stepDistance: number;
  goal: Mixing;
  /** The goal, which may ask for less than convergence does. */
  reached: boolean;
}

/** R − 1 and the effective size are the verdict's, in the parameters that the user sees and not the sampler's own. */
export function describeStatus(
  { steps, acceptance }: SamplingStatus,
  { rMinusOne, effectiveSize }: Convergence,
): string {
  return `${count(steps, 'step')}, ${Math.round(100 * acceptance)}% accepted; R − 1 = ${rMinusOne?.toPrecision(2) ?? 'undefined'}; ${count(Math.round(effectiveSize), 'effective sample')} of the slowest parameter.`;
}
