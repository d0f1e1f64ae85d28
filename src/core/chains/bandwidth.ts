// The improved Sheather–Jones rule of Botev, Grotowski & Kroese (2010), Ann. Statist. 38, 2916.
// Histograms sum to 1, widths are fractions of the grid's side, and a "time" is a squared width.
import { type Matrix, tabulate, transpose } from '../numerics/matrix';
import { multiplyTransposed } from '../numerics/products';

const cosineTables = new Map<string, Matrix>();

function cosines(modes: number, cells: number): Matrix {
  const key = `${modes} ${cells}`;
  const table = cosineTables.get(key) ?? tabulate(modes, cells, (k, i) => Math.cos((Math.PI * k * (i + 0.5)) / cells));
  cosineTables.set(key, table);
  return table;
}

/** |K^(2s)(0)| for the unit Gaussian: 1·3·…·(2s − 1) / √(2π). */
function kernelDerivative(order: number): number {
  return order === 0 ? 1 / Math.sqrt(2 * Math.PI) : (2 * order - 1) * kernelDerivative(order - 1);
}

/** What a squared cosine coefficient adds to the squared norm of derivative `order`, after smoothing for `time`. */
function modeWeights(modes: number, order: number, time: number): Float64Array {
  const live = Math.min(modes, Math.ceil(Math.sqrt((14 + 3 * order) / time) / Math.PI) + 1);
  const weights = new Float64Array(live);
  for (let k = 0; k < live; k++) {
    const frequency2 = Math.PI * Math.PI * k * k;
    let weight = (k === 0 ? 1 : 2) * Math.exp(-frequency2 * time);
    for (let power = 0; power < order; power++) weight *= frequency2;
    weights[k] = weight;
  }
  return weights;
}

/** Iterates from a wide kernel, so that it stops at the smoothest solution. A flat density has none: it gives `widest`. */
function fixedPoint(next: (time: number) => number, start: number, widest: number): number {
  let time = Math.min(start, widest);
  for (let i = 0; i < 40; i++) {
    const previous = time;
    time = Math.min(next(previous), widest);
    if (!(Math.abs(time / previous - 1) > 0.01)) break;
  }
  return time;
}

export function bandwidth1d(histogram: Float64Array, size: number): number {
  const cells = histogram.length;
  const coefficients = multiplyTransposed({ rows: 1, cols: cells, data: histogram }, cosines(cells / 2, cells)).data;
  const roughness = (order: number, time: number) =>
    modeWeights(coefficients.length, order, time).reduce(
      (total, weight, k) => total + weight * coefficients[k] ** 2,
      0,
    );
  const next = (time: number) => {
    let norm = roughness(7, time);
    for (let order = 6; order >= 2; order--) {
      const factor = (2 * (1 + 0.5 ** (order + 0.5)) * kernelDerivative(order)) / 3;
      norm = roughness(order, (factor / (size * norm)) ** (2 / (3 + 2 * order)));
    }
    return (2 * size * Math.sqrt(Math.PI) * norm) ** -0.4;
  };
  return Math.sqrt(fixedPoint(next, 0.28 * size ** -0.4, 0.25));
}

function bilinear(down: Float64Array, grid: Float64Array, stride: number, across: Float64Array): number {
  let total = 0;
  for (let l = 0; l < down.length; l++) {
    let line = 0;
    for (let k = 0, p = l * stride; k < across.length; k++) line += across[k] * grid[p + k];
    total += down[l] * line;
  }
  return total;
}

/** Widths along the histogram's rows (x) and its columns (y). */
export function bandwidth2d(histogram: Matrix, size: number): [x: number, y: number] {
  const modes = histogram.cols / 2;
  const table = cosines(modes, histogram.cols);
  const power = multiplyTransposed(table, transpose(multiplyTransposed(histogram, table))).data;
  for (let i = 0; i < power.length; i++) power[i] *= power[i];
  const roughness = (xOrder: number, yOrder: number, time: number) =>
    bilinear(modeWeights(modes, yOrder, time), power, modes, modeWeights(modes, xOrder, time));
  /** The three second-order norms, by their order in y. Each order's pilot width follows from the order above. */
  const curvatures = (time: number) => {
    let norms = [0, 1, 2, 3, 4, 5].map((y) => roughness(5 - y, y, time));
    for (let order = 4; order >= 2; order--) {
      norms = norms.slice(1).map((above, y) => {
        const factor = (2 * (1 + 0.5 ** (order + 1)) * kernelDerivative(order - y) * kernelDerivative(y)) / 3;
        return roughness(order - y, y, (factor / (size * (norms[y] + above))) ** (1 / (2 + order)));
      });
    }
    return norms;
  };
  const next = (time: number) => {
    const [xx, xy, yy] = curvatures(time);
    return (2 * Math.PI * size * (xx + 2 * xy + yy)) ** (-1 / 3);
  };
  const [xx, xy, yy] = curvatures(fixedPoint(next, 0.02 * size ** (-1 / 3), 0.1));
  const common = 4 * Math.PI * size * (xy + Math.sqrt(xx * yy));
  return [((yy / xx) ** 0.75 / common) ** (1 / 6), ((xx / yy) ** 0.75 / common) ** (1 / 6)];
}
