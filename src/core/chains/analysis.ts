import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import { LIMITS } from '../limits';
import { once } from '../numerics/once';
import { type Autocorrelation, autocorrelationOf } from './autocorrelation';
import { type Chain, indexOf, isMarkov, type Parameter } from './chain';
import { axisOf, type ContourLevels, contoursOf, type Region } from './contours';
import { filledGrid, withHalfCells } from './grid';
import { type Limit, limitsOf } from './limits';
import { type Marginal, marginalOf, profileOf, visibleRange } from './marginal';
import { finiteSample, isFixed, kishSize, type Moments, momentsOf, type Sample } from './moments';
import { unwrapped } from './periodic';

export interface Summary extends Parameter, Moments {
  /** Rows in which the value is NaN or infinite. They count for every other parameter. */
  missing: number;
  /** It has one value, or none. */
  fixed: boolean;
}

export interface Constraint extends Summary {
  effectiveSize: number;
  median: number;
  /** It takes only a few values. */
  discrete: boolean;
  limits: Limit[];
  /** The value in the row with the highest posterior. */
  best?: number;
}

/** Outliers or heavy tails have taken the mean and the deviation away from the bulk. */
export function isDragged({ mean, sd, limits: [{ type, lower, upper }] }: Constraint): boolean {
  return upper > lower && (sd > 1.5 * (upper - lower) || (type === 'two-tail' && (mean < lower || mean > upper)));
}

/** The bulk's. */
export const deviationOf = (constraint: Constraint) =>
  isDragged(constraint) ? (constraint.limits[0].upper - constraint.limits[0].lower) / 2 : constraint.sd;

/** All that a figure needs of a chain. */
export interface Densities {
  /** A profile is x, y pairs with a peak of 1. It is `divided` if it is of several islands. */
  axes: {
    parameter: Parameter;
    range: [number, number];
    profile: Float64Array;
    divided: boolean;
    constraint: Constraint;
  }[];
  /** `pairs[j][i]`, for i < j, has a region for each level, with axis i as x. */
  pairs: Region[][][];
}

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
  private last?: { index: number; chain: Chain; values: Float64Array };
  /** The rows as given, but with periodic parameters unwrapped and a grid's ends halved. */
  readonly chain: Chain;
  /** What densities are made from: the rows or, for a grid, points between them. */
  readonly samples = once(() =>
    this.chain.sampler === 'grid' ? filledGrid({ ...this.chain, weights: this.given.weights }) : this.chain,
  );
  /** The row with the highest posterior, if the chain records one. */
  readonly bestRow?: number;

  constructor(readonly given: Chain) {
    this.chain = unwrapped(given.sampler === 'grid' ? withHalfCells(given) : given);
    const values = given.minusLogPosterior ?? [];
    for (let i = 0, least = Infinity; i < values.length; i++) {
      if (values[i] < least && values[i] > -Infinity) [least, this.bestRow] = [values[i], i];
    }
  }

  /** A column is gathered each time it is asked for, and one parameter's statistics ask several times in a row. */
  private sample(index: number, complete: boolean, chain = this.chain): Sample {
    if (this.last?.index !== index || this.last.chain !== chain)
      this.last = { index, chain, values: chain.column(index) };
    const [{ values }, { weights }] = [this.last, chain];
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
      ...this.given.parameters[index],
      ...moments,
      missing,
      // Beyond these, a variance and its inverse cannot both be held.
      fixed: isFixed(moments) || !(moments.sd > 1e-140 && moments.sd < 1e140),
    };
  });

  readonly correlation = memoised((index): Autocorrelation => {
    const summary = this.summary(index);
    const sample = this.sample(index, summary.missing === 0);
    return isMarkov(this.chain.sampler)
      ? autocorrelationOf(sample, summary)
      : { effectiveSize: kishSize(sample.weights), length: 1 };
  });

  readonly marginal = memoised((index): Marginal => {
    const { name, fixed, missing, mean, sd, min, max } = this.summary(index);
    if (fixed)
      throw new InputError(`${name} ${missing === this.chain.weights.length ? 'has no finite value' : 'is fixed'}`);
    const chain = this.samples();
    const sample = this.sample(index, missing === 0, chain);
    const [moments, correlation] =
      chain === this.chain
        ? [{ mean, sd, min, max }, this.correlation(index)]
        : [momentsOf(sample), { effectiveSize: kishSize(sample.weights), length: 1 }];
    return marginalOf(sample, moments, correlation, chain.parameters[index], chain.sampler);
  });

  readonly constraint = memoised((index): Constraint => {
    const summary = this.summary(index);
    if (summary.fixed) return { ...summary, effectiveSize: 0, median: summary.mean, discrete: false, limits: [] };
    const marginal = this.marginal(index);
    const limits = limitsOf(marginal, this.sample(index, summary.missing === 0, this.samples()));
    const best = this.bestRow === undefined ? undefined : this.chain.column(index, this.bestRow, this.bestRow + 1)[0];
    return {
      ...summary,
      effectiveSize: this.correlation(index).effectiveSize,
      median: marginal.median,
      discrete: Boolean(marginal.bars),
      limits,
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
    const chain = this.samples();
    const indices = names.map((name) => indexOf(chain, name));
    const axisAt = memoised((index) =>
      axisOf(chain.parameters[index], index, chain.column(index), this.marginal(index)),
    );
    const result: Densities = { axes: [], pairs: [] };
    for (const [j, y] of indices.entries()) {
      await checkpoint('Estimating densities', (j / indices.length) ** 2);
      const [marginal, constraint] = [this.marginal(y), this.constraint(y)];
      const range = visibleRange(marginal, [constraint.limits[1].lower, constraint.limits[1].upper]);
      result.axes.push({
        parameter: chain.parameters[y],
        range,
        profile: profileOf(marginal),
        divided: marginal.islands.length > 1,
        constraint,
      });
      result.pairs.push([]);
      if (!levels) continue;
      for (const x of indices.slice(0, j)) {
        await checkpoint('Estimating densities', (j / indices.length) ** 2);
        const key = `${x} ${y} ${levels.kind} ${levels.values.join()}`;
        const regions =
          this.regions.get(key) ?? contoursOf(axisAt(x), axisAt(y), chain.weights, levels, chain.cut?.condition);
        this.regions.set(key, regions);
        result.pairs[j].push(regions);
      }
    }
    return result;
  }
}
