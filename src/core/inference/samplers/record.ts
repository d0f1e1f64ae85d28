import { InputError } from '../../errors';
import type { Checkpoint } from '../../job';
import type { Team } from '../parallel';
import type { SamplingStatus, Trace } from './trace';
import type { Kernel } from './tuning';
import type { Round, Walker } from './walker';
import { approximatePosterior, type WalkContext } from './walking';

/** All that a run has done, as plain data. It is never changed in place. */
export interface SamplerRecord {
  walkers: Walker[];
  kernel: Kernel;
  steps: number;
  stepsPerSample: number;
  rounds: Round[][];
  /** The first rounds again, reweighted to the exact likelihood. */
  corrected: Round[][];
  /** Set while rounds are being corrected, so that a run that is carried on finishes that first. */
  correcting?: boolean;
  measured?: Omit<SamplingStatus, 'goal' | 'reached'>;
}

export function traceOf(record: SamplerRecord | undefined): Trace {
  const rounds = record?.rounds.map((round, r) => record.corrected[r] ?? round) ?? [];
  return (rounds[0] ?? []).map((_, c) => rounds.map((round) => round[c].rows));
}

export async function correctNext(
  team: Team<'walking'>,
  record: SamplerRecord,
  checkpoint: Checkpoint,
): Promise<SamplerRecord> {
  const { rounds, corrected } = record;
  const next = rounds[corrected.length];
  const reweighted = await team.run(
    next.map((round) => ({ kind: 'correct', round })),
    (done) => checkpoint('Correcting to the exact likelihood', (corrected.length + done / next.length) / rounds.length),
  );
  return { ...record, corrected: [...corrected, reweighted], correcting: corrected.length + 1 < rounds.length };
}

/** A record may be of other data, or of another release's emulator. Then its last rows do not have the density that they state. */
export function assertSamePosterior({ rounds }: SamplerRecord, context: WalkContext): void {
  const posterior = approximatePosterior(context);
  const size = context.problem.coordinates.length;
  const agrees = ({ walker: { x }, rows }: Round) =>
    x.length === size && Math.abs(posterior.logDensity(x) - rows[rows.length - size - 1]) < 1e-4;
  if (rounds.at(-1)?.every(agrees) === false)
    throw new InputError(
      'This run was of another posterior, or of another release, and cannot be continued. Choose another seed to start afresh.',
    );
}
