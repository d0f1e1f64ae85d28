import { extent, sum } from '../numerics/matrix';
import type { Sample } from './moments';

/** The first value, in sorted order, at which the running weight reaches each target. Targets ascend. */
function select({ values, weights }: Sample, targets: readonly number[]): number[] {
  const [min, max] = extent(values);
  const buckets = Math.min(4096, 4 * values.length);
  const scale = (buckets - 0.5) / (max - min);
  if (!(scale > 0 && scale < Infinity)) return targets.map(() => min);

  // A histogram finds the bucket that holds each target; only those buckets are searched further.
  const weightIn = new Float64Array(buckets);
  const rowsIn = new Int32Array(buckets);
  for (let i = 0; i < values.length; i++) {
    const bucket = ((values[i] - min) * scale) | 0;
    weightIn[bucket] += weights[i];
    rowsIn[bucket]++;
  }
  const searches: (Sample & { targets: number[]; filled: number })[] = [];
  const searchOf = new Int32Array(buckets).fill(-1);
  let [bucket, below] = [0, 0];
  for (const target of targets) {
    while (bucket < buckets - 1 && (rowsIn[bucket] === 0 || below + weightIn[bucket] < target))
      below += weightIn[bucket++];
    if (searchOf[bucket] < 0) {
      searchOf[bucket] = searches.length;
      searches.push({
        values: new Float64Array(rowsIn[bucket]),
        weights: new Float64Array(rowsIn[bucket]),
        targets: [],
        filled: 0,
      });
    }
    searches[searchOf[bucket]].targets.push(target - below);
  }
  for (let i = 0; i < values.length; i++) {
    const index = searchOf[((values[i] - min) * scale) | 0];
    if (index < 0) continue;
    const search = searches[index];
    search.values[search.filled] = values[i];
    search.weights[search.filled++] = weights[i];
  }
  return searches.flatMap((search) => select(search, search.targets));
}

/** Weighted quantiles of finite values, without interpolation (as GetDist) and in time linear in the rows. */
export function quantiles(sample: Sample, shares: readonly number[]): number[] {
  const total = sum(sample.weights);
  const sorted = shares.toSorted((a, b) => a - b);
  const found = select(
    sample,
    sorted.map((share) => share * total),
  );
  return shares.map((share) => found[sorted.indexOf(share)]);
}
