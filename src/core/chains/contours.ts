import { contours } from 'd3-contour';
import { extent, type Matrix, sum, zeros } from '../numerics/matrix';
import { bandwidth2d } from './bandwidth';
import { gather } from './chain';
import type { Marginal } from './marginal';
import { allFinite } from './moments';
import { quantiles } from './quantiles';
import { kernelOf, OPEN_EDGES, smooth } from './smoothing';

/** Contours that enclose these probabilities, or that lie this far in χ² below the peak. */
export interface ContourLevels {
  kind: 'probability' | 'chi2';
  values: number[];
}

export const STANDARD_LEVELS: ContourLevels = { kind: 'probability', values: [0.68, 0.95] };

/** Closed rings of x, y pairs. Holes wind the other way. */
export type Region = Float64Array[];

export interface Axis {
  values: Float64Array;
  marginal: Marginal;
}

/** A grid over x and y − slope × x. The shear removes the correlation, so the kernel can follow the grid's axes. */
interface Frame {
  slope: number;
  x: [number, number];
  y: [number, number];
}

const hasEdge = ({ marginal: { edges } }: Axis) => edges.atLower || edges.atUpper || edges.periodic;

function frameOf(x: Axis, y: Axis, typicalRows: Int32Array): Frame {
  const upright = { slope: 0, x: x.marginal.range, y: y.marginal.range };
  if (hasEdge(y) || x.marginal.edges.periodic) return upright;
  let rows = typicalRows;
  let [xs, ys] = [gather(x.values, rows), gather(y.values, rows)];
  if (!allFinite(xs) || !allFinite(ys)) {
    rows = rows.filter((_, i) => Number.isFinite(xs[i] + ys[i]));
    [xs, ys] = [gather(x.values, rows), gather(y.values, rows)];
  }
  const [xMean, yMean] = [sum(xs) / rows.length, sum(ys) / rows.length];
  let xx = 0;
  let xy = 0;
  let yy = 0;
  for (let i = 0; i < rows.length; i++) {
    xx += (xs[i] - xMean) * (xs[i] - xMean);
    xy += (xs[i] - xMean) * (ys[i] - yMean);
    yy += (ys[i] - yMean) * (ys[i] - yMean);
  }
  if (!(xy * xy > 0.04 * xx * yy)) return upright;
  const slope = xy / xx;
  for (let i = 0; i < rows.length; i++) ys[i] -= slope * xs[i];
  const [low, high] = extent(ys);
  // The floor gives exactly proportional parameters a thin line.
  const margin = Math.max(0.12 * (high - low), 0.02 * y.marginal.sd);
  return { slope, x: x.marginal.range, y: [low - margin, high + margin] };
}

/** Adds the rows to the cells of u = x a + b and v = y c + x d + e. Returns the weight that falls outside them. */
function addRows(
  { data, cols }: Matrix,
  xs: Float64Array,
  ys: Float64Array,
  weights: Float64Array,
  map: Float64Array,
): number {
  const a = map[0];
  const b = map[1];
  const c = map[2];
  const d = map[3];
  const e = map[4];
  let outside = 0;
  for (let i = 0; i < weights.length; i++) {
    const u = xs[i] * a + b;
    const v = ys[i] * c + xs[i] * d + e;
    if (u >= 0 && u < cols && v >= 0 && v < cols) data[Math.imul(v, cols) + (u | 0)] += weights[i];
    else if (Number.isFinite(u + v)) outside += weights[i];
  }
  return outside;
}

function histogramOf(xs: Float64Array, ys: Float64Array, weights: Float64Array, { slope, x, y }: Frame, cells: number) {
  const histogram = zeros(cells);
  const { data } = histogram;
  // The grid is a hair wider than the frame, so that rows on a bound fall inside it.
  const [xScale, yScale] = [x, y].map(([low, high]) => (cells - 2e-6) / (high - low));
  const outside = addRows(
    histogram,
    xs,
    ys,
    weights,
    Float64Array.of(xScale, 1e-6 - x[0] * xScale, yScale, -slope * yScale, 1e-6 - y[0] * yScale),
  );
  const inside = sum(data);
  for (let i = 0; i < data.length; i++) data[i] /= inside;
  return { histogram, covered: inside / (inside + outside) };
}

