import { vector } from '../numerics/matrix';
import { type Chain, evenlyWeightedRows } from './chain';

export interface GridAxis {
  column: number;
  /** Its values, ascending. */
  nodes: Float64Array;
  /** Each row's place among them. */
  places: Int32Array;
}

export interface Lattice {
  axes: GridAxis[];
  rows: number;
  columns: number;
}

const MAX_NODES = 4000;

function axisOf(values: Float64Array, column: number): GridAxis | undefined {
  const seen = new Set<number>();
  for (let i = 0; i < values.length; i++) if (seen.add(values[i]).size > MAX_NODES) return undefined;
  const nodes = Float64Array.from(seen).sort();
  const placeOf = new Map(Array.from(nodes, (node, k) => [node, k]));
  return { column, nodes, places: Int32Array.from(values, (value) => placeOf.get(value) as number) };
}

export const hasGap = ({ nodes }: GridAxis) => !nodes.every(Number.isFinite);

/** The coarsest columns that together tell every row apart. The rest are functions of those. */
export function latticeOf(columns: readonly Float64Array[]): Lattice | undefined {
  const rows = columns[0]?.length ?? 0;
  const candidates = columns
    .flatMap((values, k) => axisOf(values, k) ?? [])
    .sort((a, b) => Number(hasGap(a)) - Number(hasGap(b)) || a.nodes.length - b.nodes.length);
  const axes: GridAxis[] = [];
  let [cells, distinct, size] = [new Float64Array(rows) as Float64Array, 1, 1];
  for (const axis of candidates) {
    if (!Number.isSafeInteger(size * axis.nodes.length)) break;
    const finer = cells.map((cell, i) => cell * axis.nodes.length + axis.places[i]);
    const told = new Set(finer).size;
    if (told === distinct) continue;
    axes.push(axis);
    [cells, distinct, size] = [finer, told, size * axis.nodes.length];
    if (told === rows) return { axes: axes.sort((a, b) => a.column - b.column), rows, columns: columns.length };
  }
  return undefined;
}

/** For each axis, the row one step down and one step up from each row, or −1. */
export function neighboursOn({ axes, rows }: Lattice): [down: Int32Array, up: Int32Array][] {
  const strides = axes.map((_, a) => axes.slice(0, a).reduce((size, { nodes }) => size * (nodes.length + 1), 1));
  const cells = vector(rows, (i) => axes.reduce((cell, { places }, a) => cell + places[i] * strides[a], 0));
  const rowAt = new Map(Array.from(cells, (cell, i) => [cell, i]));
  const beside = (step: number) => Int32Array.from(cells, (cell) => rowAt.get(cell + step) ?? -1);
  return strides.map((stride) => [beside(-stride), beside(stride)]);
}

export const latticeIn = (chain: Chain) => {
  const sampled = chain.parameters.flatMap(({ derived }, k) => (derived ? [] : k));
  const lattice = latticeOf(sampled.map((k) => chain.column(k)));
  return lattice && { ...lattice, axes: lattice.axes.map((axis) => ({ ...axis, column: sampled[axis.column] })) };
};

/** By the trapezoid rule: a node at an end of the grid, or at a cut, stands for half a cell. */
export function withHalfCells(chain: Chain): Chain {
  const lattice = latticeIn(chain);
  const neighbours = lattice ? neighboursOn(lattice) : [];
  const weights = chain.weights.map((weight, row) =>
    neighbours.reduce((rest, [down, up]) => (down[row] < 0 || up[row] < 0 ? rest / 2 : rest), weight),
  );
  return { ...chain, weights };
}

const POINTS = 100_000;
/** Between nodes, ln posterior may rise this much. More means that the grid does not resolve it. */
const MAX_RISE = 3;

/** Steps of the additive recurrence that fills a cube most evenly (Roberts 2018): powers of the root of x^(d+1) = x + 1. */
function evenSteps(dimensions: number): Float64Array {
  let root = 2;
  for (let k = 0; k < 40; k++) root = (1 + root) ** (1 / (dimensions + 1));
  return vector(dimensions, (a) => root ** -(a + 1));
}

/**
 * A grid's posterior between its nodes, as weighted points spread through the cells. ln weight and every column follow
 * a parabola through the neighbouring nodes. No point lies beyond the last node.
 */
export function filledGrid(chain: Chain): Chain {
  const lattice = latticeIn(chain);
  if (!lattice) return { ...chain, sampler: 'independent' };
  const neighbours = neighboursOn(lattice);
  const steps = evenSteps(neighbours.length);
  const drawn = evenlyWeightedRows(chain.weights, POINTS);
  const offsetOf = (point: number, a: number) => (((point + 1) * steps[a]) % 1) - 0.5;
  const points = Int32Array.from(drawn.keys()).filter((point) =>
    neighbours.every((sides, a) => sides[Number(offsetOf(point, a) > 0)][drawn[point]] >= 0),
  );
  if (points.length === 0) return { ...chain, sampler: 'independent' };
  const change = (values: Float64Array, point: number) => {
    const row = drawn[point];
    return neighbours.reduce((total, [down, up], a) => {
      const [fall, rise] = [values[row] - values[down[row]], values[up[row]] - values[row]];
      const offset = offsetOf(point, a);
      if (Number.isNaN(fall + rise)) return total + offset * ((offset > 0 ? rise : fall) || 0);
      return total + (offset * (fall + rise + offset * (rise - fall))) / 2;
    }, 0);
  };
  const logWeights = chain.weights.map(Math.log);
  const columns: Float64Array[] = [];
  const filled = (values: Float64Array) =>
    vector(points.length, (i) => values[drawn[points[i]]] + change(values, points[i]));
  return {
    parameters: chain.parameters,
    cut: chain.cut,
    weights: vector(points.length, (i) => Math.exp(Math.min(MAX_RISE, change(logWeights, points[i])))),
    lengths: [points.length],
    sampler: 'independent',
    column: (index, start, end) => (columns[index] ??= filled(chain.column(index))).subarray(start, end),
  };
}
