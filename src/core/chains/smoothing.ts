import { type Matrix, zeros } from '../numerics/matrix';
import { multiplyTransposed } from '../numerics/products';

/** Which ends of an axis are hard bounds, or that they join. */
export interface Edges {
  atLower: boolean;
  atUpper: boolean;
  periodic: boolean;
}

export const OPEN_EDGES: Edges = { atLower: false, atUpper: false, periodic: false };

/** Smoothing along one axis, as matrices. */
export interface Kernel {
  /** A Gaussian, divided by its share inside the bounds. */
  plain: Matrix;
  /** The linear boundary kernel of Jones (1993), which also gets the slope at a bound right. */
  linear: Matrix;
}

/** `width` is the Gaussian's deviation in cells. */
export function kernelOf(cells: number, width: number, { atLower, atUpper, periodic }: Edges): Kernel {
  const reach = Math.max(1, Math.min(periodic ? (cells >> 1) - 1 : cells, Math.ceil(3.5 * width)));
  const taps = new Float64Array(2 * reach + 1).map((_, k) =>
    Math.exp(-0.5 * ((k - reach) / Math.max(width, 0.3)) ** 2),
  );
  // Running sums of the taps' moments, so that each row finds its share inside the bounds by subtraction.
  const [m0, m1, m2] = [0, 1, 2].map((power) => {
    const running = new Float64Array(taps.length + 1);
    taps.forEach((tap, k) => (running[k + 1] = running[k] + tap * (k - reach) ** power));
    return running;
  });
  const plain = zeros(cells);
  const linear = atLower || atUpper ? zeros(cells) : plain;
  const whole = taps.map((tap) => tap / m0[taps.length]);
  for (let i = 0; i < cells; i++) {
    const first = periodic ? 0 : Math.max(0, reach - i);
    const end = periodic ? taps.length : Math.min(taps.length, cells + reach - i);
    const [from, to] = [atLower ? first : 0, atUpper ? end : taps.length];
    const [a0, a1, a2] = [m0[to] - m0[from], m1[to] - m1[from], m2[to] - m2[from]];
    if (!periodic && to - from === taps.length) {
      plain.data.set(whole.subarray(first, end), i * cells + i + first - reach);
      linear.data.set(whole.subarray(first, end), i * cells + i + first - reach);
      continue;
    }
    const determinant = a0 * a2 - a1 * a1;
    for (let k = first; k < end; k++) {
      const p = i * cells + (periodic ? (i + k - reach + cells) % cells : i + k - reach);
      if (linear !== plain) linear.data[p] = (taps[k] * (a2 - a1 * (k - reach))) / determinant;
      plain.data[p] = taps[k] / a0;
    }
  }
  return { plain, linear };
}

/** 1 on the allowed cells and on those beside them. */
function widened(allowed: Float64Array, cols: number): Float64Array {
  return allowed.map((_, i) => {
    const beside = [0, ...(i % cols ? [-1] : []), ...((i + 1) % cols ? [1] : [])];
    return Number(beside.some((step) => allowed[i + step] || allowed[i + step - cols] || allowed[i + step + cols]));
  });
}

/**
 * A density estimate from a histogram, with GetDist's corrections (Lewis 2019): a linear boundary kernel kept
 * positive, then one round of multiplicative bias correction. `across` acts along rows; `down` is absent in 1D.
 * Where only some cells are `allowed`, each kernel is divided by its share on those.
 */
export function smooth(histogram: Matrix, across: Kernel, down?: Kernel, allowed?: Float64Array): Float64Array {
  const convolve = (grid: Matrix, kind: keyof Kernel) =>
    (down
      ? multiplyTransposed(down[kind], multiplyTransposed(across[kind], grid))
      : multiplyTransposed(grid, across[kind])
    ).data;
  const density = convolve(histogram, 'plain');
  if (across.linear !== across.plain || down?.linear !== down?.plain) {
    const sloped = convolve(histogram, 'linear');
    for (let i = 0; i < density.length; i++)
      if (density[i] > 0) density[i] *= Math.exp(Math.min(sloped[i] / density[i], 4) - 1);
  }
  const reached = allowed && widened(allowed, histogram.cols);
  const gains =
    allowed &&
    convolve({ ...histogram, data: allowed }, 'plain').map((share, i) => (reached?.[i] ? 1 / Math.max(share, 0.1) : 0));
  if (gains) for (let i = 0; i < density.length; i++) density[i] *= gains[i];
  const ratio = zeros(histogram.rows, histogram.cols);
  for (let i = 0; i < density.length; i++) if (density[i] > 1e-14) ratio.data[i] = histogram.data[i] / density[i];
  const correction = convolve(ratio, 'plain');
  for (let i = 0; i < density.length; i++) density[i] *= correction[i] * (gains ? gains[i] : 1);
  return density;
}
