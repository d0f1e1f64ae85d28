import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import { LIMITS } from '../limits';
import { type Chain, evenlyWeightedRows, indexOf, type Parameter } from './chain';
import { type ContourLevels, contoursOf, type Region } from './contours';
import { type Limit, limitOf } from './limits';
import { type Curve, LEVELS, type Marginal, marginalOf, visibleRange } from './marginal';
import { finiteSample, isFixed, type Moments, momentsOf, type Sample } from './moments';

export interface Summary extends Parameter, Moments {
  /** Rows in which the value is NaN or infinite. They count for every other parameter. */
  missing: number;
  /** It has one value, or none. */
  fixed: boolean;
}

export interface Constraint extends Summary {
  effectiveSize: number;
  limits: Limit[];
  /** The value in the row with the highest posterior. */
  best?: number;
}

/** All that a figure needs of a chain. */
export interface Densities {
  axes: { parameter: Parameter; range: [number, number]; curve: Curve; constraint: Constraint }[];
  /** `pairs[j][i]`, for i < j, has a region for each level, with axis i as x. */
  pairs: Region[][][];
}

const TYPICAL_ROWS = 3000;

function memoised<T>(compute: (index: number) => T): (index: number) => T {
  const known = new Map<number, T>();
  return (index) => {
    if (!known.has(index)) known.set(index, compute(index));
    return known.get(index) as T;
  };
}

/** A chain's statistics, each computed when first asked for and then kept. */
export class Analysis {
  private readonly regions = new Map<string, Region[]>();
  private typicalRows?: Int32Array;
  /** The row with the highest posterior, if the chain records one. */
  readonly bestRow?: number;

  constructor(readonly chain: Chain) {
    const values = chain.minusLogPosterior ?? [];
    for (let i = 0, least = Infinity; i < values.length; i++) {
      if (values[i] < least && values[i] > -Infinity) [least, this.bestRow] = [values[i], i];
    }
  }

  private sample(index: number, complete: boolean): Sample {
    const [values, { weights }] = [this.chain.column(index), this.chain];
    return complete ? { values, weights } : finiteSample(values, weights);
  }

  readonly summary = memoised((index): Summary => {
    let sample = this.sample(index, true);
    let moments = momentsOf(sample);
    if (!Number.isFinite(moments.sd)) {
      sample = this.sample(index, false);
      moments = momentsOf(sample);
    }
    const missing = this.chain.weights.length - sample.values.length;
    return {
      ...this.chain.parameters[index],
      ...moments,
      missing,
      // Beyond these, a variance and its inverse cannot both be held.
      fixed: isFixed(moments) || !(moments.sd > 1e-140 && moments.sd < 1e140),
    };
  });

  readonly marginal = memoised((index): Marginal => {
    const { name, fixed, missing, mean, sd, min, max } = this.summary(index);
    if (fixed)
      throw new InputError(`${name} ${missing === this.chain.weights.length ? 'has no finite value' : 'is fixed'}`);
    return marginalOf(
      this.sample(index, missing === 0),
      { mean, sd, min, max },
      this.chain.parameters[index],
      this.chain.sampler,
    );
  });

  readonly constraint = memoised((index): Constraint => {
    const summary = this.summary(index);
    if (summary.fixed) return { ...summary, effectiveSize: 0, limits: [] };
    const marginal = this.marginal(index);
    const best = this.bestRow === undefined ? undefined : this.chain.column(index, this.bestRow, this.bestRow + 1)[0];
    return {
      ...summary,
      effectiveSize: marginal.effectiveSize,
      limits: LEVELS.map((level) => limitOf(marginal, level)),
      best,
    };
  });

  /** Applies `compute` to every parameter, in slices. */
  async forAll<T>(compute: (index: number) => T, checkpoint: Checkpoint): Promise<T[]> {
    const results: T[] = [];
    for (const index of this.chain.parameters.keys()) {
      await checkpoint('Computing statistics', index / this.chain.parameters.length);
      results.push(compute(index));
    }
    return results;
  }

  /** Curves for the named parameters and, if `levels` is given, contours for every pair of them. */
  async densities(
    names: readonly string[],
    levels: ContourLevels | undefined,
    checkpoint: Checkpoint,
  ): Promise<Densities> {
    if (levels && names.length > LIMITS.triangleParameters) {
      throw new InputError(`A triangle shows at most ${LIMITS.triangleParameters} parameters`);
    }
    const { chain } = this;
    const indices = names.map((name) => indexOf(chain, name));
    const axisAt = memoised((index) => ({ values: chain.column(index), marginal: this.marginal(index) }));
    const typicalRows = (this.typicalRows ??= evenlyWeightedRows(chain.weights, TYPICAL_ROWS));
    const result: Densities = { axes: [], pairs: [] };
    for (const [j, y] of indices.entries()) {
      await checkpoint('Estimating densities', (j / indices.length) ** 2);
      const { curve } = this.marginal(y);
      const range = visibleRange(this.marginal(y));
      result.axes.push({ parameter: chain.parameters[y], range, curve, constraint: this.constraint(y) });
      result.pairs.push([]);
      if (!levels) continue;
      for (const x of indices.slice(0, j)) {
        await checkpoint('Estimating densities', (j / indices.length) ** 2);
        const key = `${x} ${y} ${levels.kind} ${levels.values.join()}`;
        const regions = this.regions.get(key) ?? contoursOf(axisAt(x), axisAt(y), chain.weights, typicalRows, levels);
        this.regions.set(key, regions);
        result.pairs[j].push(regions);
      }
    }
    return result;
  }
}
