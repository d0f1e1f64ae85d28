import { Analysis } from '../../chains/analysis';
import { chainOf } from '../../chains/chain';
import { STANDARD_LEVELS } from '../../chains/contours';
import { convergenceOf, unlessUnfinished } from '../../chains/convergence';
import { tracesOf } from '../../chains/diagnostics';
import type { Checkpoint } from '../../job';
import { range } from '../../numerics/matrix';
import type { Sampling } from './sampling';

const LIVE_PARAMETERS = 6;

/** A picture of a run in progress: its first few parameters, and the record to carry it on from. */
export async function liveFrame(sampling: Sampling, checkpoint: Checkpoint) {
  const { coordinates, cosmology } = sampling.problem;
  const chain = chainOf(sampling.table());
  const analysis = new Analysis(chain);
  const shown = Math.min(coordinates.length, Math.max(LIVE_PARAMETERS, cosmology.length));
  const indices = range(0, shown).filter((index) => !analysis.summary(index).fixed);
  const densities = await analysis.densities(
    indices.map((index) => chain.parameters[index].name),
    STANDARD_LEVELS,
    checkpoint,
  );
  const { status, record } = sampling;
  const notices = sampling.notices();
  const verdict = unlessUnfinished(await convergenceOf(analysis, checkpoint), notices);
  return { status, record, verdict, notices, densities, traces: tracesOf(chain, indices) };
}

export type LiveFrame = Awaited<ReturnType<typeof liveFrame>>;
