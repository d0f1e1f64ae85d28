import type { ChainTable } from '../../chains/chain';
import { chanceOf } from '../../chains/gelman-rubin';
import { noBurnIn, type Run } from '../../chains/run';
import { isBounded } from '../../formula/cut';
import { namesIn } from '../../formula/expression';
import { Program } from '../../formula/program';
import type { Checkpoint } from '../../job';
import { expansionAt } from '../../likelihoods/bandpowers/expansion';
import { isCmb } from '../../likelihoods/bandpowers/terms';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { cholesky } from '../../numerics/cholesky';
import { sum, zeros } from '../../numerics/matrix';
import { after, Provenance, UNKNOWN } from '../../provenance/provenance';
import { type BestFit, findBestFit } from '../best-fit';
import type { Pool, Team } from '../parallel';
import { Posterior } from '../posterior';
import type { Problem } from '../problem';
import { CHAINS, SamplerSettings } from './settings';
import { addTallies, startWalkers } from './step-scales';
import { type Mixing, mixingOf, type SamplingStatus, type Trace, tableOf } from './trace';
import { type Kernel, type Step, tuneMetropolis, tuneNormalProposal } from './tuning';
import type { Round, Walker } from './walker';
import { approximatePosterior, type WalkContext } from './walking';

const MAX_STEPS = 40_000_000;
/** The longest round for one chain, which bounds the wait between live pictures. */
const ROUND_STEPS = 25_000;

/** A run that can be stopped and continued. Rounds are whole, so stopping never changes what follows. */
export class Sampling {
  best?: BestFit;
  status?: SamplingStatus;
  private context?: WalkContext;
  private state?: { walkers: Walker[]; kernel: Kernel; steps: number; stepsPerSample: number };
  private readonly rounds: Round[][] = [];
  private corrected: Round[][] = [];

  constructor(
    readonly problem: Problem,
    private settings: SamplerSettings,
    readonly provenance: Provenance = UNKNOWN,
  ) {}

  private get approximate(): boolean {
    return this.problem.bands.some(({ noise }) => noise.beam);
  }

  private goal(): Mixing {
    const effectiveSize =
      this.settings.effectiveSize ?? (this.approximate ? 2000 : this.settings.sampler === 'normal' ? 10_000 : 4000);
    const chance = chanceOf(this.problem.coordinates.length, CHAINS, effectiveSize);
    return { effectiveSize, rMinusOne: Math.max(0.01, 2 * chance) };
  }

  async findBestFit(checkpoint: Checkpoint): Promise<BestFit> {
    return (this.best ??= await findBestFit(new Posterior(this.problem), checkpoint));
  }

  private async walkContext(checkpoint: Checkpoint): Promise<WalkContext> {
    const { x, fit } = await this.findBestFit(checkpoint);
    // The emulator has absorbed the CMB's windows, so workers are spared them.
    const bands = this.problem.bands.map((band) => ({
      ...band,
      terms: band.terms.map((term) => (isCmb(term) ? { ...term, windows: zeros(term.windows.rows, 0) } : term)),
    }));
    return (this.context ??= {
      problem: { ...this.problem, bands },
      centre: x,
      expansions: bands.map(({ noise }, k) => noise.beam && expansionAt(fit.bands[k].model, fit.bands[k].fit)),
    });
  }

