import type { Checkpoint } from '../../job';
import { sum } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { formulaMap, identityMap, type MapShape } from '../simple-maps';
import { type Folds, gainOver } from './held-out';
import { bestPowers, powerFormula } from './powers';
import { type Training, thinnedTo } from './training';
import { promisingOrders, triangularMapper } from './triangular';

/** Rows enough to rank orders of the parameters, and how many of the best are then fitted in full. */
const ORDER_ROWS = 2500;
const ORDERS_TRIED = 5;
/** A richer map must gain this much in ln density per sample, and twice the gain's error. */
const LEAST_GAIN = 0.01;
/** The share of the best order's gain that another must keep to be worth trying. */
const NEARLY = 0.88;

const powerMap = (training: Training) =>
  formulaMap(
    'auto',
    bestPowers(training).map((power, k) => powerFormula(training.parameters[k].name, power)),
    training.parameters,
  );

export interface Candidate {
  build: () => Promise<MapShape>;
  /** On held-out blocks. */
  scores: Float64Array;
}

/**
 * The simplest map that held-out rows support: none, then powers and logarithms, then a triangular polynomial map. After it come
 * the triangular maps in other orders that those rows support nearly as well.
 */
export async function searchMap(training: Training, folds: Folds, checkpoint: Checkpoint): Promise<Candidate[]> {
  const identity = { ...identityMap(training.parameters), kind: 'auto' };
  const plain = await folds.scores([identity, identity], true, checkpoint);
  let best: Candidate = { build: async () => identity, scores: plain };
  const consider = (scores: Float64Array, build: () => Promise<MapShape>) => {
    const { mean, error } = gainOver(scores, best.scores);
    if (mean > Math.max(LEAST_GAIN, 2 * error)) best = { scores, build };
  };

  const powered = powerMap(training);
  if (powered.forward.length)
    consider(await folds.scores(folds.halves.map(powerMap), true, checkpoint), async () => powered);

  // Of the powers, only the logarithm has an inverse on the whole line, which a polynomial's output needs.
  const logs = bestPowers(training).map((power) => (power <= 0.5 ? 0 : 1));
  const orders = await promisingOrders(thinnedTo(training, ORDER_ROWS), logs, checkpoint);
  const mappers = [];
  for (const half of folds.halves) mappers.push(await triangularMapper(thinnedTo(half, 2 * ORDER_ROWS), logs));
  const tried: { order: number[]; scores: Float64Array }[] = [];
  for (const order of orders.slice(0, ORDERS_TRIED)) {
    const shapes = [await mappers[0](order, checkpoint), await mappers[1](order, checkpoint)];
    tried.push({ order, scores: await folds.scores(shapes, false, checkpoint) });
  }
  const mapper = once(() => triangularMapper(training, logs));
  const [first, ...others] = tried
    .sort((a, b) => sum(b.scores) - sum(a.scores))
    .map(({ order, scores }) => ({ scores, build: async () => (await mapper())(order, checkpoint) }));
  consider(first.scores, first.build);
  const close = ({ scores }: Candidate) => gainOver(scores, plain).mean > NEARLY * gainOver(first.scores, plain).mean;
  return [best, ...(best.scores === first.scores ? others.filter(close) : [])];
}
