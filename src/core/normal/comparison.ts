import { Analysis } from '../chains/analysis';
import { type Chain, chainOf, evaluateOn, gather, indexOf, type Parameter } from '../chains/chain';
import type { ContourLevels } from '../chains/contours';
import { convergenceOf } from '../chains/convergence';
import { holds } from '../chains/limits';
import { type Marginal, profileOf } from '../chains/marginal';
import { quantiles } from '../chains/quantiles';
import { InputError } from '../errors';
import { formula } from '../formula/parse';
import type { Checkpoint } from '../job';
import { penaltyOf } from '../likelihoods/prior';
import { LIMITS } from '../limits';
import { range, sum } from '../numerics/matrix';
import { drawFrom, fitNormal, independentMoments, type NormalFit, normalColumns, throughMap } from './fit';
import { Mapping } from './mapping';
import { binIndices, fitHistogram, pairHistogram } from './pairwise';
import { type Panel, panelDistances, weightInside } from './panel-distance';
import { BLOCKS, Folds, type Gain, gainOver } from './search/held-out';
import { searchMap } from './search/search';
import { blockOfRows, representativeRows, type Training } from './search/training';
import { formulaMap, identityMap, type MapShape } from './simple-maps';
import { hasTwoModes, type Verdict, verdictOf } from './verdict';

export interface FitSettings {
  /** A published map is a function of the chain's parameters. */
  map: 'none' | 'auto' | 'typed' | ((available: readonly Parameter[]) => MapShape);
  /** For no map and the automatic one. */
  parameters: string[];
  /** For a typed map. */
  formulas?: string[];
  /** Keep the pairwise fit even where the prior cuts into it, as the paper does. */
  pairwiseOnly?: boolean;
}

/** A fit with its checks, as plain data. */
export interface FitReport {
  fit: NormalFit;
  verdict: Verdict;
  /** In the original parameters. */
  panels: Panel[];
  distance: number;
  noise: number;
  /** Over a plain, uncut Gaussian, on held-out rows. */
  gain: Gain;
  /** The pairwise iteration's fractional changes, and what its first round added to the diagonal. */
  changes: number[];
  inflation: number;
  /** Quantiles of χ² under the fit's own draws, and in the chain. */
  chi2: { expected: number[]; observed: number[] };
}

const DRAWS = 60_000;
const TRAINING_ROWS = 12_000;
const FIT_ROWS = 200_000;
const MAX_SEARCHED = 20;
const UNSEEN_DISTANCE = 0.025;

/** The named columns on at most `most` rows that stand for the whole chain. */
function condensed(chain: Chain, names: readonly string[], most: number) {
  const { rows, weights } = representativeRows(chain.weights, most);
  const indices = names.map((name) => indexOf(chain, name));
  const total = sum(weights);
  const columns = indices.map((index) => gather(chain.column(index), rows));
  return {
    parameters: indices.map((index) => chain.parameters[index]),
    columns,
    weights: weights.map((weight) => weight / total),
    lengths: [rows.length],
    sampler: chain.sampler,
  };
}

function shapeOf({ map, parameters, formulas = [] }: FitSettings, chain: Chain): MapShape {
  if (typeof map === 'function') return map(chain.parameters);
  if (map === 'typed') return formulaMap('typed', formulas, chain.parameters);
  if (new Set(parameters).size < parameters.length) throw new InputError('A parameter is named twice');
  return identityMap(parameters.map((name) => chain.parameters[indexOf(chain, name)]));
}

/** A typed map may fold the chain over itself; the inverse would then put rows where they never were. */
function assertInvertible(mapping: Mapping, chain: Chain): void {
  const trial = chainOf(condensed(chain, mapping.names, 300));
  const { columns } = mapping.back(normalColumns(trial, mapping));
  mapping.names.forEach((name, k) => {
    const values = trial.column(k);
    const scale = Math.max(...values) - Math.min(...values);
    if (values.filter((value, i) => !(Math.abs(columns[k][i] - value) < 1e-3 * scale)).length > 0.01 * values.length) {
      throw new InputError(
        `The formulas cannot be solved for ${name} over the whole chain, so they are not an invertible map`,
      );
    }
  });
}

/** A chain and the draws from its fit, in the map's original, normal and derived parameters alike. */
export class Comparison {
  private constructor(
    readonly report: FitReport,
    readonly chain: Analysis,
    readonly draws: Analysis,
  ) {}

