import { type ChainTable, gather } from '../../chains/chain';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { extent, range, sum } from '../../numerics/matrix';
import { fromLogWeights, scaleInPlace } from './rows';

export type NestedRows = Pick<ChainTable, 'columns' | 'weights' | 'minusLogPosterior'>;

/** Points of a nested run, with ln L at their death and at their birth. */
export interface Points {
  columns: Float64Array[];
  deaths: Float64Array;
  births: Float64Array;
}

/** In order of death. A finished run lists its last live points among the dead too, and they count once. */
function distinctPoints({ columns, deaths, births }: Points): Int32Array {
  const order = range(0, deaths.length)
    .filter((i) => deaths[i] > births[i])
    .sort((a, b) => deaths[a] - deaths[b]);
  const kept: number[] = [];
  const onContour = new Set<string>();
  for (const [k, i] of order.entries()) {
    const shared = deaths[i] === deaths[order[k - 1]] || deaths[i] === deaths[order[k + 1]];
    const point = shared ? [deaths[i], births[i], ...columns.map((column) => column[i])].join() : '';
    if (!shared || !onContour.has(point)) kept.push(i);
    onContour.add(point);
  }
  return Int32Array.from(kept);
}

/** Weights follow from the number of points alive at each death (Higson et al. 2018, arXiv:1703.09701). */
export function weighByBirths(path: string, points: Points, notices: Notice[]): NestedRows {
  const order = distinctPoints(points);
  if (order.length === 0) throw fileError(path, 'has no point whose ln L is above that at its birth');
  const deaths = gather(points.deaths, order);
  const births = gather(points.births, order).sort();

  const logVolumes = new Float64Array(deaths.length + 2).fill(-Infinity);
  logVolumes[0] = 0;
  for (let i = 0, born = 0; i < deaths.length; i++) {
    while (births[born] < deaths[i]) born++;
    logVolumes[i + 1] = logVolumes[i] + Math.log((born - i) / (born - i + 1));
  }
  const logWeights = deaths.map(
    (logL, i) => logL + logVolumes[i] + Math.log(-Math.expm1(logVolumes[i + 2] - logVolumes[i]) / 2),
  );
  const weights = fromLogWeights(logWeights);
  const logZ = extent(logWeights)[1] + Math.log(sum(weights));
  notices.push(notice('weights-from-contours', { logZ }));
  return {
    columns: points.columns.map((column) => gather(column, order)),
    weights,
    minusLogPosterior: scaleInPlace(deaths, -1),
  };
}
