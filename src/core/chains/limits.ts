// The density decides what shape a limit has. The samples decide whether it holds what it says, and move its ends if not.
import { concatenate, extent, range, sum, vector } from '../numerics/matrix';
import { normalQuantile } from '../numerics/special';
import { positionOf } from './island';
import { LEVELS, type Marginal } from './marginal';
import { type Sample, totalWeight } from './moments';
import { type Rank, ranksOf } from './quantiles';
import type { Bars } from './support';

export type Interval = [lower: number, upper: number];

export interface Limit {
  level: number;
  lower: number;
  upper: number;
  /** An upper limit is quoted as x < upper, a lower limit as x > lower. */
  type: 'two-tail' | 'upper-limit' | 'lower-limit' | 'unconstrained';
  /** The pieces, if there are several. `lower` and `upper` are then their outermost ends. */
  intervals?: Interval[];
  /** The share of the weight inside. It exceeds the level where one value holds much of it. */
  share: number;
}

export const piecesOf = ({ lower, upper, intervals }: Limit): Interval[] => intervals ?? [[lower, upper]];

export const holds = (limit: Limit, value: number) =>
  piecesOf(limit).some(([lower, upper]) => value >= lower && value <= upper);

/** All the islands' cells, in order. */
interface Cells {
  positions: Float64Array;
  density: Float64Array;
  /** The smoothed weight in each cell. */
  areas: Float64Array;
  /** The share of the weight below each cell's centre. */
  below: Float64Array;
}

function cellsOf({ islands }: Marginal): Cells {
  const parts = islands.map(({ curve }, k) => {
    let running = curve.below;
    const positions = vector(curve.density.length, (cell) => positionOf(curve, cell));
    const below = curve.shares.map((share) => (running += share) - share / 2);
    // An empty cell on each side that faces another island.
    const padded = (values: Float64Array, before: number, after: number) =>
      Float64Array.from([...(k > 0 ? [before] : []), ...values, ...(k + 1 < islands.length ? [after] : [])]);
    return {
      positions: padded(positions, curve.lower, curve.upper),
      density: padded(curve.density, 0, 0),
      areas: padded(
        curve.density.map((value) => (value * (curve.upper - curve.lower)) / curve.density.length),
        0,
        0,
      ),
      below: padded(below, curve.below, running),
    };
  });
  const joined = (key: keyof Cells) => concatenate(parts.map((part) => part[key]));
  return { positions: joined('positions'), density: joined('density'), areas: joined('areas'), below: joined('below') };
}

/** The height above which the curve holds `level` of the weight, between the heights of neighbouring cells. */
function enclosingHeight({ density, areas }: Cells, level: number): number {
  const outside = Math.max(0, 1 - level / sum(areas));
  const [{ value, below, through }] = ranksOf({ values: density, weights: areas }, [outside]);
  const next = density.reduce((least, height) => (height > value && height < least ? height : least), Infinity);
  return next < Infinity && through > below ? value + ((outside - below) / (through - below)) * (next - value) : value;
}

/** An end of a piece: where it is, and the share of the weight below it. */
interface End {
  at: number;
  below: number;
}

type Stretch = [End, End];

/** The stretches where the density is above `height`. One that reaches the first or last cell takes in all beyond. */
function stretchesAbove({ positions, density, below }: Cells, height: number): Stretch[] {
  const ends: End[] = density[0] >= height ? [{ at: positions[0], below: 0 }] : [];
  for (let i = 0; i + 1 < density.length; i++) {
    if (density[i] >= height === density[i + 1] >= height) continue;
    const between = (values: Float64Array) =>
      values[i] + ((height - density[i]) / (density[i + 1] - density[i])) * (values[i + 1] - values[i]);
    ends.push({ at: between(positions), below: between(below) });
  }
  if (ends.length % 2) ends.push({ at: positions[positions.length - 1], below: 1 });
  return range(0, ends.length / 2).map((k) => [ends[2 * k], ends[2 * k + 1]]);
}

/** A valley is real if its density is below this share of that on each side, by this many errors. */
const VALLEY_DEPTH = 0.7;
const VALLEY_SIGNIFICANCE = 4.5;
/** An outlying piece is real if it has this many effective samples, and this share of what the limit leaves out. */
const PIECE_SAMPLES = 8;
const PIECE_SHARE = 0.1;

const weightOf = ([start, end]: Stretch) => end.below - start.below;
const lengthOf = ([start, end]: Stretch) => end.at - start.at;

/** How surely a piece is denser than the valley beside it, in errors, by the likelihood ratio of their counts. */
function contrast(piece: Stretch, valley: Stretch, size: number): number {
  const even = (weightOf(piece) + weightOf(valley)) / (lengthOf(piece) + lengthOf(valley));
  if (!(weightOf(valley) * lengthOf(piece) < VALLEY_DEPTH * weightOf(piece) * lengthOf(valley))) return 0;
  const term = (own: Stretch) => weightOf(own) * Math.log(weightOf(own) / (even * lengthOf(own))) || 0;
  return Math.sqrt(Math.max(0, 2 * size * (term(piece) + term(valley))));
}

