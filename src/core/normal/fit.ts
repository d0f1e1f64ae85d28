import { type Chain, type ChainTable, evaluateOn, gather, independentRows, type Parameter } from '../chains/chain';
import { allFinite, type Gaussian, gaussianOf } from '../chains/moments';
import { InputError } from '../errors';
import { type Expression, variable } from '../formula/expression';
import { formula } from '../formula/parse';
import { Program } from '../formula/program';
import type { Checkpoint } from '../job';
import { penaltyOf } from '../likelihoods/prior';
import { cholesky, halfLogDeterminant, NotPositiveDefinite } from '../numerics/cholesky';
import { sum } from '../numerics/matrix';
import { Random } from '../numerics/random';
import { fitCutGaussian } from './cut-gaussian';
import { drawGaussian, rowsWhere } from './gaussian-draws';
import type { Mapping, ParameterMap } from './mapping';
import { fitPairwise } from './pairwise';

/** A Gaussian in the normal parameters, cut by the prior. The mean and covariance are those before the cut. */
export interface NormalFit extends Gaussian {
  map: ParameterMap;
  /** The share of the uncut Gaussian that the cuts keep. */
  kept: number;
  method: 'pairwise' | 'cut-gaussian' | 'published';
}

/** A cut that removes less of the pairwise fit than this moves it by less than 0.01σ. */
const NEGLIGIBLE_CUT = 0.002;
const TRIAL_ROWS = 20_000;

export function normalColumns(chain: Chain, mapping: Mapping): Float64Array[] {
  return mapping.normal.map((expression, k) => {
    const values = evaluateOn(chain, expression);
    if (!allFinite(values))
      throw new InputError(
        `${mapping.map.normal[k].name} has no finite value in some rows, so it cannot be fitted. Cut those rows first.`,
      );
    return values;
  });
}

export function keptShare(gaussian: Gaussian, mapping: Mapping, rows = TRIAL_ROWS): number {
  return sum(mapping.back(drawGaussian(gaussian, rows, Random.seeded(1))).inside) / rows;
}

export function independentMoments(columns: Float64Array[], weights: Float64Array, mapping: Mapping): Gaussian {
  const moments = gaussianOf(columns, weights);
  try {
    cholesky(moments.covariance);
  } catch (error) {
    if (!(error instanceof NotPositiveDefinite)) throw error;
    throw new InputError(
      `${mapping.map.normal[error.index].name} is fixed, or is determined by the parameters before it, so no Gaussian fits them all. Leave one out.`,
    );
  }
  return moments;
}

/** The paper's pairwise fit. If the prior cuts into it, and `respectCuts` is set, it only starts a fit of the cut Gaussian. */
export async function fitNormal(
  chain: Chain,
  mapping: Mapping,
  effectiveSize: number,
  respectCuts: boolean,
  checkpoint: Checkpoint,
) {
  const columns = normalColumns(chain, mapping);
  const moments = independentMoments(columns, chain.weights, mapping);
  const pairwise = await fitPairwise(columns, chain.weights, checkpoint);
  const { map } = mapping;
  let fit: NormalFit = {
    map,
    mean: pairwise.mean,
    covariance: pairwise.covariance,
    kept: keptShare(pairwise, mapping),
    method: 'pairwise',
  };
  if (respectCuts && fit.kept < 1 - NEGLIGIBLE_CUT) {
    fit = {
      map,
      ...(await fitCutGaussian(moments, effectiveSize, pairwise, (normal) => mapping.back(normal).inside, checkpoint)),
      method: 'cut-gaussian',
    };
  }
  return { fit, changes: pairwise.changes, inflation: pairwise.inflation };
}

/** −ln of the fit's density in the original parameters, normalised. It does not apply the cuts. */
export function minusLogDensity(
  { mean, covariance, kept }: Omit<NormalFit, 'method' | 'map'>,
  mapping: Mapping,
): Expression {
  const normalisation =
    halfLogDeterminant(cholesky(covariance)) + (mean.length / 2) * Math.log(2 * Math.PI) + Math.log(kept);
  return formula`${penaltyOf({ quantities: mapping.normal, centre: [...mean], covariance })} - ${mapping.logJacobian()} + ${normalisation}`;
}

const BATCH_ROWS = 16_384;
const LEAST_ACCEPTANCE = 2e-4;

/** Independent draws that pass the cuts, in the original parameters. */
export async function drawFrom(
  fit: NormalFit,
  mapping: Mapping,
  rows: number,
  seed: number,
  checkpoint: Checkpoint,
): Promise<ChainTable> {
  const random = Random.seeded(seed);
  const columns = mapping.names.map(() => new Float64Array(rows));
  for (let [drawn, tried] = [0, 0]; drawn < rows; tried += BATCH_ROWS) {
    await checkpoint('Drawing from the fit', drawn / rows);
    if (tried > 20 * BATCH_ROWS && drawn < LEAST_ACCEPTANCE * tried)
      throw new InputError('Almost none of the fit passes its cuts, so it cannot be drawn from');
    const batch = mapping.back(drawGaussian(fit, BATCH_ROWS, random));
    const accepted = rowsWhere(batch.inside).subarray(0, rows - drawn);
    for (const [k, values] of batch.columns.entries()) columns[k].set(gather(values, accepted), drawn);
    drawn += accepted.length;
  }
  return independentRows(fit.map.parameters, columns);
}

export function withDensity(table: ChainTable, fit: NormalFit, mapping: Mapping): ChainTable {
  const [minusLogPosterior] = new Program([minusLogDensity(fit, mapping)], mapping.names).evaluateColumns(
    table.columns,
    table.weights.length,
  );
  return { ...table, minusLogPosterior };
}

/** The same rows, as the map's original, normal and derived parameters. */
export function throughMap(chain: Chain, mapping: Mapping): Chain {
  const entries = new Map<string, [Parameter, Expression]>();
  for (const parameter of mapping.map.parameters) entries.set(parameter.name, [parameter, variable(parameter.name)]);
  mapping
    .normalParameters()
    .forEach((parameter, k) =>
      entries.set(parameter.name, entries.get(parameter.name) ?? [{ ...parameter, derived: true }, mapping.normal[k]]),
    );
  for (const parameter of mapping.map.derived)
    entries.set(
      parameter.name,
      entries.get(parameter.name) ?? [parameter, mapping.quantities.get(parameter.name) as Expression],
    );
  const all = [...entries.values()];
  return {
    ...chain,
    parameters: all.map(([parameter]) => parameter),
    column: (index, start, end) => evaluateOn(chain, all[index][1], start, end),
  };
}
