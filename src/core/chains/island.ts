// The density of one connected part of a sample. The conventions are GetDist's; docs/chains.md states them.
import { range, sum } from '../numerics/matrix';
import { bandwidth1d } from './bandwidth';
import type { Parameter } from './chain';
import { type Moments, type Sample, totalWeight } from './moments';
import { type Edges, kernelOf, smooth } from './smoothing';

/** Equal cells from `lower` to `upper`. */
export interface Curve {
  lower: number;
  upper: number;
  /** Probability per unit of the parameter, at each cell's centre. */
  density: Float64Array;
  /** The share of the sample's weight in each cell, and below the first. */
  shares: Float64Array;
  below: number;
}

export interface Outline {
  /** Where the bulk of the weight lies, with a margin. An end at an edge is that edge. */
  range: [number, number];
  /** Edges are active bounds, and places where the samples stop short although nothing states a bound. */
  edges: Edges;
  /** Which of them are stated. */
  stated: Pick<Edges, 'atLower' | 'atUpper'>;
}

const CELLS = 512;
const DECILES = range(1, 10).map((k) => k / 10);
/** Pairs of these tell whether the samples thin out towards an end. */
const NEAR_END = [0.005, 0.02, 0.08, 0.32];
/** The quantiles that `scaleOf` and `outlineOf` need. */
export const OUTLINE_SHARES = [0.001, 0.999, ...DECILES, ...NEAR_END, ...NEAR_END.map((share) => 1 - share)];

export type Quantile = (share: number) => number;

/** A deviation that heavy tails and several modes do not inflate. */
export function scaleOf(quantile: Quantile, { min, max, sd }: Moments): number {
  const steps = [min, ...DECILES.map(quantile), max];
  // 1.049 deviations hold the central 40% of a Gaussian.
  const spans = steps.slice(4).map((value, i) => (value - steps[i]) / 1.049);
  const narrowest = Math.min(...spans);
  // Much of the weight on one value leaves no width to go by.
  if (!(narrowest > 1e-9 * (steps[9] - steps[1])) || narrowest < 1e-100) return sd;
  return spans.every((span) => span > sd && span < (1.5 / 1.049) * narrowest) ? narrowest : Math.min(sd, narrowest);
}

/** With fewer rows in the first share, or in the sample, a Gaussian's tail too often ends early by chance. */
const SAMPLES_NEAR_END = 25;
const LEAST_SAMPLES = 200;

/**
 * `depth` is the distance from an end within which a share of the weight lies. At a hard edge the first share takes a third
 * of the room of the next three; in a Gaussian's tail it takes more than they do.
 */
function stopsShort(depth: Quantile, scale: number, size: number): boolean {
  if (size < LEAST_SAMPLES) return false;
  const k = Math.min(NEAR_END.length - 2, NEAR_END.filter((share) => share * size < SAMPLES_NEAR_END).length);
  const [first, next] = [depth(NEAR_END[k]), depth(NEAR_END[k + 1])];
  // An edge where the density is a twentieth of the peak's changes nothing.
  return first <= 0.55 * (next - first) && first * 0.02 < NEAR_END[k] * scale;
}

/** Tails are followed for this many times the distance between the first and the last decile. */
const REACH = 5;

export function outlineOf(
  quantile: Quantile,
  { min, max }: Moments,
  { lower, upper, periodic }: Parameter,
  scale: number,
  size: number,
): Outline {
  const reach = REACH * Math.max(scale, quantile(0.9) - quantile(0.1));
  const low = Math.max(quantile(0.001), quantile(0.1) - reach);
  const high = Math.min(quantile(0.999), quantile(0.9) + reach);
  // A bound that samples pass by more than printing explains is no edge of theirs.
  const slack = 0.05 * scale;
  const stated = {
    atLower: low >= lower - slack && (low - lower <= 0.8 * scale || (min - lower <= 0.4 * scale && low - min < reach)),
    atUpper:
      high <= upper + slack && (upper - high <= 0.8 * scale || (upper - max <= 0.4 * scale && max - high < reach)),
  };
  const wraps = Boolean(periodic) && Number.isFinite(upper - lower);
  const open = { atLower: false, atUpper: false };
  if (wraps && (stated.atLower || stated.atUpper))
    return { range: [lower, upper], edges: { ...open, periodic: true }, stated: open };
  // A bound well clear of a hard edge is not that edge.
  const stops = {
    atLower:
      stopsShort((share) => quantile(share) - min, scale, size) && !(stated.atLower && min - lower < 0.1 * scale),
    atUpper:
      stopsShort((share) => max - quantile(1 - share), scale, size) && !(stated.atUpper && upper - max < 0.1 * scale),
  };
  return {
    range: [
      stops.atLower ? min : stated.atLower ? lower : low - 0.8 * scale,
      stops.atUpper ? max : stated.atUpper ? upper : high + 0.8 * scale,
    ],
    edges: { atLower: stated.atLower || stops.atLower, atUpper: stated.atUpper || stops.atUpper, periodic: false },
    stated: { atLower: stated.atLower && !stops.atLower, atUpper: stated.atUpper && !stops.atUpper },
  };
}

function histogramOf({ values, weights }: Sample, lower: number, perUnit: number) {
  const histogram = new Float64Array(CELLS);
  let below = 0;
  for (let i = 0; i < values.length; i++) {
    const position = (values[i] - lower) * perUnit;
    if (position >= 0 && position < CELLS) histogram[position | 0] += weights[i];
    else if (position < 0) below += weights[i];
  }
  return { histogram, below };
}

export function curveOf(
  sample: Sample,
  { min, max }: Moments,
  { range: [low, high], edges }: Outline,
  scale: number,
  size: number,
): Curve {
  const span = high - low;
  const lower = edges.atLower || edges.periodic ? low : Math.max(Math.min(low, min), low - span / 2) - span / 10;
  const upper = edges.atUpper || edges.periodic ? high : Math.min(Math.max(high, max), high + span / 2) + span / 10;
  const perUnit = (CELLS - 1e-9) / (upper - lower);
  const { histogram, below } = histogramOf(sample, lower, perUnit);
  const [inside, total] = [sum(histogram), totalWeight(sample.weights)];
  const data = histogram.map((weight) => weight / inside);

  let width = bandwidth1d(data, size) * (upper - lower);
  if (!(width > 0.01 * size ** -0.2 * span)) width = 1.06 * scale * size ** -0.2;
  // The bias correction makes the estimate of higher order, so it bears a wider kernel.
  width = Math.min(width * size ** (1 / 5 - 1 / 9), span / 4);
  const smoothed = smooth({ rows: 1, cols: CELLS, data }, kernelOf(CELLS, width * perUnit, edges));
  const unit = (perUnit * inside) / (total * sum(smoothed));
  return {
    lower,
    upper,
    density: smoothed.map((value) => value * unit),
    shares: histogram.map((weight) => weight / total),
    below: below / total,
  };
}

export const positionOf = ({ lower, upper, density }: Curve, cell: number) =>
  lower + ((cell + 0.5) * (upper - lower)) / density.length;