/**
 * Heights that enclose the given shares. Those of the smoothed grid's own weight are steady, but too low where smoothing moves
 * weight outwards. Those of the samples' weight, less each row's own bump `selfDensity`, are fair but noisier. The first are
 * moved towards the second by as much as their difference stands out of the noise of `size` samples.
 */
function enclosingHeights(
  density: Float64Array,
  histogram: Matrix,
  selfDensity: number,
  size: number,
  shares: number[],
): number[] {
  const filled = new Int32Array(density.length);
  let length = 0;
  for (let i = 0; i < density.length; i++) if (histogram.data[i] > 0) filled[length++] = i;
  const cells = filled.subarray(0, length);
  const sample = { values: gather(density, cells), weights: gather(histogram.data, cells) };
  const outside = shares.map((share) => Math.max(0, 1 - share));
  const total = sum(density);
  const corrected = quantiles(sample, outside).map((height, k) => {
    const fair = Math.max(height - selfDensity, height / 2);
    let below = 0;
    for (let i = 0; i < density.length; i++) if (density[i] < fair) below += density[i];
    const gap = below / total - outside[k];
    // Twice the largest variance that a share of the samples can have.
    const noise = 0.5 / size;
    return outside[k] + (gap * gap ? gap ** 3 / (gap * gap + noise) : 0);
  });
  return quantiles({ values: density, weights: density }, corrected);
}

export function transposeRegion(region: Region): Region {
  return region.map((ring) => ring.map((_, i) => ring[i ^ 1]));
}

/** One region for each level. `typicalRows` is a few thousand rows drawn by weight, which lay out the grid. */
export function contoursOf(
  x: Axis,
  y: Axis,
  weights: Float64Array,
  typicalRows: Int32Array,
  levels: ContourLevels,
): Region[] {
  if (hasEdge(y) && !hasEdge(x)) return contoursOf(y, x, weights, typicalRows, levels).map(transposeRegion);
  const frame = frameOf(x, y, typicalRows);
  const size = Math.min(x.marginal.smoothingSize, y.marginal.smoothingSize);
  let cells = size < 20_000 ? 96 : 128;
  let { histogram, covered } = histogramOf(x.values, y.values, weights, frame, cells);
  if (!(covered > 0)) return levels.values.map(() => []);
  // The bias correction makes the estimate of higher order, so it bears a wider kernel.
  const widen = (width: number) => Math.min(0.25, (width || size ** (-1 / 6) / 8) * 1.1 * size ** (1 / 6 - 1 / 10));
  const [xWidth, yWidth] = bandwidth2d(histogram, size).map(widen);
  if (Math.min(xWidth, yWidth) * cells < 1.5) {
    cells = 256;
    ({ histogram, covered } = histogramOf(x.values, y.values, weights, frame, cells));
  }
  const [across, down] = [xWidth, yWidth].map((width) => Math.max(width * cells, 0.7));
  const density = smooth(
    histogram,
    kernelOf(cells, across, x.marginal.edges),
    kernelOf(cells, down, frame.slope ? OPEN_EDGES : y.marginal.edges),
  );

  // With the bias correction the kernel is about 2K − K∗K, whose peak is 1.5 times K's.
  const selfDensity = 1.5 / (2 * Math.PI * across * down * size);
  const heights =
    levels.kind === 'chi2'
      ? levels.values.map((chi2) => extent(density)[1] * Math.exp(-chi2 / 2))
      : enclosingHeights(
          density,
          histogram,
          selfDensity,
          size,
          levels.values.map((share) => share / covered),
        );
  const tracer = contours().size([cells, cells]);
  return heights.map((height) =>
    tracer
      .contour(density as unknown as number[], height)
      .coordinates.flat()
      .map((ring) => {
        const points = new Float64Array(2 * ring.length);
        ring.forEach(([u, v], i) => {
          points[2 * i] = frame.x[0] + (u / cells) * (frame.x[1] - frame.x[0]);
          points[2 * i + 1] = frame.y[0] + (v / cells) * (frame.y[1] - frame.y[0]) + frame.slope * points[2 * i];
        });
        return points;
      }),
  );
}
