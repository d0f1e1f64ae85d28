// The density of two parameters on one grid.
import type { Expression } from '../formula/expression';
import { Program } from '../formula/program';
import { extent, type Matrix, sum, vector, zeros } from '../numerics/matrix';
import { bandwidth2d } from './bandwidth';
import { gather } from './chain';
import type { Outline } from './island';
import { totalWeight } from './moments';
import { kernelOf, OPEN_EDGES, smooth } from './smoothing';
import { typicalRowsOf } from './support';

export interface Side extends Pick<Outline, 'range' | 'edges'> {
  name: string;
  /** These and `range` are in the warp's coordinate, if there is one. */
  values: Float64Array;
  warp?: Warp;
}

/** The coordinate asinh((x − centre) / scale), in which one kernel suits both a narrow core and its long tails. */
export interface Warp {
  centre: number;
  scale: number;
}

export const warped = ({ centre, scale }: Warp, value: number) => Math.asinh((value - centre) / scale);
const unwarped = ({ warp }: Side, values: Float64Array) =>
  warp ? values.map((value) => warp.centre + warp.scale * Math.sinh(value)) : values;

/** A grid over x and y − slope × x. The shear removes the correlation, so the kernel can follow the grid's axes. */
interface Frame {
  slope: number;
  x: [number, number];
  y: [number, number];
}

export interface Plane {
  cells: number;
  /** Both are shares of the weight on the grid. Past a cut, `density` goes on for a cell or two. */
  density: Float64Array;
  histogram: Float64Array;
  /** 1 for the cells that a cut leaves, and 0 for the rest. */
  allowed?: Float64Array;
  /** The weight on the grid, and that of all the rows with values. */
  inside: number;
  total: number;
  cellArea: number;
  /** Under a warp, each cell's area over `cellArea`. */
  stretch?: Float64Array;
  /** What one effective sample adds to the density of its own cell. */
  selfDensity: number;
  /** From points on the grid to x, y pairs, none of them past a cut. */
  place(points: readonly number[][]): Float64Array;
}

export const hasEdge = ({ edges }: Pick<Side, 'edges'>) => edges.atLower || edges.atUpper || edges.periodic;

function frameOf(x: Side, y: Side, weights: Float64Array): Frame {
  const upright = { slope: 0, x: x.range, y: y.range };
  if (hasEdge(y) || x.edges.periodic) return upright;
  const isWithin = ({ values, range }: Side, row: number) => values[row] >= range[0] && values[row] <= range[1];
  const rows = typicalRowsOf(weights).filter((row) => isWithin(x, row) && isWithin(y, row));
  const [xs, ys] = [gather(x.values, rows), gather(y.values, rows)];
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
  const margin = Math.max(0.12 * (high - low), 0.02 * Math.sqrt(yy / rows.length));
  return { slope, x: x.range, y: [low - margin, high + margin] };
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
  return { histogram, inside, total: inside + outside };
}

type Points = [us: Float64Array, vs: Float64Array];
type Margin = (points: Points) => Float64Array;

/** Moves the points that are past a cut onto it, by Newton's method. */
function pullInside([us, vs]: Points, margin: Margin): void {
  const step = 1e-3;
  const before = margin([us, vs]);
  for (let round = 0; round < 4; round++) {
    const here = margin([us, vs]);
    const [right, up] = [margin([us.map((u) => u + step), vs]), margin([us, vs.map((v) => v + step)])];
    here.forEach((value, i) => {
      const [du, dv] = [(right[i] - value) / step, (up[i] - value) / step];
      if (!(before[i] < 0 && du * du + dv * dv > 0)) return;
      us[i] -= (value * du) / (du * du + dv * dv);
      vs[i] -= (value * dv) / (du * du + dv * dv);
    });
  }
}

/** `size` is the effective number of rows, and `cuts` are formulas of x and y that no row makes negative. */
export function planeOf(
  x: Side,
  y: Side,
  weights: Float64Array,
  size: number,
  cuts: readonly Expression[],
): Plane | undefined {
  if (!(totalWeight(weights) > 0)) return undefined;
  const frame = frameOf(x, y, weights);
  let cells = size < 20_000 ? 96 : 128;
  let { histogram, inside, total } = histogramOf(x.values, y.values, weights, frame, cells);
  if (!(inside > 0)) return undefined;
  // The bias correction makes the estimate of higher order, so it bears a wider kernel.
  const widen = (width: number) => Math.min(0.25, (width || size ** (-1 / 6) / 8) * 1.1 * size ** (1 / 6 - 1 / 10));
  const [xWidth, yWidth] = bandwidth2d(histogram, size).map(widen);
  if (Math.min(xWidth, yWidth) * cells < 1.5) {
    cells = 256;
    ({ histogram, inside, total } = histogramOf(x.values, y.values, weights, frame, cells));
  }
  const [xStep, yStep] = [frame.x, frame.y].map(([low, high]) => (high - low) / cells);
  const coordinatesAt = ([us, vs]: Points) => {
    const xs = us.map((u) => frame.x[0] + u * xStep);
    return [xs, vs.map((v, i) => frame.y[0] + v * yStep + frame.slope * xs[i])];
  };
  const valuesAt = (points: Points) => coordinatesAt(points).map((values, k) => unwarped(k ? y : x, values));
  const margins = cuts.map((cut): Margin => {
    const program = new Program([cut], [x.name, y.name]);
    return (points) => program.evaluateColumns(valuesAt(points), points[0].length)[0];
  });
  const centres = (): Points => [
    vector(cells ** 2, (i) => (i % cells) + 0.5),
    vector(cells ** 2, (i) => Math.floor(i / cells) + 0.5),
  ];
  const allowed = margins.length
    ? margins
        .map((margin) => margin(centres()).map((value) => Number(value >= 0)))
        .reduce((a, b) => a.map((value, i) => value * b[i]))
    : undefined;

  const stretchOf = (values: Float64Array, { warp }: Side) =>
    values.map((value) => (warp ? warp.scale * Math.cosh(value) : 1));
  const [wider, taller] =
    (x.warp ?? y.warp) ? coordinatesAt(centres()).map((values, k) => stretchOf(values, k ? y : x)) : [];

  const [across, down] = [xWidth, yWidth].map((width) => Math.max(width * cells, 0.7));
  const kernels = [
    kernelOf(cells, across, x.edges),
    kernelOf(cells, down, frame.slope ? OPEN_EDGES : y.edges),
  ] as const;
  return {
    cells,
    density: smooth(histogram, ...kernels, allowed),
    histogram: histogram.data,
    allowed,
    inside,
    total,
    cellArea: xStep * yStep,
    stretch: wider?.map((value, i) => value * taller[i]),
    // With the bias correction the kernel is about 2K − K∗K, whose peak is 1.5 times K's.
    selfDensity: 1.5 / (2 * Math.PI * across * down * size),
    place(ring) {
      const points: Points = [vector(ring.length, (i) => ring[i][0]), vector(ring.length, (i) => ring[i][1])];
      for (const margin of margins) pullInside(points, margin);
      const coordinates = valuesAt(points);
      return vector(2 * ring.length, (p) => coordinates[p & 1][p >> 1]);
    },
  };
}
