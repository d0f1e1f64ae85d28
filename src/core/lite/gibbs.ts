// The older way to a lite likelihood: Dunkley et al. (2013), JCAP 07, 025.
import { type Gaussian, gaussianOf } from '../chains/moments';
import { expansionAt, quadraticNoise } from '../likelihoods/bandpowers/expansion';
import { type NoiseModel, noiseModel } from '../likelihoods/bandpowers/noise';
import { cholesky, colour, inverse, inverseFromFactor, solve } from '../numerics/cholesky';
import { deviations, dot, type Matrix, range, row, submatrix, sum, vector, zeros } from '../numerics/matrix';
import { Random } from '../numerics/random';
import { LiteObjective } from './objective';
import type { LiteProblem } from './problem';
import type { Reconstruction } from './reconstruct';

export interface GibbsContext {
  problem: LiteProblem;
  minimum: Pick<Reconstruction, 'x' | 'model' | 'jointCovariance'>;
}

export interface GibbsState {
  x: Float64Array;
  random: readonly number[];
}

export interface GibbsRound {
  state: GibbsState;
  /** The unknowns after each sweep. */
  rows: Matrix;
  /** Band-power draws that the Metropolis test accepted, and sweeps that the exact likelihood did. */
  acceptedDraws: number;
  acceptedSweeps: number;
}

/** Alternations between two tests against the exact likelihood. */
const ALTERNATIONS = 4;
const NUISANCE_STEPS = 3;
/** The memory of a Crank–Nicolson step: 0 would be a fresh draw from the Gaussian approximation. */
const MEMORY = 0.5;

/**
 * Alternates a draw of the band powers at fixed nuisance parameters with Metropolis steps in the nuisance parameters.
 * The beam covariance depends on the band powers, so their conditional is not quite Gaussian and each draw is a Metropolis
 * proposal. Alternations use the likelihood to second order in the model; a few of them, in an order that reads the same
 * backwards, are then accepted or rejected together against the exact one (Liu 2001, the surrogate transition method).
 */
export function gibbsSampler({
  problem,
  minimum,
}: GibbsContext): (task: { state: GibbsState; sweeps: number }) => GibbsRound {
  const [objective, expanded] = [new LiteObjective(problem), new LiteObjective(problem)];
  expanded.model.expandShapesAbout(minimum.x);
  const count = problem.nuisance.length;
  const size = minimum.x.length;
  const exact = noiseModel(problem.noise);
  const expansion = expansionAt(minimum.model, exact.at(minimum.model));
  const surrogate = quadraticNoise(expansion.hessian)(expansion);
  const { lower, upper } = objective.box();
  const cost = (x: Float64Array, noise: NoiseModel) => {
    if (x.some((value, i) => value < lower[i] || value > upper[i])) return Infinity;
    return (
      noise.value((noise === exact ? objective : expanded).model.predict(x, objective.spread(x))) + objective.penalty(x)
    );
  };

  const hessian = inverse(minimum.jointCovariance);
  /** The Gaussian conditional of a block of the unknowns, given the rest. */
  function conditional(from: number, to: number) {
    const precision = submatrix(hessian, range(from, to));
    const factor = cholesky(precision);
    const spread = cholesky(inverseFromFactor(factor));
    /** The block's offset from its conditional mean, and half the square of that in the conditional's metric. */
    const offsetOf = (x: Float64Array) => {
      const shift = x.map((value, i) => value - minimum.x[i]);
      const slopes = vector(to - from, (i) => dot(row(hessian, from + i), shift));
      const offset = solve(factor, slopes);
      return { offset, energy: dot(offset, slopes) / 2 };
    };
    return (x: Float64Array, memory: number, random: Random) => {
      const { offset, energy } = offsetOf(x);
      const fresh = colour(spread, random.normals(new Float64Array(to - from)));
      const trial = x.slice();
      for (let i = from; i < to; i++)
        trial[i] += (memory - 1) * offset[i - from] + Math.sqrt(1 - memory ** 2) * fresh[i - from];
      return { trial, logProposalRatio: offsetOf(trial).energy - energy };
    };
  }
  const [nuisance, powers] = [conditional(0, count), conditional(count, size)];
  const half = range(0, ALTERNATIONS / 2).flatMap(() => [
    ...range(0, count ? NUISANCE_STEPS : 0).map(() => nuisance),
    powers,
  ]);
  const schedule = [...half, ...half.toReversed().slice(1)];

  return ({ state, sweeps }) => {
    const random = new Random(state.random);
    const rows = zeros(sweeps, size);
    let { x } = state;
    let [approximate, actual] = [cost(x, surrogate), cost(x, exact)];
    let [acceptedDraws, acceptedSweeps] = [0, 0];
    for (let sweep = 0; sweep < sweeps; sweep++) {
      let [y, atY] = [x, approximate];
      for (const block of schedule) {
        const { trial, logProposalRatio } = block(y, block === powers ? 0 : MEMORY, random);
        const next = cost(trial, surrogate);
        if (!(Math.log(random.uniform()) < atY - next + logProposalRatio)) continue;
        [y, atY] = [trial, next];
        if (block === powers) acceptedDraws += 1 / (ALTERNATIONS - 1);
      }
      const checked = cost(y, exact);
      if (Math.log(random.uniform()) < actual - checked - (approximate - atY)) {
        [x, approximate, actual] = [y, atY, checked];
        acceptedSweeps++;
      }
      row(rows, sweep).set(x);
    }
    return { state: { x, random: random.state }, rows, acceptedDraws, acceptedSweeps };
  };
}

export interface GibbsComparison {
  samples: number;
  /** Root mean squares over the band powers: of σ_Gibbs / σ_Hessian − 1, of the mean's shift in σ, and of the correlations' differences. */
  sigmaNoise: number;
  shift: number;
  correlationNoise: number;
  ratios: Float64Array;
  shifts: Float64Array;
}

/** The band powers' sampled mean and covariance against the minimum and the Hessian. */
export function compareWithHessian(rounds: readonly Matrix[], hessian: Gaussian): GibbsComparison {
  const size = hessian.mean.length;
  const samples = sum(rounds.map(({ rows }) => rows));
  const columns = range(0, size).map((k) =>
    Float64Array.from(
      rounds.flatMap((round) => range(0, round.rows).map((i) => round.data[(i + 1) * round.cols - size + k])),
    ),
  );
  const sampled = gaussianOf(
    columns,
    vector(samples, () => 1),
  );
  const [found, expected] = [deviations(sampled.covariance), deviations(hessian.covariance)];
  const rms = (values: Float64Array) => Math.sqrt(dot(values, values) / values.length);
  const ratios = found.map((sd, k) => sd / expected[k]);
  const shifts = sampled.mean.map((value, k) => (value - hessian.mean[k]) / expected[k]);
  const differences = sampled.covariance.data.map((value, p) => {
    const [i, j] = [Math.floor(p / size), p % size];
    return value / (found[i] * found[j]) - hessian.covariance.data[p] / (expected[i] * expected[j]);
  });
  return {
    samples,
    sigmaNoise: rms(ratios.map((ratio) => ratio - 1)),
    shift: rms(shifts),
    correlationNoise: rms(differences),
    ratios,
    shifts,
  };
}
