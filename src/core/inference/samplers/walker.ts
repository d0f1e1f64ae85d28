import { colour } from '../../numerics/cholesky';
import { dot, type Matrix } from '../../numerics/matrix';
import { Random, type RandomState } from '../../numerics/random';

export interface Target {
  /** Up to a constant; −∞ where the density is zero. */
  logDensity(x: Float64Array): number;
}

/** Proposes points without regard to where the chain is. */
export interface Proposal extends Target {
  /** Fills x, and returns its `logDensity`. */
  draw(random: Random, x: Float64Array): number;
}

/** A chain between rounds. It is plain data, so any worker can carry it on. */
export interface Walker {
  x: Float64Array;
  random: RandomState;
}

export interface Moves {
  /** Cholesky factor of the posterior's covariance, C_P. */
  factor: Matrix;
  /** Random-walk steps have covariance a C_P. They take these values of a in turn; there are several only while tuning. */
  scales: number[];
  /** The share of steps that are random-walk steps. The rest come from the proposal. */
  localShare: number;
}

export interface Tally {
  tried: number;
  accepted: number;
  /** The summed length of accepted steps, in the metric of C_P (eq. 13 of Chu et al. 2003). */
  distance: number;
}

export interface Round {
  walker: Walker;
  /** Row-major: weight, ln density, then the coordinates. */
  rows: Float64Array;
  /** For each of the scales. */
  local: Tally[];
  independent: Tally;
}

export const emptyTally = (): Tally => ({ tried: 0, accepted: 0, distance: 0 });

/** Metropolis–Hastings. One step in `thin` is kept, and repeats of a point add to its weight. */
export function advance(
  target: Target,
  walker: Walker,
  moves: Moves,
  proposal: Proposal | undefined,
  steps: number,
  thin: number,
): Round {
  const { factor, scales, localShare } = moves;
  const size = walker.x.length;
  const random = new Random(walker.random);
  const rows = new Float64Array(Math.floor(steps / thin) * (size + 2));
  const [local, independent] = [scales.map(emptyTally), emptyTally()];
  const z = new Float64Array(size);
  let [x, trial] = [walker.x.slice(), new Float64Array(size)];
  let logDensity = target.logDensity(x);
  /** The proposal's density at x; NaN until it is needed. */
  let logProposal = Number.NaN;
  let [end, moved] = [0, true];

  for (let step = 1; step <= steps; step++) {
    const isLocal = !proposal || random.uniform() < localShare;
    const tally = isLocal ? local[step % scales.length] : independent;
    const scale = Math.sqrt(scales[step % scales.length]);
    let trialProposal = Number.NaN;
    if (isLocal) {
      colour(factor, random.normals(z), trial);
      for (let i = 0; i < size; i++) trial[i] = x[i] + scale * trial[i];
    } else {
      if (Number.isNaN(logProposal)) logProposal = proposal.logDensity(x);
      trialProposal = proposal.draw(random, trial);
    }
    const trialDensity = isLocal || trialProposal > -Infinity ? target.logDensity(trial) : -Infinity;
    const logRatio = trialDensity - logDensity + (isLocal ? 0 : logProposal - trialProposal);
    tally.tried++;
    if (logRatio >= 0 || random.uniform() < Math.exp(logRatio)) {
      tally.accepted++;
      if (isLocal) tally.distance += scale * Math.sqrt(dot(z, z));
      [x, trial] = [trial, x];
      logDensity = trialDensity;
      logProposal = trialProposal;
      moved = true;
    }
    if (step % thin !== 0) continue;
    if (moved) {
      rows[end + 1] = logDensity;
      rows.set(x, end + 2);
      end += size + 2;
      moved = false;
    }
    rows[end - size - 2]++;
  }
  return { walker: { x, random: random.state }, rows: rows.slice(0, end), local, independent };
}
