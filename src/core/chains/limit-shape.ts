// What a parameter's density says of a limit: how many tails and pieces it has, and where they end.
import { concatenate, extent, range, sum, vector } from '../numerics/matrix';
import { normalQuantile } from '../numerics/special';
import { positionOf } from './island';
import type { Marginal } from './marginal';
import { type Rank, ranksOf } from './quantiles';
import type { Edges } from './smoothing';

export type Interval = [lower: number, upper: number];

/** An upper limit is quoted as x < upper, a lower limit as x > lower. */
export type LimitType = 'two-tail' | 'upper-limit' | 'lower-limit' | 'unconstrained';

/** All the islands' cells, in order. */
interface Cells {
  positions: Float64Array;
  density: Float64Array;
  /** The smoothed weight in each cell. */
  areas: Float64Array;
  /** The share of the weight below each cell's centre. */
  below: Float64Array;
}

export function cellsOf({ islands }: Marginal): Cells {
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

/** The stretches where the density is above `height`. One that reaches an edge takes in all the weight there. */
function stretchesAbove(
  { positions, density, below }: Cells,
  height: number,
  { atLower, atUpper, periodic }: Edges,
): Stretch[] {
  const ends: End[] = density[0] >= height ? [{ at: positions[0], below: atLower || periodic ? 0 : below[0] }] : [];
  for (let i = 0; i + 1 < density.length; i++) {
    if (density[i] >= height === density[i + 1] >= height) continue;
    const between = (values: Float64Array) =>
      values[i] + ((height - density[i]) / (density[i + 1] - density[i])) * (values[i + 1] - values[i]);
    ends.push({ at: between(positions), below: between(below) });
  }
  if (ends.length % 2)
    ends.push({ at: positions[positions.length - 1], below: atUpper || periodic ? 1 : below[below.length - 1] });
  return range(0, ends.length / 2).map((k) => [ends[2 * k], ends[2 * k + 1]]);
}

/** A valley is real if its density is below this share of that on each side, by this many errors. */
const VALLEY_DEPTH = 0.7;
const VALLEY_SIGNIFICANCE = 5;
/** An outlying piece is real if it has this many effective samples, and this share of what the limit leaves out. */
const PIECE_SAMPLES = 8;
const PIECE_SHARE = 0.1;

const weightOf = ([start, end]: Stretch) => end.below - start.below;
const lengthOf = ([start, end]: Stretch) => end.at - start.at;

/** How surely a piece is denser than the valley beside it, in errors, by the likelihood ratio of their counts. */
function contrast(piece: Stretch, valley: Stretch, size: number): number {
  const even = (weightOf(piece) + weightOf(valley)) / (lengthOf(piece) + lengthOf(valley));
  if (!(weightOf(valley) * lengthOf(piece) < VALLEY_DEPTH * weightOf(piece) * lengthOf(valley))) return 0;
  const term = (piece: Stretch) => weightOf(piece) * Math.log(weightOf(piece) / (even * lengthOf(piece))) || 0;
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
  type: LimitType;
  /** As shares of the weight. */
  pieces: Interval[];
  /** Where the density crosses the limit's height, for a limit that is set by it. */
  crossings?: Interval[];
}

/** GetDist's rule for one- and two-tailed limits, but for a limit of several pieces. */
export function shapeOf(
  { edges, stated, smoothingSize, ranks, islands }: Marginal,
  cells: Cells,
  level: number,
): Shape {
  const { positions, density } = cells;
  const [first, last, peak] = [density[0], density[density.length - 1], extent(density)[1]];
  // Where tails beyond the cells are needed, the height is as good as zero.
  const height = Math.max(enclosingHeight(cells, level), 1e-6 * peak);
  const stretches = stretchesAbove(cells, height, edges);
  // So far out in one island's tails, the density follows single rows.
  const isSparse = islands.length === 1 && sum(cells.areas) < level;
  const pieces: Stretch[] = isSparse
    ? [[stretches[0][0], stretches[stretches.length - 1][1]]]
    : realPieces(stretches, level, smoothingSize);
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
