import { type Gaussian, gaussianOf } from '../chains/moments';
import { insideAll } from '../formula/cut';
import { Program } from '../formula/program';
import type { Checkpoint } from '../job';
import type { Problem } from '../likelihoods/problem';
import { fitCutGaussian } from '../normal/cut-gaussian';
import { drawGaussian } from '../normal/gaussian-draws';
import { cholesky } from '../numerics/cholesky';
import { range, sum } from '../numerics/matrix';
import { Random } from '../numerics/random';
import { mixingOf, type Trace, tableOf } from '../sampling/trace';
import { addTallies, bestScale, blend, scaleLadder } from '../sampling/tuning';
import type { Moves, Round } from '../sampling/walker';

/** How the kept samples are drawn. It is frozen before the first is kept. */
export interface Kernel {
  moves: Moves;
  proposal?: Gaussian;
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
  const tune = (estimate: Gaussian, own: number[], steps: number) =>
    step(
      { moves: { factor: cholesky(estimate.covariance), scales: own, localShare: 1 }, thin: 5 },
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
/** The Laplace approximation is kept if this many of its proposals are accepted: a fit to a short pilot would be noisier. */
const GOOD_ACCEPTANCE = 0.8;

/** Section 6 of Chu et al. (2003): short pilot runs are fitted, and the normal fit becomes the proposal. */
export async function tuneNormalProposal(
  problem: Problem,
  laplace: Gaussian,
  step: Step,
  checkpoint: Checkpoint,
): Promise<Kernel & { stepsPerSample: number }> {
  const size = problem.coordinates.length;
  const scales = scaleLadder(size).slice(3, 6);
  const cuts = new Program(
    [insideAll(problem.cuts)],
    problem.coordinates.map(({ name }) => name),
  );
  const inside = (columns: Float64Array[]) => cuts.evaluateColumns(columns, columns[0].length)[0];
  const trace: Trace = [];
  let [moments, proposal] = [laplace, laplace];
  let localShare = 0.15;
  for (let pilot = 1, steps = 50 * size; ; pilot++, steps *= 2) {
    const moves = { factor: cholesky(moments.covariance), scales, localShare };
    const rounds = await step({ moves, proposal, thin: 1 }, steps, 'Pilot run');
    const { accepted, tried } = addTallies(rounds.map(({ independent }) => independent));
    // The first pilot holds the walk in from the starting points; later ones are pooled.
    for (const c of range(0, rounds.length)) trace[c] = [...(pilot > 2 ? trace[c] : []), rounds[c].rows];
    const measured = measure(trace, problem);
    const good = accepted > GOOD_ACCEPTANCE * tried;
    const enough = good || pilot === MAX_PILOTS || (pilot > 1 && measured.effectiveSize > 40 * size);
    if (!good) proposal = moments = blend(moments, measured, measured.effectiveSize);
    localShare = Math.min(0.5, Math.max(0.02, 0.5 - accepted / tried));
    if (!enough) continue;

    if (!good && sum(inside(drawGaussian(moments, 2000, Random.seeded(1)))) < 0.95 * 2000) {
      const cut = await fitCutGaussian(
        moments,
        Math.min(500, measured.effectiveSize + 20),
        moments,
        inside,
        checkpoint,
      );
      // Draws outside the cuts cost little, but they are rejected steps all the same.
      if (cut.kept > 0.3) proposal = cut;
    }
    const frozen = {
      factor: cholesky(moments.covariance),
      scales: [bestScale(scales, ladderTallies(rounds))],
      localShare,
    };
    return {
      moves: frozen,
      proposal: { mean: proposal.mean, covariance: proposal.covariance },
      thin: 1,
      stepsPerSample: measured.steps / Math.max(1, measured.effectiveSize),
    };
  }
}
