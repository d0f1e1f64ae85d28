import { type Expansion, quadraticNoise } from '../../likelihoods/bandpowers/expansion';
import { once } from '../../numerics/once';
import { Posterior } from '../posterior';
import type { Problem } from '../problem';
import { type FittedProposal, normalProposal } from './proposal';
import { advance, type Moves, type Proposal, type Round, type Walker } from './walker';

export interface WalkContext {
  problem: Problem;
  /** The best fit. */
  centre: Float64Array;
  /** For each set of band powers whose covariance moves with the model. */
  expansions: (Expansion | undefined)[];
}

export type WalkTask =
  | { kind: 'advance'; walker: Walker; moves: Moves; proposal?: FittedProposal; steps: number; thin: number }
  /** Corrects rows drawn under the expansions to the exact likelihood, by reweighting. */
  | { kind: 'correct'; round: Round };

export function approximatePosterior({ problem, centre, expansions }: WalkContext): Posterior {
  const posterior = new Posterior(
    problem,
    expansions.map((expansion) => expansion && quadraticNoise(expansion.hessian)(expansion)),
  );
  // Only a run that is corrected afterwards may approximate its foregrounds too.
  if (expansions.some(Boolean)) posterior.expandShapesAbout(centre);
  return posterior;
}

export function walking(context: WalkContext): (task: WalkTask) => Round {
  const target = approximatePosterior(context);
  const exact = once(() => new Posterior(context.problem));
  const width = context.problem.coordinates.length + 2;
  // A map takes a while to compile, and one proposal serves many rounds.
  let last: { key: string; proposal: Proposal } | undefined;
  const proposalFor = (fit: FittedProposal) => {
    const key = fit.mean.join();
    if (last?.key !== key || !fit.map) last = { key, proposal: normalProposal(fit) };
    return last.proposal;
  };
  return (task) => {
    if (task.kind === 'advance')
      return advance(
        target,
        task.walker,
        task.moves,
        task.proposal && proposalFor(task.proposal),
        task.steps,
        task.thin,
      );
    const rows = task.round.rows.slice();
    for (let p = 0; p < rows.length; p += width) {
      const logDensity = exact().logDensity(rows.subarray(p + 2, p + width));
      rows[p] *= Math.exp(logDensity - rows[p + 1]);
      rows[p + 1] = logDensity;
    }
    return { ...task.round, rows };
  };
}
