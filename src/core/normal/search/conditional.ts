import { solve, tryCholesky } from '../../numerics/cholesky';
import { at, dot, fromRows, type Matrix, range, row, sum, vector } from '../../numerics/matrix';
import { symmetricProduct } from '../../numerics/products';

/** A product of regressors, by their indices; the empty one is the constant. */
export type Monomial = number[];

/** With more parameters than this, cubic terms are pure powers only. */
const FULL_CUBIC = 10;
const MAX_TERMS = 24;

function monomialsOf(size: number): Monomial[] {
  const linear = range(0, size).map((i) => [i]);
  const raise = (terms: Monomial[]) =>
    terms.flatMap((term) => range(term[term.length - 1], size).map((i) => [...term, i]));
  const quadratic = raise(linear);
  return [
    [],
    ...linear,
    ...quadratic,
    ...raise(quadratic).filter(([first, , last]) => size <= FULL_CUBIC || first === last),
  ];
}

/** One parameter given the earlier ones: a polynomial mean, and a spread whose logarithm is linear. */
export interface Conditional {
  mean: [Monomial, number][];
  spread: [Monomial, number][];
  residuals: Float64Array;
  /** −ln L per sample if the residuals are Gaussian, with the price of the terms. */
  cost: number;
}

/** Chooses terms one at a time from a Gram matrix whose row `target` is the thing to explain. Each must lower `loss` by `price`. */
function selectTerms(
  gram: Matrix,
  target: number,
  candidates: readonly number[],
  worthIt: (before: number, after: number, index: number) => boolean,
): number[] {
  const rows = [...candidates, target];
  const last = candidates.length;
  const norms = vector(rows.length, (i) => at(gram, rows[i], rows[i]));
  const overlaps = vector(last, (i) => at(gram, rows[i], target));
  const basis: Float64Array[] = [];
  const chosen: number[] = [];
  // The first candidate, the constant, is always taken.
  for (let next = 0; next >= 0 && chosen.length < MAX_TERMS; ) {
    const pivot = next;
    const scale = 1 / Math.sqrt(norms[pivot]);
    const direction = vector(
      rows.length,
      (i) => scale * (at(gram, rows[i], rows[pivot]) - sum(basis.map((vector) => vector[i] * vector[pivot]))),
    );
    basis.push(direction);
    chosen.push(rows[pivot]);
    for (let i = 0; i <= last; i++) norms[i] -= direction[i] ** 2;
    for (let i = 0; i < last; i++) overlaps[i] -= direction[i] * direction[last];
    let most = 0;
    next = -1;
    for (let i = 0; i < last; i++) {
      const drop = norms[i] > 1e-8 * at(gram, rows[i], rows[i]) ? overlaps[i] ** 2 / norms[i] : 0;
      if (drop > most && drop < norms[last] && worthIt(norms[last], norms[last] - drop, rows[i]))
        [most, next] = [drop, i];
    }
  }
  return chosen;
}

/** Regressions of each target on polynomials in any subset of the regressors. All share one Gram matrix. */
export class Regressions {
  private readonly terms: Monomial[];
  private readonly features: Matrix;
  private readonly gram: Matrix;

  constructor(
    regressors: readonly Float64Array[],
    private readonly targets: readonly Float64Array[],
    private readonly weights: Float64Array,
    private readonly price: number,
  ) {
    this.terms = monomialsOf(regressors.length);
    const columns = this.terms.map((term) => {
      const values = new Float64Array(weights.length).fill(1);
      for (const k of term) for (let i = 0; i < values.length; i++) values[i] *= regressors[k][i];
      return values;
    });
    this.features = fromRows([...columns, ...targets]);
    this.gram = this.weightedGram(range(0, this.features.rows), weights);
  }

  private weightedGram(indices: readonly number[], weights: Float64Array): Matrix {
    const roots = weights.map(Math.sqrt);
    const rows = fromRows(indices.map((index) => row(this.features, index)));
    for (let k = 0, p = 0; k < rows.rows; k++) for (let i = 0; i < rows.cols; i++) rows.data[p++] *= roots[i];
    return symmetricProduct(rows);
  }

  private combine(indices: readonly number[], coefficients: ArrayLike<number>): Float64Array {
    const result = new Float64Array(this.weights.length);
    indices.forEach((index, k) => {
      const [values, coefficient] = [row(this.features, index), coefficients[k]];
      for (let i = 0; i < result.length; i++) result[i] += coefficient * values[i];
    });
    return result;
  }

  private leastSquares(indices: readonly number[], target: Float64Array, weights: Float64Array): Float64Array {
    const factor = tryCholesky(this.weightedGram(indices, weights));
    const weighted = vector(target.length, (i) => target[i] * weights[i]);
    return factor
      ? solve(
          factor,
          Float64Array.from(indices, (index) => dot(row(this.features, index), weighted)),
        )
      : new Float64Array(indices.length);
  }

  fit(target: number, earlier: readonly number[]): Conditional {
    const { terms, weights, price } = this;
    const y = this.targets[target];
    const candidates = range(0, terms.length).filter((index) => terms[index].every((k) => earlier.includes(k)));
    // Higher terms are many, and rest on the few rows in the tails, so they pay more.
    const priceOf = (index: number) => price * [0, 0.5, 1.5, 2.5][terms[index].length];
    const chosen = selectTerms(
      this.gram,
      terms.length + target,
      candidates,
      (before, after, index) => Math.log(before / after) / 2 > priceOf(index),
    ).sort((a, b) => a - b);
    const offsetsFor = (coefficients: Float64Array) =>
      this.combine([...chosen, terms.length + target], [...coefficients.map((value) => -value), 1]);
    let mean = this.leastSquares(chosen, y, weights);
    let offsets = offsetsFor(mean);

    // Fisher scoring for ln σ: regress (z² − 1) / 2 on the terms whose own score is large.
    const excess = (logSpread: Float64Array) =>
      vector(y.length, (i) => (Math.min(25, (offsets[i] * Math.exp(-logSpread[i])) ** 2) - 1) / 2);
    const plain =
      Math.log(
        dot(
          offsets.map((value) => value * value),
          weights,
        ),
      ) / 2;
    const scores = excess(this.combine([0], [plain])).map((value, i) => value * weights[i]);
    const sloped = [
      0,
      ...earlier.map((k) => k + 1).filter((index) => dot(row(this.features, index), scores) ** 2 > 2 * price),
    ];
    let spread: Float64Array = Float64Array.from(sloped, (index) => (index ? 0 : plain));
    for (let pass = 0; sloped.length > 1 && pass < 4; pass++) {
      const step = this.leastSquares(sloped, excess(this.combine(sloped, spread)), weights);
      spread = spread.map((value, k) => value + 0.8 * step[k]);
      if (pass % 2 === 0) continue;
      mean = this.leastSquares(
        chosen,
        y,
        this.combine(sloped, spread).map((value, i) => weights[i] * Math.exp(-2 * value)),
      );
      offsets = offsetsFor(mean);
    }
    const logSpread = this.combine(sloped, spread);
    const residuals = vector(y.length, (i) => offsets[i] * Math.exp(-logSpread[i]));
    return {
      mean: chosen.map((index, k) => [terms[index], mean[k]]),
      spread: sloped.map((index, k) => [terms[index], spread[k]]),
      residuals,
      cost:
        dot(logSpread, weights) +
        Math.log(
          dot(
            residuals.map((value) => value * value),
            weights,
          ),
        ) /
          2 +
        sum(chosen.map(priceOf)) +
        price * sloped.length,
    };
  }
}
