// The density gives a limit its shape. The samples decide whether it holds what it says, and move its ends if not.
import { bisectLeft, bisectRight } from 'd3-array';
import { extent, range, sum } from '../numerics/matrix';
import { cellsOf, type Interval, type LimitType, shapeOf } from './limit-shape';
import { LEVELS, type Marginal } from './marginal';
import { type Sample, totalWeight } from './moments';
import { type Rank, ranksOf } from './quantiles';
import { type Bars, typicalValues } from './support';

export interface Limit {
  level: number;
  lower: number;
  upper: number;
  type: LimitType;
  /** The pieces, if there are several. `lower` and `upper` are then their outermost ends. */
  intervals?: Interval[];
  /** The share of the weight inside. It exceeds the level where one value holds much of it. */
  share: number;
  /** Rounding its ends by more than this would change what it holds. */
  resolution?: number;
}

export const piecesOf = ({ lower, upper, intervals }: Limit): Interval[] => intervals ?? [[lower, upper]];

/** The ends that are not at an edge. */
export const freeEndsOf = (limit: Limit): number[] =>
  ({
    'two-tail': piecesOf(limit).flat(),
    'upper-limit': [limit.upper],
    'lower-limit': [limit.lower],
    unconstrained: [],
  })[limit.type];

export const holds = (limit: Limit, value: number) =>
  piecesOf(limit).some(([lower, upper]) => value >= lower && value <= upper);

function limitFrom(level: number, type: Limit['type'], pieces: readonly [Rank, Rank][]): Limit {
  const joined: [Rank, Rank][] = [];
  for (const [start, end] of pieces) {
    const last = joined.at(-1);
    if (last && start.value <= last[1].value) last[1] = end;
    else joined.push([start, end]);
  }
  const intervals = joined.map(([start, end]): Interval => [start.value, end.value]);
  return {
    level,
    lower: intervals[0][0],
    upper: intervals[intervals.length - 1][1],
    type,
    ...(intervals.length > 1 && { intervals }),
    share: Math.min(1, sum(joined.map(([start, end]) => end.through - start.below))),
  };
}

/** The likeliest values that together hold the level. Neighbours among them are one piece. */
function discreteLimit({ values, shares }: Bars, level: number): Limit {
  const chosen = new Set<number>();
  let held = 0;
  for (const k of range(0, values.length).sort((a, b) => shares[b] - shares[a])) {
    if (held >= level - 1e-12) break;
    chosen.add(k);
    held += shares[k];
  }
  const rankAt = (k: number) => ({
    value: values[k],
    below: sum(shares.subarray(0, k)),
    through: sum(shares.subarray(0, k + 1)),
  });
  const [starts, ends] = [-1, 1].map((side) =>
    range(0, values.length).filter((k) => chosen.has(k) && !chosen.has(k + side)),
  );
  return limitFrom(
    level,
    'two-tail',
    starts.map((start, k) => [rankAt(start), rankAt(ends[k])]),
  );
}

/** Ends at equal density stand while the weight between them is within this many Monte Carlo errors of the level. */
const TOLERANCE = 2;

/** The limit with its ends at the crossings, if it holds the level and lies among the samples. */
function atCrossings(
  { min, max, smoothingSize, ranks }: Marginal,
  { values, weights }: Sample,
  crossings: Interval[],
  level: number,
) {
  const counts = [...ranks.values()].every(({ value }) => Number.isInteger(value));
  const pieces = crossings.map(([from, to]): [Rank, Rank] => {
    const [lower, upper] = counts ? [Math.ceil(from), Math.floor(to)] : [from, to];
    let inside = 0;
    for (let i = 0; i < values.length; i++)
      inside += weights[i] * (Number(values[i] >= lower) & Number(values[i] <= upper));
    const share = inside / totalWeight(weights);
    return [
      { value: Math.max(lower, min), below: 0, through: 0 },
      { value: Math.min(upper, max), below: share, through: share },
    ];
  });
  const limit = limitFrom(level, 'two-tail', pieces);
  return Math.abs(limit.share - level) < TOLERANCE * Math.sqrt((level * (1 - level)) / smoothingSize)
    ? limit
    : undefined;
}

/** Rounding may move an end past this share of the weight, but never past most of a tail. */
const MOST_MOVED = 0.04;

/** `sorted` are values of equal weight. */
function resolutionOf(limit: Limit, sorted: Float64Array): number {
  const reach = Math.ceil(Math.min(MOST_MOVED, 0.4 * (1 - limit.level)) * sorted.length);
  const distances = freeEndsOf(limit).flatMap((end) => {
    const [before, after] = [bisectLeft(sorted, end), bisectRight(sorted, end)];
    return [end - sorted[before - reach], sorted[after + reach - 1] - end];
  });
  return extent(distances)[0];
}

/** One for each of LEVELS. */
export function limitsOf(marginal: Marginal, sample: Sample): Limit[] {
  const { bars, ranks, min, max } = marginal;
  if (bars) return LEVELS.map((level) => discreteLimit(bars, level));
  const cells = cellsOf(marginal);
  const shapes = LEVELS.map((level) => shapeOf(marginal, cells, level));
  const crossed = shapes.map(({ crossings }, k) => crossings && atCrossings(marginal, sample, crossings, LEVELS[k]));
  const wanted = shapes
    .flatMap(({ pieces }, k) => (crossed[k] ? [] : pieces.flat()))
    .filter((share) => share > 0 && share < 1 && !ranks.has(share));
  const found = ranksOf(sample, wanted, [min, max]);
  const sorted = typicalValues(sample);
  return shapes.map(({ type, pieces }, k) => {
    // A limit that runs into an edge ends at it.
    const toEdge = type !== 'two-tail';
    const rankAt = (share: number): Rank => {
      if (share <= 0) return { value: toEdge ? Math.min(min, marginal.range[0]) : min, below: 0, through: 0 };
      if (share >= 1) return { value: toEdge ? Math.max(max, marginal.range[1]) : max, below: 1, through: 1 };
      return ranks.get(share) ?? found[wanted.indexOf(share)];
    };
    const limit =
      crossed[k] ??
      limitFrom(
        LEVELS[k],
        type,
        pieces.map(([from, to]) => [rankAt(from), rankAt(to)]),
      );
    return { ...limit, resolution: resolutionOf(limit, sorted) };
  });
}
