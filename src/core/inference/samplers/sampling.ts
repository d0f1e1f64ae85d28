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
import { assertSamePosterior, correctNext, type SamplerRecord, traceOf } from './record';
import { CHAINS, SamplerSettings } from './settings';
import { addTallies, startWalkers } from './step-scales';
import { type Mixing, mixingOf, type SamplingStatus, tableOf } from './trace';
import { type Step, tuneMetropolis, tuneNormalProposal } from './tuning';
import { approximatePosterior, type WalkContext } from './walking';

const MAX_STEPS = 40_000_000;
/** The longest round for one chain, which bounds the wait between live pictures. */
const ROUND_STEPS = 25_000;

/** A run that can be stopped and continued. Rounds are whole, so stopping never changes what follows. */
export class Sampling {
  best?: BestFit;
  record?: SamplerRecord;
  private context?: WalkContext;

  constructor(
    readonly problem: Problem,
    private readonly settings: SamplerSettings,
    readonly provenance: Provenance = UNKNOWN,
  ) {}

  /** Another run of this posterior, which shares its best fit. */
  again(settings: SamplerSettings, record?: SamplerRecord): Sampling {
    return Object.assign(new Sampling(this.problem, settings, this.provenance), { best: this.best, record });
  }

  /** Against the present goal. Nothing until the run has rows. */
  get status(): SamplingStatus | undefined {
    const [measured, goal] = [this.record?.measured, this.goal()];
    if (!measured) return undefined;
    const reached = measured.effectiveSize >= goal.effectiveSize && measured.rMinusOne <= goal.rMinusOne;
    return { ...measured, goal, reached };
  }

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

  private async tune(team: Team<'walking'>, context: WalkContext, checkpoint: Checkpoint): Promise<SamplerRecord> {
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
      return { walkers, kernel, steps: taken, stepsPerSample: 4 * x.length, rounds: [], corrected: [] };
    }
    const { stepsPerSample, ...kernel } = await tuneNormalProposal(this.problem, laplace, step, checkpoint);
    // Every kept row of an approximate run costs one exact evaluation, so few are kept that add nothing.
    const thin = Math.max(1, Math.round(stepsPerSample * (this.approximate ? 2 : 1 / 8)));
    return { walkers, kernel: { ...kernel, thin }, steps: taken, stepsPerSample, rounds: [], corrected: [] };
  }

  private measured(record: SamplerRecord): SamplerRecord {
    const { rounds, steps, kernel } = record;
    const mixing = mixingOf(tableOf(traceOf(record), this.problem.coordinates));
    const local = addTallies(rounds.flat().flatMap((round) => round.local));
    const all = addTallies([local, ...rounds.flat().map(({ independent }) => independent)]);
    const moves = {
      acceptance: all.accepted / all.tried,
      scale: kernel.moves.scales[0],
      stepDistance: local.distance / local.tried,
    };
    return { ...record, measured: { ...mixing, steps, ...moves } };
  }

  /** Steps for each chain in the next round, or 0 if the run is over. */
  private nextSteps({ steps, kernel: { thin }, stepsPerSample, rounds }: SamplerRecord): number {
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
    const kept = sum(rounds.flat().map(({ local, independent }) => addTallies([...local, independent]).tried));
    const shortfall = Math.max(
      status.goal.effectiveSize / Math.max(1, status.effectiveSize),
      status.rMinusOne / status.goal.rMinusOne,
    );
    return whole(kept * Math.min(3, Math.max(0.05, 1.03 * shortfall - 1)));
  }

  private async advance(
    team: Team<'walking'>,
    record: SamplerRecord,
    steps: number,
    checkpoint: Checkpoint,
  ): Promise<SamplerRecord> {
    const progress = this.settings.steps
      ? record.steps / this.settings.steps
      : (record.measured?.effectiveSize ?? 0) / this.goal().effectiveSize;
    const rounds = await team.run(
      record.walkers.map((walker) => ({ kind: 'advance', walker, ...record.kernel, steps })),
      () => checkpoint('Sampling', Math.min(1, progress)),
    );
    return {
      ...record,
      rounds: [...record.rounds, rounds],
      walkers: rounds.map(({ walker }) => walker),
      steps: record.steps + CHAINS * steps,
    };
  }

  /** Samples until the goal is met. `onRound` runs after each round, while the next is under way. */
  async run(pool: Pool, checkpoint: Checkpoint, onRound: () => Promise<void> | void = () => {}): Promise<void> {
    const context = await this.walkContext(checkpoint);
    if (this.record) assertSamePosterior(this.record, context);
    const team = pool('walking', context);
    try {
      this.record ??= await this.tune(team, context, checkpoint);
      for (;;) {
        const record: SamplerRecord = this.record;
        const steps = record.correcting ? 0 : this.nextSteps(record);
        if (steps === 0 && !this.isUncorrected) return;
        const [next] = await Promise.all([
          steps ? this.advance(team, record, steps, checkpoint) : correctNext(team, record, checkpoint),
          record.measured && onRound(),
        ]);
        this.record = next.correcting ? next : this.measured(next);
      }
    } finally {
      team.close();
    }
  }

  private get isUncorrected(): boolean {
    const { rounds = [], corrected = [] } = this.record ?? {};
    return this.approximate && corrected.length < rounds.length;
  }

  /** The chain so far, in the model's own parameters. */
  table(): ChainTable {
    const { coordinates, outputs, logJacobian } = this.problem;
    const walked = tableOf(traceOf(this.record), coordinates);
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
    const { columns, weights } = tableOf(traceOf(this.record), coordinates);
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

  /** What must be said of the rows so far. */
  notices(): Notice[] {
    const { status, problem, settings } = this;
    const notices = [...problem.notices, ...this.edgeNotices()];
    if (status && !status.reached && !settings.steps) {
      const { steps, effectiveSize, rMinusOne } = status;
      notices.push(
        steps >= MAX_STEPS
          ? notice('step-limit', { steps: MAX_STEPS })
          : notice('stopped-early', { samples: Math.round(effectiveSize), rMinusOne }),
      );
    }
    if (this.isUncorrected) notices.push(notice('uncorrected'));
    return notices;
  }

  result(name: string): Run {
    const { problem, settings } = this;
    const notices = this.notices();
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
