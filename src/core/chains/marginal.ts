import { extent, range } from '../numerics/matrix';
import { type Autocorrelation, smoothingSize } from './autocorrelation';
import { isMarkov, type Parameter, type Sampler } from './chain';
import { type Curve, curveOf, OUTLINE_SHARES, type Outline, outlineOf, positionOf, scaleOf } from './island';
import { filterSample, type Moments, momentsOf, type Sample, totalWeight } from './moments';
import { type Rank, ranksOf } from './quantiles';
import { OPEN_EDGES } from './smoothing';
import { type Bars, barsOf, gapsIn } from './support';

/** Probabilities at which limits are given. */
export const LEVELS = [0.68, 0.95, 0.99] as const;

export interface Island extends Outline {
  /** It has the rows from the first of these, up to the second. */
  window: [number, number];
  /** Of the whole sample's weight. */
  share: number;
  scale: number;
  curve: Curve;
}

/** One parameter's distribution. */
export interface Marginal extends Moments, Autocorrelation, Outline {
  median: number;
  smoothingSize: number;
  /** In order. There is one, unless wide gaps divide the sample. */
  islands: Island[];
  bars?: Bars;
  /** The quantiles that most limits need, by the share of weight below them. */
  ranks: Map<number, Rank>;
}

const SHARES = [...new Set([...OUTLINE_SHARES, ...LEVELS.flatMap((p) => [1 - p, p, (1 - p) / 2, (1 + p) / 2])])];
const MAX_DIVISIONS = 2;

function measure(sample: Sample, moments: Moments) {
  const found = ranksOf(sample, SHARES, [moments.min, moments.max]);
  const ranks = new Map(SHARES.map((share, k) => [share, found[k]]));
  const quantile = (share: number) => (ranks.get(share) as Rank).value;
  return { sample, moments, ranks, quantile, scale: scaleOf(quantile, moments) };
}

/** `size` is the whole sample's, and `least` the width that a part with none of its own is given. */
function islandsOf(
  whole: ReturnType<typeof measure>,
  parameter: Parameter,
  size: number,
  least: number,
  divisions = 0,
): Island[] {
  const { sample, moments, quantile } = whole;
  const gaps = divisions < MAX_DIVISIONS && whole.scale > least ? gapsIn(sample, size) : [];
  if (gaps.length === 0) {
    const scale = whole.scale > 1e-9 * least ? whole.scale : least;
    const outline = outlineOf(quantile, moments, parameter, scale, moments.max > moments.min ? size : 0);
    return [
      {
        ...outline,
        window: [-Infinity, Infinity],
        share: 1,
        scale,
        curve: curveOf(sample, moments, outline, scale, size),
      },
    ];
  }
  const limits = [-Infinity, ...gaps, Infinity];
  let before = 0;
  return range(0, gaps.length + 1).flatMap((k) => {
    const part = filterSample(sample, (value) => value >= limits[k] && value < limits[k + 1]);
    const share = totalWeight(part.weights) / totalWeight(sample.weights);
    const below = before;
    before += share;
    const inner = islandsOf(
      measure(part, momentsOf(part)),
      { ...parameter, periodic: false },
      size * share,
      least,
      divisions + 1,
    );
    return inner.map(
      ({ curve, window, ...island }): Island => ({
        ...island,
        window: [Math.max(window[0], limits[k]), Math.min(window[1], limits[k + 1])],
        share: island.share * share,
        curve: {
          ...curve,
          density: curve.density.map((value) => value * share),
          shares: curve.shares.map((value) => value * share),
          below: below + curve.below * share,
        },
      }),
    );
  });
}

