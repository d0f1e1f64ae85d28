import { extent, range, sum } from '../numerics/matrix';
import { type Sample, totalWeight } from './moments';

/** Each row's bucket, and the weight and the rows in each bucket. */
function sortIntoBuckets({ values, weights }: Sample, min: number, scale: number, buckets: number) {
  const bucketOf = new Uint16Array(values.length);
  const weightIn = new Float64Array(buckets);
  const rowsIn = new Int32Array(buckets);
  for (let i = 0; i < values.length; i++) {
    const bucket = ((values[i] - min) * scale) | 0;
    bucketOf[i] = bucket;
    weightIn[bucket] += weights[i];
    rowsIn[bucket]++;
  }
  return { bucketOf, weightIn, rowsIn };
}

/** Copies the rows of each bucket that has a place, to that place onwards. */
function collect({ values, weights }: Sample, bucketOf: Uint16Array, places: Int32Array, length: number): Sample {
  const found = { values: new Float64Array(length), weights: new Float64Array(length) };
  for (let i = 0; i < bucketOf.length; i++) {
    if (places[bucketOf[i]] < 0) continue;
    const place = places[bucketOf[i]]++;
    found.values[place] = values[i];
    found.weights[place] = weights[i];
  }
  return found;
}

/** A value, with the shares of the weight that lie below it, and at or below it. */
export interface Rank {
  value: number;
  below: number;
  through: number;
}

/** Up to this many rows are sorted, which costs less than the buckets' arrays would. */
const FEW_ROWS = 48;

function selectAmongFew({ values, weights }: Sample, targets: readonly number[], before: number): Rank[] {
  const order = range(0, values.length).sort((i, j) => values[i] - values[j]);
  let [place, value, below, through] = [0, 0, 0, 0];
  return targets.map((target) => {
    while (place < order.length && (place === 0 || through < target)) {
      value = values[order[place]];
      below = through;
      while (place < order.length && values[order[place]] === value) through += weights[order[place++]];
    }
    return { value, below: before + below, through: before + through };
  });
}

/** The first value, in sorted order, at which the running weight reaches each target. Targets ascend, and count from `before`. */
function select(
  sample: Sample,
  targets: readonly number[],
  before: number,
  [min, max] = extent(sample.values),
): Rank[] {
  const buckets = Math.min(2048, 2 * sample.values.length);
  const scale = (buckets - 0.5) / (max - min);
  if (!(scale > 0 && scale < Infinity)) {
    const rank = { value: min, below: before, through: before + sum(sample.weights) };
    return targets.map(() => rank);
  }

  // A histogram finds the bucket that holds each target; only those buckets are searched further.
  const { bucketOf, weightIn, rowsIn } = sortIntoBuckets(sample, min, scale, buckets);
  const searches: { start: number; end: number; below: number; targets: number[] }[] = [];
  const places = new Int32Array(buckets).fill(-1);
  let [bucket, below, length] = [0, 0, 0];
  for (const target of targets) {
    while (bucket < buckets - 1 && (rowsIn[bucket] === 0 || below + weightIn[bucket] < target))
      below += weightIn[bucket++];
    if (places[bucket] < 0) {
      places[bucket] = length;
      searches.push({ start: length, end: (length += rowsIn[bucket]), below, targets: [] });
    }
    searches[searches.length - 1].targets.push(target - below);
  }
  const { values, weights } = collect(sample, bucketOf, places, length);
  return searches.flatMap(({ start, end, ...search }) =>
    (end - start > FEW_ROWS ? select : selectAmongFew)(
      { values: values.subarray(start, end), weights: weights.subarray(start, end) },
      search.targets,
      before + search.below,
    ),
  );
}

type Span = [min: number, max: number];

/** Weighted quantiles of finite values, without interpolation (as GetDist) and in time linear in the rows. */
export function ranksOf(sample: Sample, shares: readonly number[], span?: Span): Rank[] {
  if (shares.length === 0) return [];
  const total = totalWeight(sample.weights);
  const sorted = shares.toSorted((a, b) => a - b);
  const found = select(
    sample,
    sorted.map((share) => share * total),
    0,
    span,
  );
  return shares
    .map((share) => found[sorted.indexOf(share)])
    .map(({ value, below, through }) => ({ value, below: below / total, through: through / total }));
}

export const quantiles = (sample: Sample, shares: readonly number[], span?: Span) =>
  ranksOf(sample, shares, span).map(({ value }) => value);
