import { range, sum } from '../numerics/matrix';
import type { Chain, Parameter } from './chain';

const BINS = 128;
/** The stated seam stays unless another cuts the variance by this much. */
const WORTHWHILE = 0.9;

export const periodOf = ({ periodic, lower, upper }: Parameter) =>
  periodic && upper - lower < Infinity ? upper - lower : 0;

/** Where to cut the circle, in turns from `lower`, for the least variance. The mean then lies within the stated range. */
function seamOf(values: Float64Array, weights: Float64Array, lower: number, period: number): number {
  const histogram = new Float64Array(BINS);
  values.forEach((value, i) => {
    const turns = (value - lower) / period;
    if (Number.isFinite(turns)) histogram[Math.floor((turns - Math.floor(turns)) * BINS) % BINS] += weights[i];
  });
  const total = sum(histogram);
  const cuts = range(0, BINS).map((seam) => {
    const moment = (power: number) =>
      sum(histogram.map((weight, bin) => weight * (((bin - seam + BINS) % BINS) + 0.5) ** power)) / total;
    return { seam, mean: moment(1), variance: moment(2) - moment(1) ** 2 };
  });
  const least = Math.min(...cuts.map(({ variance }) => variance));
  if (!(least < WORTHWHILE * cuts[0].variance)) return 0;
  // Any cut through an empty stretch is as good; the one opposite the mean is furthest from the samples.
  const offCentre = ({ mean }: { mean: number }) => Math.abs(mean - BINS / 2);
  const [{ seam, mean }] = cuts
    .filter(({ variance }) => variance <= least + 1e-9)
    .sort((a, b) => offCentre(a) - offCentre(b));
  return seam / BINS - (seam + mean >= BINS ? 1 : 0);
}

/** The same chain, with each periodic parameter on the turn of its circle that keeps its weight together. */
export function unwrapped(chain: Chain): Chain {
  if (!chain.parameters.some(periodOf)) return chain;
  const parameters = chain.parameters.map((parameter, index) => {
    const period = periodOf(parameter);
    const shift = period && period * seamOf(chain.column(index), chain.weights, parameter.lower, period);
    return shift ? { ...parameter, lower: parameter.lower + shift, upper: parameter.upper + shift } : parameter;
  });
  const column: Chain['column'] = (index, start, end) => {
    const [{ lower, upper }, period] = [parameters[index], periodOf(parameters[index])];
    const values = chain.column(index, start, end);
    const wrap = (value: number) =>
      value >= lower && value <= upper ? value : value - period * Math.floor((value - lower) / period);
    return period ? values.map(wrap) : values;
  };
  return { ...chain, parameters, column };
}
