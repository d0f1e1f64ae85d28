import { type Chain, gather, indexOf } from '../chains/chain';
import type { Region } from '../chains/contours';
import { gaussianOf } from '../chains/moments';
import type { Checkpoint } from '../job';
import { at, deviations, type Matrix, range, sum, vector, zeros } from '../numerics/matrix';
import { multiplyTransposed } from '../numerics/products';
import { Random } from '../numerics/random';
import { blockOfRows, representativeRows } from './search/training';

const DIRECTIONS = 12;
const BINS = 160;
const REACH = 4;
const BLOCKS = 24;
const REPLICATES = 40;
const MAX_ROWS = 40_000;

/** One panel of a triangle. On the diagonal, x and y are the same. */
export interface Panel {
  x: string;
  y: string;
  /** The largest Kolmogorov–Smirnov distance between the chain and the fit, over the panel's directions. */
  distance: number;
  /** What that is, typically, between the chain and a block bootstrap of itself. */
  noise: number;
  poor: boolean;
}

/** A panel is poor if its distance is both large enough to see and too large for noise. */
const VISIBLE = 0.035;
const NOISE_FACTOR = 1.8;

/** Replicates by blocks: how many more times than once each block is drawn. */
function bootstrapExcess(): Matrix {
  const random = Random.seeded(1);
  const excess = zeros(REPLICATES, BLOCKS);
  excess.data.fill(-1);
  for (let draw = 0; draw < REPLICATES * BLOCKS; draw++)
    excess.data[draw - (draw % BLOCKS) + Math.floor(BLOCKS * random.uniform())]++;
  return excess;
}

/** Bin edges by blocks: each block's weight below each edge, along a u + b v. */
function cumulative(
  u: Float64Array,
  v: Float64Array,
  a: number,
  b: number,
  weights: Float64Array,
  blocks: Uint8Array,
  count: number,
): Matrix {
  const result = zeros(BINS + 1, count);
  const { data } = result;
  const scale = BINS / (2 * REACH);
  for (let i = 0; i < u.length; i++) {
    const position = (a * u[i] + b * v[i] + REACH) * scale;
    data[(position < 0 ? 0 : position < BINS ? position | 0 : BINS) * count + blocks[i]] += weights[i];
  }
  for (let p = count; p < data.length; p++) data[p] += data[p - count];
  return result;
}

/** The largest gap between the blocks' total and `fitted`. Leaves each block's departure from its share of the total. */
function compare({ data }: Matrix, fitted: Float64Array): number {
  const blockWeights = data.slice(-BLOCKS);
  let distance = 0;
  for (let edge = 0, p = 0; edge <= BINS; edge++, p += BLOCKS) {
    let share = 0;
    for (let k = 0; k < BLOCKS; k++) share += data[p + k];
    distance = Math.max(distance, Math.abs(share - fitted[edge]));
    for (let k = 0; k < BLOCKS; k++) data[p + k] -= share * blockWeights[k];
  }
  return distance;
}

function raiseToLargest(replicates: Float64Array, shifts: Float64Array): void {
  for (let p = 0; p < shifts.length; ) {
    for (let r = 0; r < REPLICATES; r++, p++)
      if (Math.abs(shifts[p]) > replicates[r]) replicates[r] = Math.abs(shifts[p]);
  }
}

/** Every panel of these parameters, and the same for the whole triangle. Pairs are compared along 12 directions of their whitened plane. */
export async function panelDistances(chain: Chain, draws: Chain, names: readonly string[], checkpoint: Checkpoint) {
  const picked = representativeRows(chain.weights, MAX_ROWS);
  const total = sum(picked.weights);
  const weights = picked.weights.map((weight) => weight / total);
  const blocks = blockOfRows({ weights, sampler: chain.sampler }, BLOCKS);
  const columns = names.map((name) => gather(chain.column(indexOf(chain, name)), picked.rows));
  const { mean, covariance } = gaussianOf(columns, weights);
  const sds = deviations(covariance);
  const standard = (values: Float64Array, k: number) => vector(values.length, (i) => (values[i] - mean[k]) / sds[k]);
  const [fromChain, drawn] = [
    columns.map(standard),
    names.map((name, k) => standard(draws.column(indexOf(draws, name)), k)),
  ];
  const [drawWeights, oneBlock] = [
    draws.weights.map((weight) => weight / draws.weights.length),
    new Uint8Array(draws.weights.length),
  ];
  const excess = bootstrapExcess();
  const overall = new Float64Array(REPLICATES);
  const typical = (replicates: Float64Array) =>
    Math.hypot(sum(replicates) / REPLICATES, 1.2 / Math.sqrt(drawWeights.length));

  const panels: Panel[] = [];
  for (const j of range(0, names.length)) {
    for (const i of range(0, j + 1)) {
      await checkpoint('Comparing the fit with the chain', (j / names.length) ** 2);
      const rho = i === j ? 0 : at(covariance, i, j) / (sds[i] * sds[j]);
      const replicates = new Float64Array(REPLICATES);
      let distance = 0;
      for (const direction of range(0, i === j ? 1 : DIRECTIONS)) {
        const angle = (Math.PI * direction) / DIRECTIONS;
        const b = Math.sin(angle) / Math.sqrt(Math.max(1e-12, 1 - rho * rho));
        const a = Math.cos(angle) - rho * b;
        const below = cumulative(fromChain[i], fromChain[j], a, b, weights, blocks, BLOCKS);
        const fitted = cumulative(drawn[i], drawn[j], a, b, drawWeights, oneBlock, 1).data;
        distance = Math.max(distance, compare(below, fitted));
        raiseToLargest(replicates, multiplyTransposed(below, excess).data);
      }
      replicates.forEach((value, r) => (overall[r] = Math.max(overall[r], value)));
      const noise = typical(replicates);
      panels.push({
        x: names[i],
        y: names[j],
        distance,
        noise,
        poor: distance > Math.max(VISIBLE, NOISE_FACTOR * noise),
      });
    }
  }
  return { panels, distance: Math.max(...panels.map((panel) => panel.distance)), noise: typical(overall) };
}

/** The share of the weight that lies inside a region, by counting the ring edges that a ray from each point crosses. */
export function weightInside(region: Region, xs: Float64Array, ys: Float64Array, weights: Float64Array): number {
  let inside = 0;
  for (let i = 0; i < weights.length; i++) {
    let odd = false;
    const [x, y] = [xs[i], ys[i]];
    for (const ring of region) {
      for (let p = 2, above = ring[1] > y; p < ring.length; p += 2) {
        if (ring[p + 1] > y === above) continue;
        above = !above;
        if (x < ring[p] + ((y - ring[p + 1]) * (ring[p - 2] - ring[p])) / (ring[p - 1] - ring[p + 1])) odd = !odd;
      }
    }
    if (odd) inside += weights[i];
  }
  return inside / sum(weights);
}
