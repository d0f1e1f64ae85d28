import { evaluateOn } from '../../chains/chain';
import { gaussianOf } from '../../chains/moments';
import { InputError } from '../../errors';
import type { Checkpoint } from '../../job';
import { tryCholesky } from '../../numerics/cholesky';
import { dot, range, sum } from '../../numerics/matrix';
import { fitCutGaussian } from '../cut-gaussian';
import { keptShare, minusLogDensity, type NormalFit } from '../fit';
import { Mapping } from '../mapping';
import type { MapShape } from '../simple-maps';
import { asChain, subset, type Training } from './training';

export const BLOCKS = 20;
/** A row costs no more than this beyond the typical one, so that one outlier cannot decide a comparison. */
const WORST_SURPRISE = 30;

export const mappingOn = (shape: MapShape, { columns, weights }: Training) =>
  new Mapping({ ...shape, centre: columns.map((values) => dot(values, weights)) });

/** Alternate blocks of rows train, and the others judge; then they change places. */
export class Folds {
  readonly halves: Training[];
  private readonly blocks: Uint8Array[];

  constructor(training: Training, blocks: Uint8Array) {
    const rows = [0, 1].map((half) => Int32Array.from(range(0, blocks.length).filter((i) => blocks[i] % 2 === half)));
    this.halves = rows.map((row) => subset(training, row));
    this.blocks = rows.map((row) => Uint8Array.from(row, (i) => blocks[i]));
  }

  /** Mean ln density in each held-out block. `shapes` has a map for each training half. */
  async scores(shapes: readonly MapShape[], respectCuts: boolean, checkpoint: Checkpoint): Promise<Float64Array> {
    const [totals, weights] = [new Float64Array(BLOCKS), new Float64Array(BLOCKS)];
    for (const [half, training] of this.halves.entries()) {
      await checkpoint('Judging on held-out rows');
      const mapping = mappingOn(shapes[half], training);
      const moments = gaussianOf(
        mapping.normal.map((expression) => evaluateOn(asChain(training), expression)),
        training.weights,
      );
      if (!tryCholesky(moments.covariance)) return totals.fill(-Infinity);
      let fit: Omit<NormalFit, 'map' | 'method'> = {
        ...moments,
        kept: respectCuts ? keptShare(moments, mapping, 4000) : 1,
      };
      if (fit.kept < 0.99) {
        const cut = fitCutGaussian(
          moments,
          Math.min(500, training.effectiveSize),
          moments,
          (normal) => mapping.back(normal).inside,
          checkpoint,
        );
        const uncut = fit;
        fit = await cut.catch((error) => (error instanceof InputError ? uncut : Promise.reject(error)));
      }
      const test = this.halves[1 - half];
      const costs = evaluateOn(asChain(test), minusLogDensity(fit, mapping));
      const ceiling = costs.toSorted()[costs.length >> 1] + WORST_SURPRISE;
      this.blocks[1 - half].forEach((block, i) => {
        totals[block] -= test.weights[i] * (costs[i] < ceiling && costs[i] > -Infinity ? costs[i] : ceiling);
        weights[block] += test.weights[i];
      });
    }
    return totals.map((total, block) => total / weights[block]).filter((_, block) => weights[block] > 0);
  }
}

/** In ln density per sample. */
export interface Gain {
  mean: number;
  error: number;
}

export function gainOver(scores: Float64Array, baseline: Float64Array): Gain {
  const differences = scores.map((score, block) => score - baseline[block]);
  const mean = sum(differences) / differences.length;
  return {
    mean,
    error: Math.sqrt(
      sum(differences.map((value) => (value - mean) ** 2)) / differences.length / Math.max(1, differences.length - 1),
    ),
  };
}
