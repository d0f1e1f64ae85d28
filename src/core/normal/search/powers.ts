import { gaussianOf } from '../../chains/moments';
import { quoteName } from '../../formula/parse';
import { halfLogDeterminant, tryCholesky } from '../../numerics/cholesky';
import { dot, range, submatrix } from '../../numerics/matrix';
import { priceOfTerm, type Training } from './training';

/** 0 stands for the logarithm. */
const POWERS = [1, 0, 0.5, -1, 2, -0.5, -2];

export function powerFormula(name: string, power: number): string {
  const quoted = quoteName(name);
  return (
    { 1: quoted, 0: `log(${quoted})`, 0.5: `sqrt(${quoted})`, '-1': `1 / ${quoted}` }[power] ?? `${quoted}^${power}`
  );
}

/** Box–Cox with round exponents: one parameter at a time takes the power that most raises a Gaussian's likelihood. */
export function bestPowers(training: Training): number[] {
  const { columns, weights, edges, extents } = training;
  // At an active bound the cut shapes the density, and a power would only imitate it.
  const options = columns.flatMap((values, k) => {
    const usable = extents[k].min > 0 && !edges[k].atLower && !edges[k].atUpper;
    const meanLog = usable ? dot(values.map(Math.log), weights) : 0;
    return (usable ? POWERS : [1]).map((power) => ({
      k,
      power,
      values: power === 1 ? values : values.map((value) => (power ? value ** power : Math.log(value))),
      gain: Math.log(Math.abs(power) || 1) + (power - 1) * meanLog - (power === 1 ? 0 : 2 * priceOfTerm(training)),
    }));
  });
  const { covariance } = gaussianOf(
    options.map(({ values }) => values),
    weights,
  );
  const score = (choice: number[]) => {
    const factor = tryCholesky(submatrix(covariance, choice));
    return factor
      ? choice.reduce((total, index) => total + options[index].gain, -halfLogDeterminant(factor))
      : -Infinity;
  };
  let choice = range(0, options.length).filter((index) => options[index].power === 1);
  // Tightly related parameters gain only when they change together, as a product does under logarithms.
  const allLogs = choice.map((index) => (options[index + 1]?.power === 0 ? index + 1 : index));
  const climbed = [choice, allLogs].map((start) => {
    let [current, best] = [start, score(start)];
    for (let improved = true; improved; ) {
      improved = false;
      for (const [index, { k }] of options.entries()) {
        const value = score(current.with(k, index));
        if (value > best + 1e-12) [current, best, improved] = [current.with(k, index), value, true];
      }
    }
    return { current, best };
  });
  choice = climbed[climbed[1].best > climbed[0].best ? 1 : 0].current;
  return choice.map((index) => options[index].power);
}
