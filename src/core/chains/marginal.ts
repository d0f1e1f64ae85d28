import { extent, range, sum } from '../numerics/matrix';
import { type Autocorrelation, autocorrelationOf, smoothingSize } from './autocorrelation';
import { bandwidth1d } from './bandwidth';
import { isMarkov, type Parameter, type Sampler } from './chain';
import { kishSize, type Moments, type Sample } from './moments';
import { quantiles } from './quantiles';
import { type Edges, kernelOf, smooth } from './smoothing';

/** Probabilities at which limits are given. */
export const LEVELS = [0.68, 0.95, 0.99] as const;

/** A density at the centres of equal cells from `lower` to `upper`, with a peak of 1. */
export interface Curve {
  lower: number;
  upper: number;
  density: Float64Array;
}

/** One parameter's distribution. The conventions are GetDist's; docs/chains.md states them. */
export interface Marginal extends Moments, Autocorrelation {
  /** Where the weight lies, with a margin. An end at an active bound is that bound. */
  range: [number, number];
  edges: Edges;
  /** A deviation that heavy tails and several modes do not inflate. */
  scale: number;
  smoothingSize: number;
  curve: Curve;
  /** The quantiles that limits need, by the share of weight below them. */
  quantiles: Map<number, number>;
}

const CELLS = 512;
const DECILES = range(1, 10).map((k) => k / 10);
const SHARES = [0.001, 0.999, ...DECILES, ...LEVELS.flatMap((p) => [1 - p, p, (1 - p) / 2, (1 + p) / 2])];

function workingScale(steps: number[], sd: number): number {
  // 1.049 deviations hold the central 40% of a Gaussian.
  const spans = steps.slice(4).map((value, i) => (value - steps[i]) / 1.049);
  const narrowest = Math.min(...spans);
  // Much of the weight on one value leaves no width to go by.
  if (!(narrowest > 1e-9 * sd)) return sd;
  return spans.every((span) => span > sd && span < (1.5 / 1.049) * narrowest) ? narrowest : Math.min(sd, narrowest);
}

function histogramOf({ values, weights }: Sample, lower: number, perUnit: number): Float64Array {
  const histogram = new Float64Array(CELLS);
  for (let i = 0; i < values.length; i++) {
    const position = (values[i] - lower) * perUnit;
    if (position >= 0 && position < CELLS) histogram[position | 0] += weights[i];
  }
  return histogram;
}

function curveOf(sample: Sample, marginal: Omit<Marginal, 'curve'>): Curve {
  const {
    range: [low, high],
    edges,
    min,
    max,
    scale,
    smoothingSize: size,
  } = marginal;
  const span = high - low;
  const lower = edges.atLower || edges.periodic ? low : Math.max(Math.min(low, min), low - span / 2) - span / 10;
  const upper = edges.atUpper || edges.periodic ? high : Math.min(Math.max(high, max), high + span / 2) + span / 10;
  const perUnit = (CELLS - 1e-9) / (upper - lower);
  const histogram = histogramOf(sample, lower, perUnit);
  const total = sum(histogram);
  for (let i = 0; i < CELLS; i++) histogram[i] /= total;

  let width = bandwidth1d(histogram, size) * (upper - lower);
  if (!(width > 0.01 * size ** -0.2 * span)) width = 1.06 * scale * size ** -0.2;
  // The bias correction makes the estimate of higher order, so it bears a wider kernel.
  width = Math.min(width * size ** (1 / 5 - 1 / 9), span / 4);
  const density = smooth({ rows: 1, cols: CELLS, data: histogram }, kernelOf(CELLS, width * perUnit, edges));
  const peak = extent(density)[1];
  return { lower, upper, density: density.map((value) => value / peak) };
}

/** The sample must be finite and must vary. */
export function marginalOf(
  sample: Sample,
  moments: Moments,
  { lower, upper, periodic }: Parameter,
  sampler: Sampler,
): Marginal {
  const { min, max, sd } = moments;
  const found = quantiles(sample, SHARES, [min, max]);
  const [low, high] = found;
  const scale = workingScale([min, ...found.slice(2, 2 + DECILES.length), max], sd);
  // A bound that samples pass by more than printing explains is no edge of theirs.
  const slack = 0.05 * scale;
  const wraps = Boolean(periodic) && Number.isFinite(upper - lower);
  const edges = {
    atLower: !wraps && low >= lower - slack && (low - lower <= 0.8 * scale || min - lower <= 0.4 * scale),
    atUpper: !wraps && high <= upper + slack && (upper - high <= 0.8 * scale || upper - max <= 0.4 * scale),
    periodic: wraps,
  };
  const markov = isMarkov(sampler);
  const correlation = markov
    ? autocorrelationOf(sample, moments)
    : { effectiveSize: kishSize(sample.weights), length: 1 };
  const marginal: Omit<Marginal, 'curve'> = {
    ...moments,
    ...correlation,
    range: [edges.atLower || wraps ? lower : low - 0.8 * scale, edges.atUpper || wraps ? upper : high + 0.8 * scale],
    edges,
    scale,
    smoothingSize: markov ? smoothingSize(sample, scale, correlation.length) : correlation.effectiveSize,
    quantiles: new Map(SHARES.map((share, i) => [share, found[i]])),
  };
  return { ...marginal, curve: curveOf(sample, marginal) };
}

export function positionOf({ lower, upper, density }: Curve, cell: number): number {
  return lower + ((cell + 0.5) * (upper - lower)) / density.length;
}

export function densityAt({ lower, upper, density }: Curve, x: number): number {
  const cell = Math.max(0, Math.min(density.length - 1, ((x - lower) / (upper - lower)) * density.length - 0.5));
  const left = Math.min(density.length - 2, Math.floor(cell));
  return density[left] + (cell - left) * (density[left + 1] - density[left]);
}

/** The range for a figure: where the curve can be seen, and out to an active bound. */
export function visibleRange({ curve, edges, range: [low, high] }: Marginal): [number, number] {
  const seen = (value: number) => value > 0.004;
  const [first, last] = [curve.density.findIndex(seen), curve.density.findLastIndex(seen)].map((cell) =>
    positionOf(curve, cell),
  );
  const margin = 0.02 * (last - first);
  return [
    edges.atLower || edges.periodic ? low : Math.max(low, first - margin),
    edges.atUpper || edges.periodic ? high : Math.min(high, last + margin),
  ];
}
