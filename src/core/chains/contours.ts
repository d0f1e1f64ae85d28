import { contours } from 'd3-contour';
import type { Expression } from '../formula/expression';
import { concatenate, extent, sum } from '../numerics/matrix';
import { gather, type Parameter } from './chain';
import { marginsIn } from './cuts';
import { positionOf } from './island';
import { barWidthOf, type Island, type Marginal } from './marginal';
import { totalWeight } from './moments';
import { hasEdge, type Plane, planeOf, type Side, warped } from './plane';
import { quantiles } from './quantiles';

/** Contours that enclose these probabilities, or that lie this far in χ² below the peak. */
export interface ContourLevels {
  kind: 'probability' | 'chi2';
  values: number[];
}

export const STANDARD_LEVELS: ContourLevels = { kind: 'probability', values: [0.68, 0.95] };

/** Closed rings of x, y pairs. Holes wind the other way. */
export type Region = Float64Array[];

type Part = Side & Pick<Island, 'window'>;

/** One parameter, ready to be paired with any other. */
export interface Axis extends Pick<Parameter, 'name' | 'periodic'> {
  values: Float64Array;
  marginal: Marginal;
  /** One for each island. */
  parts: Part[];
}

/** An island this many times as wide as its core has long tails. */
const LONG_TAILS = 30;

function islandPart(name: string, values: Float64Array, { range, edges, window, scale, curve }: Island): Part {
  if (range[1] - range[0] < LONG_TAILS * scale || edges.periodic) return { name, values, range, edges, window };
  const peak = curve.density.indexOf(extent(curve.density)[1]);
  const warp = {
    centre: peak === 0 ? range[0] : peak === curve.density.length - 1 ? range[1] : positionOf(curve, peak),
    scale,
  };
  return {
    name,
    edges,
    window,
    warp,
    values: values.map((value) => warped(warp, value)),
    range: [warped(warp, range[0]), warped(warp, range[1])],
  };
}

/** `index` tells it from the chain's other parameters. */
export function axisOf({ name, periodic }: Parameter, index: number, values: Float64Array, marginal: Marginal): Axis {
  const { bars, islands, range, edges } = marginal;
  const common = { name, periodic, values, marginal };
  if (!bars) return { ...common, parts: islands.map((island) => islandPart(name, values, island)) };
  // A discrete parameter's rows are spread evenly across their bars, each parameter's by its own irrational step.
  const [width, step] = [barWidthOf(bars), Math.sqrt(4 * index + 2)];
  const spread = values.map((value, i) => value + width * (((i * step) % 1) - 0.5));
  return { ...common, parts: [{ name, range, edges, values: spread, window: [-Infinity, Infinity] }] };
}

/** The cells of all the planes, in the units of the first. */
interface Cells {
  heights: Float64Array;
  /** The smoothed weight and the samples' own, as shares of all that is on the planes. */
  smoothed: Float64Array;
  sampled: Float64Array;
  /** What one effective sample adds to the height of its own cell. */
  bumps: Float64Array;
}

/**
 * Heights that enclose the given shares. Those of the smoothed grid's own weight are steady, but too low where smoothing moves
 * weight outwards. Those of the samples' weight, less each row's own bump, are fair but noisier. The first are
 * moved towards the second by as much as their difference stands out of the noise of `size` samples.
 */
function enclosingHeights({ heights, smoothed, sampled, bumps }: Cells, size: number, shares: number[]): number[] {
  const filled = new Int32Array(heights.length);
  let length = 0;
  for (let i = 0; i < heights.length; i++) if (sampled[i] > 0) filled[length++] = i;
  const cells = filled.subarray(0, length);
  const fairHeights = gather(heights, cells).map((height, i) => Math.max(height - bumps[cells[i]], height / 2));
  const sample = { values: fairHeights, weights: gather(sampled, cells) };
  const outside = shares.map((share) => Math.max(0, 1 - share));
  const total = sum(smoothed);
  const corrected = quantiles(sample, outside).map((fair, k) => {
    let below = 0;
    for (let i = 0; i < heights.length; i++) if (heights[i] < fair) below += smoothed[i];
    const gap = below / total - outside[k];
    // Twice the largest variance that a share of the samples can have.
    const noise = 0.5 / size;
    return outside[k] + (gap * gap ? gap ** 3 / (gap * gap + noise) : 0);
  });
  return quantiles({ values: heights, weights: smoothed }, corrected);
}