/** The sample must be finite and must vary. */
export function marginalOf(
  sample: Sample,
  moments: Moments,
  correlation: Autocorrelation,
  parameter: Parameter,
  sampler: Sampler,
): Marginal {
  const whole = measure(sample, moments);
  const size = isMarkov(sampler) ? smoothingSize(sample, whole.scale, correlation.length) : correlation.effectiveSize;
  const common = { ...moments, ...correlation, median: whole.quantile(0.5), smoothingSize: size, ranks: whole.ranks };
  const bars = barsOf(sample);
  if (bars) {
    const margin = Math.max(0.7 * bars.step, 0.05 * (moments.max - moments.min));
    return {
      ...common,
      range: [moments.min - margin, moments.max + margin],
      edges: OPEN_EDGES,
      stated: OPEN_EDGES,
      islands: [],
      bars,
    };
  }
  const islands = islandsOf(whole, parameter, size, 1e-3 * whole.scale);
  const [first, last] = [islands[0], islands[islands.length - 1]];
  return {
    ...common,
    islands,
    range: [first.range[0], last.range[1]],
    edges: { ...first.edges, atUpper: last.edges.atUpper },
    stated: { ...first.stated, atUpper: last.stated.atUpper },
  };
}

/** A bar's width, in steps. */
const BAR_WIDTH = 0.7;
export const barWidthOf = ({ values, step }: Bars) =>
  Math.max(BAR_WIDTH * step, 0.005 * (values[values.length - 1] - values[0]));

/** The density as x, y pairs to draw, with a peak of 1. It comes down to zero between islands, and between bars. */
export function profileOf({ islands, bars }: Marginal): Float64Array {
  const pairs: number[] = [];
  bars?.values.forEach((value, k) => {
    const [left, right] = [-0.5, 0.5].map((side) => value + side * barWidthOf(bars));
    pairs.push(left, 0, left, bars.shares[k], right, bars.shares[k], right, 0);
  });
  islands.forEach(({ curve }, k) => {
    if (k > 0) pairs.push(curve.lower, 0);
    curve.density.forEach((value, cell) => pairs.push(positionOf(curve, cell), value));
    if (k + 1 < islands.length) pairs.push(curve.upper, 0);
  });
  const peak = extent(pairs.filter((_, p) => p % 2))[1];
  return Float64Array.from(pairs, (value, p) => (p % 2 ? value / peak : value));
}

function seenRange({ curve, edges, range: [low, high] }: Island): [number, number] {
  const least = 0.004 * extent(curve.density)[1];
  const seen = (value: number) => value > least;
  const [first, last] = [curve.density.findIndex(seen), curve.density.findLastIndex(seen)].map((cell) =>
    positionOf(curve, cell),
  );
  const margin = 0.02 * (last - first);
  return [
    edges.atLower || edges.periodic ? low : Math.max(low, first - margin),
    edges.atUpper || edges.periodic ? high : Math.min(high, last + margin),
  ];
}

/** An island with less of the weight than this is shown only if it does not shrink the rest more than so many times. */
const MINOR_SHARE = 0.05;
const MOST_SHRINKING = 4;

/** The range for a figure: where the curve can be seen, and out to an edge. It takes in `wanted` as far as the bulk reaches. */
export function visibleRange({ islands, range: whole }: Marginal, wanted: readonly number[]): [number, number] {
  if (islands.length === 0) return whole;
  const largest = Math.max(...islands.map(({ share }) => share));
  const major = islands.filter(({ share }) => share >= Math.min(MINOR_SHARE, largest));
  const [low, high] = extent(major.flatMap(seenRange));
  const reach = (MOST_SHRINKING - 1) * (high - low);
  const shown = islands.filter(
    (island) => major.includes(island) || (island.range[0] > low - reach && island.range[1] < high + reach),
  );
  const [least, most] = extent(shown.flatMap((part) => part.range));
  const [from, to] = extent([
    ...shown.flatMap(seenRange),
    ...wanted.map((value) => Math.max(least, Math.min(most, value))),
  ]);
  // A narrow peak must stand clear of the frame.
  const margin = shown.length > 1 ? 0.06 * (to - from) : 0;
  return [from - (shown[0].stated.atLower ? 0 : margin), to + (shown[shown.length - 1].stated.atUpper ? 0 : margin)];
}
