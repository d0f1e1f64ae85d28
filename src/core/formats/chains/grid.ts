import type { ChainTable } from '../../chains/chain';
import { hasGap, type Lattice } from '../../chains/grid';
import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { extent, vector } from '../../numerics/matrix';
import { fromLogWeights } from './rows';
import type { ReadRows } from './source';

const LEAST_NODES = 9;
/** Failed points and a slanted prior leave gaps in a grid. */
const LEAST_FILLED = 0.3;

const stepsOf = (nodes: ArrayLike<number>) => vector(nodes.length - 1, (k) => nodes[k + 1] - nodes[k]);

function isEven(nodes: Float64Array): boolean {
  const steps = stepsOf(nodes);
  return steps.every((step) => Math.abs(step / steps[0] - 1) < 0.02);
}

/** Whether rows that nothing calls a grid are one. Numbers of steps and walkers form a lattice too, and do not count. */
export function isWholeGrid(lattice: Lattice | undefined): lattice is Lattice {
  if (!lattice || lattice.rows < LEAST_NODES) return false;
  const { axes, rows, columns } = lattice;
  const counts = axes.every(({ nodes }) => nodes.every((node, k) => node === Math.round(nodes[0]) + k));
  if (counts && axes.length < columns) return false;
  if (axes.length > 1) return rows >= LEAST_FILLED * axes.reduce((size, { nodes }) => size * nodes.length, 1);
  const [{ nodes }] = axes;
  return (isEven(nodes) || isEven(nodes.map(Math.log))) && (columns === 1 || !nodes.every(Number.isInteger));
}

/** Whether a column is least inside the grid and greatest at its rim. */
export function hasTrough(values: Float64Array, { axes }: Lattice): boolean {
  const isInside = (row: number) =>
    axes.every(({ nodes, places }) => places[row] > 0 && places[row] < nodes.length - 1);
  const [least, greatest] = extent(values.filter(Number.isFinite)).map((value) => isInside(values.indexOf(value)));
  return least && !greatest;
}

export function assertNoGrid({ table }: ReadRows, path: string): void {
  if (table.sampler === 'grid') throw fileError(path, 'is a grid, which is read whole, with every row and column');
}

/** Unless the rows are `weighted` already, each gets its posterior times its cell's volume. The grid's ends are bounds. */
export function gridRun(
  table: ChainTable,
  { axes }: Lattice,
  weighted: boolean,
  notices: Notice[],
  path: string,
): ReadRows {
  const { column: holed } = axes.find(hasGap) ?? {};
  if (holed !== undefined) {
    const row = table.columns[holed].findIndex((value) => !Number.isFinite(value));
    throw fileError(path, `is a grid, but its row ${row + 1} has no value of ${table.parameters[holed].name}`);
  }
  if (!weighted && !table.minusLogPosterior?.some(Number.isFinite))
    throw fileError(path, 'is a grid, but its likelihood is nowhere finite');
  const density = weighted
    ? table.weights
    : fromLogWeights(
        (table.minusLogPosterior as Float64Array).map((value) => (Number.isNaN(value) ? -Infinity : -value)),
      );
  const parameters = table.parameters.map((parameter) => ({ ...parameter, derived: true }));
  for (const { column, nodes, places } of axes) {
    const steps = stepsOf(nodes);
    const widths = nodes.map((_, k) => ((steps[k - 1] ?? steps[k]) + (steps[k] ?? steps[k - 1])) / 2);
    if (!weighted && !isEven(nodes)) places.forEach((place, i) => (density[i] *= widths[place] / widths[0]));
    parameters[column] = {
      ...table.parameters[column],
      derived: false,
      lower: nodes[0],
      upper: nodes[nodes.length - 1],
    };
  }
  const shape = axes.map(({ column, nodes }) => `${nodes.length} values of ${parameters[column].name}`).join(' by ');
  notices.push(notice('grid', { shape, weighted }));
  return {
    table: { ...table, parameters, weights: density, sampler: 'grid' },
    burnIn: noBurnIn('a grid has none'),
    notices,
  };
}