  static async fit(analysis: Analysis, settings: FitSettings, checkpoint: Checkpoint): Promise<Comparison> {
    const chain = analysis.samples();
    const shape = shapeOf(settings, chain);
    const names = shape.parameters.map(({ name }) => name);
    const most = settings.map === 'auto' ? MAX_SEARCHED : LIMITS.fitParameters;
    if (names.length === 0 || names.length > most) throw new InputError(`Choose from 1 to ${most} parameters to fit`);
    const marginals: Marginal[] = [];
    for (const name of names) {
      await checkpoint('Computing statistics');
      if (analysis.summary(indexOf(chain, name)).missing)
        throw new InputError(`${name} has no value in some rows, so it cannot be fitted. Cut those rows first.`);
      marginals.push(analysis.marginal(indexOf(chain, name)));
    }
    const effectiveSize = Math.min(...marginals.map((marginal) => marginal.effectiveSize));
    const centre = marginals.map(({ median }) => median);
    const rows = condensed(chain, names, TRAINING_ROWS);
    const training: Training = {
      ...rows,
      edges: marginals.map(({ stated }) => stated),
      extents: marginals,
      effectiveSize: Math.min(effectiveSize, rows.weights.length),
    };
    const identity = identityMap(shape.parameters);
    independentMoments(rows.columns, rows.weights, new Mapping({ ...identity, centre }));

    const judged = rows.weights.length >= 4 * BLOCKS && effectiveSize > 2 * names.length + 10;
    const folds = judged ? new Folds(training, blockOfRows(rows, BLOCKS)) : undefined;
    const fitted = chainOf(condensed(chain, names, FIT_ROWS));
    const attempt = async (tried: MapShape, scores?: Float64Array) => {
      const mapping = new Mapping({ ...tried, centre });
      if (settings.map === 'typed') assertInvertible(mapping, fitted);
      const result = await fitNormal(fitted, mapping, effectiveSize, !settings.pairwiseOnly, checkpoint);
      const draws = throughMap(chainOf(await drawFrom(result.fit, mapping, DRAWS, 1, checkpoint)), mapping);
      return { ...result, mapping, draws, scores, distances: await panelDistances(fitted, draws, names, checkpoint) };
    };
    const [first, ...others] = settings.map === 'auto' && folds ? await searchMap(training, folds, checkpoint) : [];
    let best = await attempt((await first?.build()) ?? shape, first?.scores);
    // Between maps that held-out rows support about equally, the panels decide, until they are as good as noise allows.
    for (const other of others) {
      if (best.distances.distance <= Math.max(UNSEEN_DISTANCE, best.distances.noise)) break;
      const next = await attempt(await other.build(), other.scores);
      if (next.distances.distance < best.distances.distance) best = next;
    }
    const { fit, changes, inflation, mapping, draws, distances } = best;
    const scores = best.scores ?? (await folds?.scores([shape, shape], fit.method === 'cut-gaussian', checkpoint));
    const gain =
      folds && scores
        ? gainOver(scores, await folds.scores([identity, identity], false, checkpoint))
        : { mean: Number.NaN, error: Number.NaN };
    const chi2 = formula`2 * ${penaltyOf({ quantities: mapping.normal, centre: [...fit.mean], covariance: fit.covariance })}`;
    const shares = range(1, 100).map((k) => k / 100);
    const [expected, observed] = [chainOf(condensed(draws, names, TRAINING_ROWS)), chainOf(rows)].map((sample) =>
      quantiles({ values: evaluateOn(sample, chi2), weights: sample.weights }, shares),
    );
    const verdict = verdictOf({
      ...distances,
      effectiveSize,
      parameters: names.length,
      bimodal: names.filter((_, k) => hasTwoModes(profileOf(marginals[k]))),
      unconverged: (await convergenceOf(analysis, checkpoint)).grade === 'bad',
      automatic: settings.map === 'auto',
    });
    return new Comparison(
      { fit, verdict, ...distances, gain, changes, inflation, chi2: { expected, observed } },
      new Analysis(throughMap(chain, mapping)),
      new Analysis(draws),
    );
  }

  get parameters(): Parameter[] {
    return this.chain.chain.parameters;
  }

  /** The triangle's contents, and for each panel its distance and the chain's weight inside each of the fit's contours. */
  async view(names: readonly string[], levels: ContourLevels, checkpoint: Checkpoint) {
    const [chain, fit] = [
      await this.chain.densities(names, levels, checkpoint),
      await this.draws.densities(names, levels, checkpoint),
    ];
    const original = names.join() === this.report.fit.map.parameters.map(({ name }) => name).join();
    const { panels } = original
      ? this.report
      : await panelDistances(this.chain.chain, this.draws.chain, names, checkpoint);
    const { columns, weights } = condensed(this.chain.chain, names, TRAINING_ROWS / 2);
    const checked: (Panel & { inside: number[] })[] = [];
    for (const panel of panels) {
      await checkpoint('Comparing the fit with the chain');
      const [i, j] = [names.indexOf(panel.x), names.indexOf(panel.y)];
      const inside =
        i < j
          ? fit.pairs[j][i].map((region) => weightInside(region, columns[i], columns[j], weights))
          : fit.axes[i].constraint.limits
              .slice(0, 2)
              .map((limit) => sum(weights.filter((_, r) => holds(limit, columns[i][r]))));
      checked.push({ ...panel, inside });
    }
    return { chain, fit, panels: checked };
  }

  /** One pair's 50 × 50 histogram in the normal parameters, and the 2D Gaussian fitted to it, as in the first round of the fit. */
  pair(i: number, j: number) {
    const { chain } = this.chain;
    const { normal } = this.report.fit.map;
    const indices = [i, j].map((k) => indexOf(chain, normal[k].name));
    const axes = indices.map((index) => this.chain.summary(index));
    const [xs, ys] = indices.map((index, k) =>
      binIndices([chain.column(index)], Float64Array.of(axes[k].mean), Float64Array.of(1 / axes[k].sd)),
    );
    const histogram = pairHistogram(xs, ys, chain.weights);
    const size = Math.min(...indices.map((index) => this.chain.marginal(index).smoothingSize));
    return { axes, histogram, model: fitHistogram(histogram).model, size };
  }
}

export type FitView = Awaited<ReturnType<Comparison['view']>>;