  private async tune(team: Team<'walking'>, context: WalkContext, checkpoint: Checkpoint) {
    const { x, covariance } = await this.findBestFit(checkpoint);
    let walkers = startWalkers(approximatePosterior(context), x, cholesky(covariance), this.settings.seed, CHAINS);
    let taken = 0;
    const step: Step = async (kernel, steps, stage) => {
      const rounds = await team.run(
        walkers.map((walker) => ({ kind: 'advance', walker, ...kernel, steps })),
        () => checkpoint(stage),
      );
      walkers = rounds.map(({ walker }) => walker);
      taken += CHAINS * steps;
      return rounds;
    };
    const laplace = { mean: x, covariance };
    if (this.settings.sampler === 'metropolis') {
      const kernel = await tuneMetropolis(this.problem, laplace, step);
      return { walkers, kernel, steps: taken, stepsPerSample: 4 * x.length };
    }
    const { stepsPerSample, ...kernel } = await tuneNormalProposal(this.problem, laplace, step, checkpoint);
    // Every kept row of an approximate run costs one exact evaluation, so few are kept that add nothing.
    const thin = Math.max(1, Math.round(stepsPerSample * (this.approximate ? 2 : 1 / 8)));
    return { walkers, kernel: { ...kernel, thin }, steps: taken, stepsPerSample };
  }

  private trace(): Trace {
    const rounds = this.rounds.map((round, r) => this.corrected[r] ?? round);
    return (rounds[0] ?? []).map((_, c) => rounds.map((round) => round[c].rows));
  }

  private measure(steps: number, { moves }: Kernel): SamplingStatus {
    const mixing = mixingOf(tableOf(this.trace(), this.problem.coordinates));
    const local = addTallies(this.rounds.flat().flatMap((round) => round.local));
    const all = addTallies([local, ...this.rounds.flat().map(({ independent }) => independent)]);
    const goal = this.goal();
    const reached = mixing.effectiveSize >= goal.effectiveSize && mixing.rMinusOne <= goal.rMinusOne;
    return {
      ...mixing,
      steps,
      acceptance: all.accepted / all.tried,
      scale: moves.scales[0],
      stepDistance: local.distance / local.tried,
      goal,
      reached,
    };
  }

  /** Steps for each chain in the next round, or 0 if the run is over. */
  private nextSteps({ steps, kernel: { thin }, stepsPerSample }: NonNullable<Sampling['state']>): number {
    const { status, settings } = this;
    const whole = (wanted: number) =>
      thin *
      Math.ceil(
        Math.min(wanted / CHAINS, this.approximate ? ROUND_STEPS / 10 : Math.max(ROUND_STEPS, steps / 20 / CHAINS)) /
          thin,
      );
    if (settings.steps)
      return status && steps >= settings.steps ? 0 : whole(Math.max(settings.steps - steps, 100 * thin));
    if (!status) return whole(0.3 * this.goal().effectiveSize * stepsPerSample);
    if (status.reached || steps >= MAX_STEPS) return 0;
    const kept = sum(this.rounds.flat().map(({ local, independent }) => addTallies([...local, independent]).tried));
    const shortfall = Math.max(
      status.goal.effectiveSize / Math.max(1, status.effectiveSize),
      status.rMinusOne / status.goal.rMinusOne,
    );
    return whole(kept * Math.min(3, Math.max(0.05, 1.03 * shortfall - 1)));
  }

  /** Samples until the goal is met. `onRound` runs after each round, while the next is under way. */
  async run(pool: Pool, checkpoint: Checkpoint, onRound: () => Promise<void> | void = () => {}): Promise<void> {
    const context = await this.walkContext(checkpoint);
    const team = pool('walking', context);
    try {
      const state = (this.state ??= await this.tune(team, context, checkpoint));
      if (this.status) this.status = this.measure(state.steps, state.kernel);
      for (;;) {
        const steps = this.nextSteps(state);
        const progress = this.settings.steps
          ? state.steps / this.settings.steps
          : (this.status?.effectiveSize ?? 0) / this.goal().effectiveSize;
        if (steps > 0) {
          const tasks = state.walkers.map((walker) => ({ kind: 'advance' as const, walker, ...state.kernel, steps }));
          const [rounds] = await Promise.all([
            team.run(tasks, () => checkpoint('Sampling', Math.min(1, progress))),
            this.status && onRound(),
          ]);
          this.rounds.push(rounds);
          state.walkers = rounds.map(({ walker }) => walker);
          state.steps += CHAINS * steps;
        } else if (this.approximate && this.corrected.length < this.rounds.length) {
          for (const rounds of this.rounds.slice(this.corrected.length)) {
            const report = (done: number) =>
              checkpoint(
                'Correcting to the exact likelihood',
                (this.corrected.length + done / CHAINS) / this.rounds.length,
              );
            this.corrected = [
              ...this.corrected,
              await team.run(
                rounds.map((round) => ({ kind: 'correct', round })),
                report,
              ),
            ];
          }
        } else return;
        this.status = this.measure(state.steps, state.kernel);
      }
    } finally {
      team.close();
    }
  }

