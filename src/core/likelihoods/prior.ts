import { constant, type Expression, substitute, total } from '../formula/expression';
import { formula } from '../formula/parse';
import { cholesky, inverseTransposed } from '../numerics/cholesky';
import { at, diagonalMatrix, type Matrix } from '../numerics/matrix';

/** A Gaussian in some parameters, or in formulas of them. */
export interface Prior {
  /** The quantities as users write them. */
  names: string[];
  quantities: Expression[];
  centre: number[];
  covariance: Matrix;
}

export function gaussianPrior(name: string, quantity: Expression, centre: number, sd: number): Prior {
  return { names: [name], quantities: [quantity], centre: [centre], covariance: diagonalMatrix([sd * sd]) };
}

/** ½ δᵀK⁻¹δ, without normalisation. */
export function penaltyOf({ quantities, centre, covariance }: Omit<Prior, 'names'>): Expression {
  const whitening = inverseTransposed(cholesky(covariance));
  const offsets = quantities.map((quantity, i) => formula`${quantity} - ${centre[i]}`);
  const squares = offsets.map((_, j) => {
    const whitened = total(offsets.slice(0, j + 1).map((offset, i) => formula`${at(whitening, i, j)} * ${offset}`));
    return formula`${whitened} * ${whitened}`;
  });
  return formula`0.5 * ${total(squares)}`;
}

/** Parameters that a prior of negligible width holds at one value, as candl files do with 1e-24. */
export function pinnedBy(priors: readonly Prior[]): Map<string, Expression> {
  const pinned = new Map<string, Expression>();
  for (const {
    quantities: [quantity, second],
    centre: [centre],
    covariance,
  } of priors) {
    const negligible = Math.sqrt(covariance.data[0]) <= Math.max(1e-12 * Math.abs(centre), 1e-20);
    if (!second && quantity.kind === 'name' && negligible) pinned.set(quantity.name, constant(centre));
  }
  return pinned;
}

/** The priors with some parameters replaced. Those left with nothing to constrain vanish. */
export function substitutePriors(priors: readonly Prior[], values: ReadonlyMap<string, Expression>): Prior[] {
  return priors
    .map((prior) => ({ ...prior, quantities: prior.quantities.map((quantity) => substitute(quantity, values)) }))
    .filter(({ quantities }) => quantities.some(({ kind }) => kind !== 'number'));
}

/** The centre and width that some prior gives to a parameter or to its logarithm. */
export function priorOn(priors: readonly Prior[], name: string): { centre: number; sd: number } | undefined {
  for (const { quantities, centre, covariance } of priors) {
    for (const [i, quantity] of quantities.entries()) {
      const logarithmic = quantity.kind === 'call' && quantity.operator === 'log';
      const inner = logarithmic ? quantity.operands[0] : quantity;
      if (inner.kind !== 'name' || inner.name !== name) continue;
      const scale = logarithmic ? Math.exp(centre[i]) : 1;
      return { centre: logarithmic ? scale : centre[i], sd: scale * Math.sqrt(at(covariance, i, i)) };
    }
  }
  return undefined;
}

export function describePrior({ names, centre, covariance }: Prior): string {
  const parts = names.map(
    (name, i) => `${name} = ${+centre[i].toPrecision(6)} ± ${+Math.sqrt(at(covariance, i, i)).toPrecision(3)}`,
  );
  return parts.join(', ') + (names.length > 1 ? ' (correlated)' : '');
}
