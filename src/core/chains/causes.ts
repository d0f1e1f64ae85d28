// Why a run looks unconverged, where running it for longer would not help.
import { median } from 'd3-array';
import { count, listed } from '../errors';
import { dot, range, sum } from '../numerics/matrix';
import { type Chain, numbersOf, segments } from './chain';
import { type Cause, type Grade, rounded } from './findings';
import { kishSize } from './moments';

export function leaveOut(chain: Chain, places: readonly number[]): string {
  const numbers = places.map((c) => numbersOf(chain)[c]);
  return `Leave out chain${numbers.length > 1 ? 's' : ''} ${numbers.join(', ')} (--leave-out ${numbers.join()}).`;
}

const totalsOf = ({ weights, lengths }: Chain) =>
  segments(lengths).map(([start, end]) => sum(weights.subarray(start, end)));

/** Metropolis's own weights are worth about half its rows. */
const UNEVEN = 0.2;

const isUneven = ({ weights }: Chain) =>
  kishSize(weights) < UNEVEN * weights.length && !weights.every(Number.isInteger);

/** What has cost the run most of its samples, if something has. */
export function lossOfWeight(chain: Chain, grade: Grade): Cause[] {
  const { weights, cut } = chain;
  if (grade === 'good') return [];
  if (chain.sampler !== 'nested' && isUneven(chain)) {
    const text = `The importance weights are so uneven that the ${count(weights.length, 'row')} are worth ${Math.round(kishSize(weights)).toLocaleString('en-US')}.`;
    return [
      {
        grade,
        text,
        remedy:
          'The reweighting is the cause: the rows were drawn from something too unlike this posterior. Weaken it, or sample the posterior directly.',
      },
    ];
  }
  if (!cut || cut.kept > 0.5) return [];
  const text = `The cut keeps only ${rounded(100 * cut.kept)}% of the weight.`;
  return [{ grade, text, remedy: 'The cut is the cause: widen it, or sample again with it as a prior.' }];
}

/** Chains that sat on one point for much of their length, or that lie far below the others in likelihood. */
export function stuckChains(chain: Chain, indices: readonly number[]): Cause[] {
  const { weights, minusLogPosterior } = chain;
  const [parts, totals, numbers] = [segments(chain.lengths), totalsOf(chain), numbersOf(chain)];
  const probes = indices.slice(0, 3).map((index) => chain.column(index));
  const levels = parts.map(([start, end], c) =>
    minusLogPosterior ? dot(weights.subarray(start, end), minusLogPosterior.subarray(start, end)) / totals[c] : 0,
  );
  const usual = Math.min(median(levels) ?? 0, parts.length === 2 ? Math.min(...levels) : Infinity);
  const uneven = isUneven(chain);
  const texts = parts.map(([start, end], c) => {
    let [longest, stay] = [0, 0];
    for (let i = start; i < end; i++) {
      let still = i > start;
      for (let k = 0; still && k < probes.length; k++) still = probes[k][i] === probes[k][i - 1];
      stay = (still ? stay : 0) + weights[i];
      if (stay > longest) longest = stay;
    }
    const share = longest / totals[c];
    if (!uneven && share > 0.25 && Math.max(end - start, totals[c]) > 200)
      return `Chain ${numbers[c]} is stuck: ${Math.round(100 * share)}% of its weight is on one point.`;
    const gap = levels[c] - usual;
    return gap > 10 + indices.length
      ? `Chain ${numbers[c]} is stuck away from the others: its −ln posterior is ${rounded(gap)} higher.`
      : '';
  });
  const places = range(0, parts.length).filter((c) => texts[c]);
  const remedy = places.length < parts.length ? leaveOut(chain, places) : 'Start again, with smaller steps.';
  return places.map((c) => ({ grade: 'bad', text: texts[c], remedy }));
}

/** Fewer rows than this may repeat one value by chance. */
const LEAST_ROWS = 20;

/** Parameters that differ between chains, but never move within one. */
export function frozenParameters(chain: Chain, indices: readonly number[]): { frozen: number[]; causes: Cause[] } {
  const parts = segments(chain.lengths).filter(([start, end]) => end - start >= LEAST_ROWS);
  const isStill = (index: number) => (part: number[]) => {
    // Nearly every parameter moves within its first rows.
    const still = (end: number) => chain.column(index, part[0], end).every((value, _, [first]) => value === first);
    return still(part[0] + LEAST_ROWS) && still(part[1]);
  };
  const frozen = parts.length > 1 ? indices.filter((index) => parts.every(isStill(index))) : [];
  const names = listed(frozen.map((index) => chain.parameters[index].name));
  const cause: Cause = {
    grade: 'bad',
    text: `${names} never move${frozen.length > 1 ? '' : 's'} within a chain: each chain keeps the value that it started with.`,
    remedy: `A longer run will not help. Give ${names} a proposal that is not zero, or fix ${frozen.length > 1 ? 'them' : 'it'}.`,
  };
  return { frozen, causes: frozen.length ? [cause] : [] };
}

const LEAST_SORTED = 100;

/** A column that never turns back, as no chain's does. */
export function sortedRows(chain: Chain, indices: readonly number[]): Cause[] {
  const isSorted = (values: Float64Array) => {
    const sign = Math.sign(values[values.length - 1] - values[0]);
    return sign !== 0 && values.every((value, i) => i === 0 || sign * (value - values[i - 1]) >= 0);
  };
  const [rows] = chain.lengths;
  if (rows < LEAST_SORTED) return [];
  const canBe = (index: number) => new Set(chain.column(index, 0, LEAST_SORTED)).size > LEAST_SORTED / 4;
  const index = indices.find(
    (index) => canBe(index) && isSorted(chain.column(index, 0, LEAST_SORTED)) && isSorted(chain.column(index, 0, rows)),
  );
  const byLikelihood = chain.minusLogPosterior && isSorted(chain.minusLogPosterior.subarray(0, rows));
  if (index === undefined && !byLikelihood) return [];
  const name = index === undefined ? 'their likelihood' : chain.parameters[index].name;
  const remedy = `A longer run will not help. Give the rows in the order of their steps${index === undefined ? '' : `; or, if ${name} is only a counter, load the other parameters (--load-only)`}.`;
  return [
    { grade: 'bad', text: `The rows are sorted by ${name}, so convergence cannot be judged from their order.`, remedy },
  ];
}

/** A chain with less than this share of the longest's steps is a trial. */
const SHORT = 0.2;

export function shortChains(chain: Chain): number[] {
  const steps = chain.weights.every(Number.isInteger) ? totalsOf(chain) : chain.lengths;
  const longest = steps.reduce((a, b) => Math.max(a, b));
  return range(0, steps.length).filter((c) => steps[c] < SHORT * longest);
}