  /** Sets a further goal: twice the effective samples that a finished run has. A stopped run keeps its goal. */
  extend(): void {
    const { status, settings } = this;
    if (status?.reached || (status && settings.steps && status.steps >= settings.steps)) {
      this.settings = { ...settings, steps: undefined, effectiveSize: Math.round(2 * status.effectiveSize) };
    }
  }

  /** The chain so far, in the model's own parameters. */
  table(): ChainTable {
    const { coordinates, outputs, logJacobian } = this.problem;
    const walked = tableOf(this.trace(), coordinates);
    const program = new Program(
      [logJacobian, ...outputs.map(({ expression }) => expression)],
      coordinates.map(({ name }) => name),
    );
    const [jacobian, ...columns] = program.evaluateColumns(walked.columns, walked.weights.length);
    const minusLogPosterior = walked.minusLogPosterior.map((value, i) => value + jacobian[i]);
    return { ...walked, parameters: outputs.map(({ parameter }) => parameter), columns, minusLogPosterior };
  }

  private edgeNotices(): Notice[] {
    const { coordinates, range, physicalEdges } = this.problem;
    const { columns, weights } = tableOf(this.trace(), coordinates);
    const inputs = new Program(
      range.map(({ expression }) => expression),
      coordinates.map(({ name }) => name),
    ).evaluateColumns(columns, weights.length);
    return range.flatMap(({ name, lower, upper }, k) =>
      (['lower', 'upper'] as const).flatMap((side) => {
        const edge = side === 'lower' ? lower : upper;
        const near =
          sum(weights.filter((_, i) => Math.abs(inputs[k][i] - edge) < 0.02 * (upper - lower))) / sum(weights);
        if (near < 0.002 || physicalEdges.includes(`${name} ${side}`)) return [];
        const shown = name.startsWith('ln_')
          ? `${name.slice(3)} = ${+Math.exp(edge).toPrecision(4)}`
          : `${name} = ${edge}`;
        return notice('emulator-edge', { edge: shown });
      }),
    );
  }

  result(name: string): Run {
    const { status, problem, settings } = this;
    const notices = [...problem.notices, ...this.edgeNotices()];
    if (status && !status.reached && !settings.steps) {
      notices.push(notice('stopped-early', { samples: Math.round(status.effectiveSize), rMinusOne: status.rMinusOne }));
    }
    if (this.approximate && this.corrected.length < this.rounds.length) {
      notices.push(notice('uncorrected'));
    }
    const parameters = problem.outputs.map(({ parameter }) => parameter);
    const combinations = problem.range.filter(
      (input) => namesIn(input.expression).length > 1 && !parameters.some((parameter) => parameter.name === input.name),
    );
    const bounds = [...parameters, ...combinations].flatMap(({ name: bounded, lower, upper }) =>
      isBounded({ lower, upper }) ? `${lower} < ${bounded} < ${upper}`.replace(/^-Infinity < | < Infinity$/, '') : [],
    );
    const priors = [...(this.provenance.priors ?? []), ...bounds];
    return {
      name,
      provenance: after({ ...this.provenance, priors }, 'sample', settings, notices),
      format: 'Sampled by normalite',
      table: this.table(),
      burnIn: noBurnIn('the tuning steps were never kept'),
      notices,
    };
  }
}