export function transposeRegion(region: Region): Region {
  return region.map((ring) => ring.map((_, i) => ring[i ^ 1]));
}

/** Fewer effective rows than this, on a pair of islands, give no contour. */
const LEAST_SIZE = 3;

/** A plane for each pair of islands, the heaviest first. */
function planesOf(x: Axis, y: Axis, weights: Float64Array, size: number, cuts: readonly Expression[]): Plane[] {
  const [across, up] = [x.parts, y.parts];
  const planeOn = (a: Part, b: Part) => {
    if (across.length * up.length === 1) return planeOf(a, b, weights, size, cuts);
    const isOn = ({ values }: Axis, { window }: Part, row: number) =>
      values[row] >= window[0] && values[row] < window[1];
    const rows = Int32Array.from(weights.keys()).filter((row) => isOn(x, a, row) && isOn(y, b, row));
    const rowWeights = gather(weights, rows);
    const ownSize = (size * sum(rowWeights)) / totalWeight(weights);
    if (ownSize < LEAST_SIZE) return undefined;
    return planeOf(
      { ...a, values: gather(a.values, rows) },
      { ...b, values: gather(b.values, rows) },
      rowWeights,
      ownSize,
      cuts,
    );
  };
  return across.flatMap((a) => up.flatMap((b) => planeOn(a, b) ?? [])).sort((a, b) => b.inside - a.inside);
}

/** One region for each level. `cut` is the condition that the rows have passed. */
export function contoursOf(x: Axis, y: Axis, weights: Float64Array, levels: ContourLevels, cut?: Expression): Region[] {
  if (hasEdge(y.marginal) && !hasEdge(x.marginal)) return contoursOf(y, x, weights, levels, cut).map(transposeRegion);
  const size = Math.min(x.marginal.smoothingSize, y.marginal.smoothingSize);
  // A cut is on the values that the files give, which are not those drawn for bars or on a circle.
  const names = [x, y].filter(({ marginal, periodic }) => !marginal.bars && !periodic).map(({ name }) => name);
  const planes = planesOf(x, y, weights, size, cut ? marginsIn(cut, names) : []);
  if (planes.length === 0) return levels.values.map(() => []);

  const [first] = planes;
  const joined = (parts: Float64Array[]) => (parts.length === 1 ? parts[0] : concatenate(parts));
  const times = (values: Float64Array, factor: number) =>
    factor === 1 ? values : values.map((value) => value * factor);
  const asHeights = (density: Float64Array, { stretch, inside, cellArea }: Plane) =>
    times(
      stretch ? density.map((value, i) => value / stretch[i]) : density,
      (inside / first.inside) * (first.cellArea / cellArea),
    );
  const heightsOn = planes.map((plane) => asHeights(plane.density, plane));
  const cells = {
    heights: joined(heightsOn),
    smoothed: joined(
      planes.map(({ density, allowed, inside }) =>
        times(allowed ? density.map((value, i) => value * allowed[i]) : density, inside / first.inside),
      ),
    ),
    sampled: joined(planes.map(({ histogram, inside }) => times(histogram, inside / first.inside))),
    bumps: joined(
      planes.map((plane) => asHeights(new Float64Array(plane.density.length).fill(plane.selfDensity), plane)),
    ),
  };
  const covered = sum(planes.map(({ inside }) => inside)) / sum(planes.map(({ total }) => total));
  const heights =
    levels.kind === 'chi2'
      ? levels.values.map((chi2) => extent(cells.heights)[1] * Math.exp(-chi2 / 2))
      : enclosingHeights(
          cells,
          size,
          levels.values.map((share) => share / covered),
        );
  return heights.map((height) =>
    planes.flatMap((plane, k) =>
      contours()
        .size([plane.cells, plane.cells])
        .contour(heightsOn[k] as unknown as number[], height)
        .coordinates.flat()
        .map((ring) => plane.place(ring)),
    ),
  );
}