/** The same without the valleys and the bumps that noise would make. The least sure valley is filled first. */
function realPieces(stretches: readonly Stretch[], level: number, size: number): Stretch[] {
  const merged = [...stretches];
  while (merged.length > 1) {
    const sureness = merged.slice(1).map((right, k) => {
      const valley: Stretch = [merged[k][1], right[0]];
      return Math.min(contrast(merged[k], valley, size), contrast(right, valley, size));
    });
    const k = sureness.indexOf(Math.min(...sureness));
    if (sureness[k] > VALLEY_SIGNIFICANCE) break;
    merged.splice(k, 2, [merged[k][0], merged[k + 1][1]]);
  }
  const least = Math.min(Math.max(...merged.map(weightOf)), Math.max(PIECE_SAMPLES / size, PIECE_SHARE * (1 - level)));
  return merged.filter((piece) => weightOf(piece) >= least);
}

/** Moves the free ends until the pieces hold `level`: outwards in proportion to the room there, inwards to each piece's weight. */
function calibrated(pieces: Interval[], level: number): Interval[] {
  const held = sum(pieces.map(([from, to]) => to - from));
  const pulls = pieces.map(([from, to], k): Interval => {
    if (held < level)
      return [k ? (from - pieces[k - 1][1]) / 2 : from, k + 1 < pieces.length ? (pieces[k + 1][0] - to) / 2 : 1 - to];
    const free = [from > 0 || to === 1, to < 1 || from === 0].map(Number);
    return [(free[0] * (to - from)) / sum(free), (free[1] * (to - from)) / sum(free)];
  });
  const step = (level - held) / sum(pulls.flat());
  return pieces.map(([from, to], k) => [from - step * pulls[k][0], to + step * pulls[k][1]]);
}

interface Shape {
  type: Limit['type'];
  /** As shares of the weight. */
  pieces: Interval[];
  /** Where the density crosses the limit's height, for a limit that is set by it. */
  crossings?: Interval[];
}

/** GetDist's rule for one- and two-tailed limits, but for a limit of several pieces. */
function shapeOf({ edges, stated, smoothingSize, ranks }: Marginal, cells: Cells, level: number): Shape {
  const { positions, density } = cells;
  const [first, last, peak] = [density[0], density[density.length - 1], extent(density)[1]];
  // Where tails beyond the cells are needed, the height is as good as zero.
  const height = Math.max(enclosingHeight(cells, level), 1e-6 * peak);
  const pieces = realPieces(stretchesAbove(cells, height), level, smoothingSize);
  const equalDensity: Shape = {
    type: 'two-tail',
    pieces: calibrated(
      pieces.map(([start, end]) => [start.below, end.below]),
      level,
    ),
    crossings: pieces.map(([start, end]) => [start.at, end.at]),
  };
  if (pieces.length > 1) return equalDensity;

  const equalTails: Shape = { type: 'two-tail', pieces: [[(1 - level) / 2, (1 + level) / 2]] };
  const isHigh = Math.min(first, last) > peak * Math.exp(-0.5 * normalQuantile((1 - level) / 2) ** 2);
  const fills = (edges.periodic || (edges.atLower && edges.atUpper)) && (isHigh || Math.min(first, last) >= height);
  if (fills && (edges.periodic || (stated.atLower && stated.atUpper)))
    return { type: 'unconstrained', pieces: [[0, 1]] };
  // Samples that fill an unstated range do not show that it was the prior's.
  if (fills && !stated.atLower && !stated.atUpper) return equalTails;
  const [atLower, atUpper] = [edges.atLower && pieces[0][0].below === 0, edges.atUpper && pieces[0][1].below === 1];
  if (atLower && !(atUpper && stated.atUpper)) return { type: 'upper-limit', pieces: [[0, level]] };
  if (atUpper) return { type: 'lower-limit', pieces: [[1 - level, 1]] };

  const [atLow, atHigh] = equalTails.pieces[0].map((share) => {
    const { value } = ranks.get(share) as Rank;
    const cell = positions.findIndex((position) => position >= value);
    if (cell <= 0) return cell ? last : first;
    return (
      density[cell] +
      ((value - positions[cell]) / (positions[cell - 1] - positions[cell])) * (density[cell - 1] - density[cell])
    );
  });
  return Math.abs(atLow - atHigh) < 0.05 * peak ? equalTails : equalDensity;
}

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
  return shapes.map(({ type, pieces }, k) => {
    // A limit that runs into an edge ends at it.
    const toEdge = type !== 'two-tail';
    const rankAt = (share: number): Rank => {
      if (share <= 0) return { value: toEdge ? Math.min(min, marginal.range[0]) : min, below: 0, through: 0 };
      if (share >= 1) return { value: toEdge ? Math.max(max, marginal.range[1]) : max, below: 1, through: 1 };
      return ranks.get(share) ?? found[wanted.indexOf(share)];
    };
    return (
      crossed[k] ??
      limitFrom(
        LEVELS[k],
        type,
        pieces.map(([from, to]) => [rankAt(from), rankAt(to)]),
      )
    );
  });
}
