import { Analysis } from '../../chains/analysis';
import { type ChainTable, chainOf, evaluateOn, parameter } from '../../chains/chain';
import { type Gaussian, gaussianOf } from '../../chains/moments';
import type { Checkpoint } from '../../job';
import { mappingOn } from '../../normal/search/held-out';
import { asChain, thinnedTo } from '../../normal/search/training';
import { triangularMapper } from '../../normal/search/triangular';
import { cholesky, tryCholesky } from '../../numerics/cholesky';
import { range, sum } from '../../numerics/matrix';
import type { Problem } from '../problem';
import type { FittedProposal } from './proposal';
import { addTallies, bestScale, blend, scaleLadder } from './step-scales';
import { mixingOf, type Trace, tableOf } from './trace';
import type { Moves, Round } from './walker';

/** How the kept samples are drawn. It is frozen before the first is kept. */
export interface Kernel {
  moves: Moves;
  proposal?: FittedProposal;
  thin: number;
}

/** Advances every chain under a kernel. */
export type Step = (kernel: Kernel, steps: number, stage: string) => Promise<Round[]>;

const ladderTallies = (rounds: Round[]) =>
  rounds[0].local.map((_, k) => addTallies(rounds.map(({ local }) => local[k])));

function measure(trace: Trace, { coordinates }: Problem) {
  const table = tableOf(trace, coordinates);
  return { ...gaussianOf(table.columns, table.weights), ...mixingOf(table), steps: sum(table.weights) };
}

const LEARNING_STEPS = [2500, 5000, 7500];
const SCALING_STEPS = 5000;
const PAPER_THIN = 25;

/** Section 3.2 of Chu et al. (2003): 20,000 discarded steps learn C_P, and the scale a that gives the longest mean step. */
export async function tuneMetropolis(problem: Problem, laplace: Gaussian, step: Step): Promise<Kernel> {
  const scales = scaleLadder(problem.coordinates.length);
  const tune = (estimate: Gaussian, stepScales: number[], steps: number) =>
    step(
      { moves: { factor: cholesky(estimate.covariance), scales: stepScales, localShare: 1 }, thin: 5 },
      steps,
      'Tuning the steps',
    );
  let estimate = laplace;
  for (const steps of LEARNING_STEPS) {
    const rounds = await tune(estimate, estimate === laplace ? scales : scales.slice(3, 6), steps);
    const measured = measure(
      rounds.map(({ rows }) => [rows]),
      problem,
    );
    estimate = blend(estimate, measured, measured.effectiveSize);
  }
  const scale = bestScale(scales, ladderTallies(await tune(estimate, scales, SCALING_STEPS)));
  return { moves: { factor: cholesky(estimate.covariance), scales: [scale], localShare: 1 }, thin: PAPER_THIN };
}

const MAX_PILOTS = 7;
/** A proposal of which this many draws are accepted is kept: a fit to a short pilot would be noisier. */
const GOOD_ACCEPTANCE = 0.8;
const MAP_ROWS = 3000;
/** Effective samples at which a Gaussian pilot gives way to a map, and the most steps of each chain in a mapped pilot. */
const ENOUGH_SAMPLES = 480;
const MAPPED_STEPS = 4000;

/** A normal fit of the pilot rows, through a triangular map in the coordinates' own order. */
async function mappedProposal(
  table: ChainTable,
  effectiveSize: number,
  checkpoint: Checkpoint,
): Promise<FittedProposal | undefined> {
  const analysis = new Analysis(chainOf(table));
  const marginals = await analysis.forAll(analysis.marginal, checkpoint);
  const training = thinnedTo(
    { ...table, edges: marginals.map(({ stated }) => stated), extents: marginals, effectiveSize },
    MAP_ROWS,
  );
  const order = range(0, marginals.length);
  const mapping = mappingOn(
    await (
      await triangularMapper(
        training,
        order.map(() => 1),
      )
    )(order, checkpoint),
    training,
  );
  const fit = gaussianOf(
    mapping.normal.map((expression) => evaluateOn(asChain(training), expression)),
    training.weights,
  );
  return tryCholesky(fit.covariance) && { ...fit, map: mapping.map };
}

/** Section 6 of Chu et al. (2003): short pilot runs are fitted, and the normal fit becomes the proposal. */
export async function tuneNormalProposal(
  problem: Problem,
  laplace: Gaussian,
  step: Step,
  checkpoint: Checkpoint,
): Promise<Kernel & { stepsPerSample: number }> {
  const size = problem.coordinates.length;
  const scales = scaleLadder(size).slice(3, 6);
  const trace: Trace = [];
  let moments = laplace;
  let localShare = 0.15;
  let pilots = 0;

  async function pilot(proposal: FittedProposal, steps: number) {
    const rounds = await step(
      { moves: { factor: cholesky(moments.covariance), scales, localShare }, proposal, thin: 1 },
      steps,
      'Pilot run',
    );
    const { accepted, tried } = addTallies(rounds.map(({ independent }) => independent));
    // The first pilot holds the walk in from the starting points; later ones are pooled.
    pilots++;
    for (const c of range(0, rounds.length)) trace[c] = [...(pilots > 2 ? trace[c] : []), rounds[c].rows];
    const measured = measure(
      rounds.map(({ rows }) => [rows]),
      problem,
    );
    const acceptance = accepted / tried;
    localShare = Math.min(0.5, Math.max(0.02, 0.5 - acceptance));
    const moves = {
      factor: cholesky(moments.covariance),
      scales: [bestScale(scales, ladderTallies(rounds))],
      localShare,
    };
    return {
      acceptance,
      kernel: { moves, proposal, thin: 1, stepsPerSample: measured.steps / Math.max(1, measured.effectiveSize) },
    };
  }

  let steps = 50 * size;
  let best = await pilot(laplace, steps);
  let measured = measure(trace, problem);
  while (
    best.acceptance < GOOD_ACCEPTANCE &&
    pilots < MAX_PILOTS &&
    (pilots < 2 || measured.effectiveSize < Math.min(40 * size, ENOUGH_SAMPLES))
  ) {
    moments = blend(moments, measured, measured.effectiveSize);
    steps *= 2;
    best = await pilot(moments, steps);
    measured = measure(trace, problem);
  }
  // A Gaussian that is seldom accepted is missing a curve or an edge. Each mapped pilot reaches further into the tails than the last.
  for (
    let round = 0;
    round < 2 && best.acceptance < GOOD_ACCEPTANCE && measured.effectiveSize > Math.min(10 * size, ENOUGH_SAMPLES);
    round++
  ) {
    moments = blend(moments, measured, measured.effectiveSize);
    const parameters = problem.coordinates.map(({ name, lower, upper }) => parameter(name, { lower, upper }));
    const proposal = await mappedProposal(tableOf(trace, parameters), 2 * measured.effectiveSize, checkpoint);
    const next = proposal && (await pilot(proposal, Math.min(steps, 200 * size, MAPPED_STEPS)));
    if (!next || next.acceptance < 0.9 * best.acceptance) break;
    best = next;
    measured = measure(trace, problem);
  }
  return best.kernel;
}
