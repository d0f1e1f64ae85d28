import { type Chain, evaluateOn } from '../../chains/chain';
import type { Expression } from '../../formula/expression';
import { type Definitions, parse, resolve } from '../../formula/parse';
import { Program } from '../../formula/program';
import type { Checkpoint } from '../../job';
import { range, sum } from '../../numerics/matrix';
import { freshName, type MapShape } from '../simple-maps';
import { type Monomial, Regressions } from './conditional';
import { fitShape, fitUnbounding, minus } from './curves';
import { powerFormula } from './powers';
import { asChain, priceOfTerm, standardised, type Training } from './training';

/** The letters that name the input of each monotone curve. There are at most two. */
const CURVE_INPUTS = ['r', 'v'];

const applied = (text: string, values: Float64Array) =>
  new Program([parse(text)], ['x']).evaluateColumns([values], values.length)[0];

/** Each parameter in its own deviations (s), and also freed of its active bounds (y). */
async function prepareVariables(training: Training, powers: readonly number[]) {
  const { parameters, weights, edges } = training;
  const chain: Chain = asChain(training);
  const named = (letter: string, k: number) => freshName(`${letter}${k + 1}`, parameters);
  const definitions: [string, string][][] = [];
  const [regressors, targets, targetNames]: [Float64Array[], Float64Array[], string[]] = [[], [], []];
  for (const [k, { name, lower, upper }] of parameters.entries()) {
    const text = powerFormula(name, powers[k]);
    const { values, mean, sd } = standardised(evaluateOn(chain, parse(text)), weights);
    const { atLower, atUpper } = edges[k];
    const { min, max } = training.extents[k];
    const [low, high] = [atLower ? Math.min(lower, min) : -Infinity, atUpper ? Math.max(upper, max) : Infinity].map(
      (bound) => (bound - mean) / sd,
    );
    const unbound = atLower || atUpper ? await fitUnbounding(values, weights, low, high) : undefined;
    definitions.push([[named('s', k), `(${minus(text, mean)}) / ${sd}`]]);
    if (unbound) definitions[k].push([named('y', k), unbound(named('s', k))]);
    regressors.push(values);
    targets.push(unbound ? applied(unbound('x'), values) : values);
    targetNames.push(named(unbound ? 'y' : 's', k));
  }
  return {
    named,
    definitions,
    targetNames,
    regressions: new Regressions(regressors, targets, weights, priceOfTerm(training)),
  };
}

const MAX_ORDER_FITS = 160;

/** Orders of the parameters that are each the best that moving one parameter at a time can reach, best first. */
export async function promisingOrders(
  training: Training,
  powers: readonly number[],
  checkpoint: Checkpoint,
): Promise<number[][]> {
  const { regressions } = await prepareVariables(training, powers);
  const size = powers.length;
  const costs = new Map<string, number>();
  const costOf = (order: number[]) =>
    sum(
      order.map((k, place) => {
        const earlier = order.slice(0, place).sort((a, b) => a - b);
        const key = `${k}|${earlier.join()}`;
        if (!costs.has(key)) costs.set(key, regressions.fit(k, earlier).cost);
        return costs.get(key) as number;
      }),
    );
  // The first parameter's shape is fitted most freely, so each takes that place once. Bounded ones otherwise go early.
  const bounded = (k: number) => Number(training.edges[k].atLower || training.edges[k].atUpper);
  const usual = range(0, size).sort((a, b) => bounded(b) - bounded(a));
  const starts = usual.slice(0, 8).map((first) => [first, ...usual.filter((k) => k !== first)]);
  const orders: number[][] = [];
  for (let order of starts.sort((a, b) => costOf(a) - costOf(b))) {
    await checkpoint('Ordering the parameters', orders.length / starts.length);
    for (let improved = true; improved && costs.size < MAX_ORDER_FITS + size * starts.length; ) {
      improved = false;
      for (let place = 1; place + 1 < size; place++) {
        const swapped = order.toSpliced(place, 2, order[place + 1], order[place]);
        if (costOf(swapped) < costOf(order) - priceOfTerm(training)) [order, improved] = [swapped, true];
      }
    }
    orders.push(order);
  }
  return orders.sort((a, b) => costOf(a) - costOf(b));
}

function polynomialText(terms: readonly [Monomial, number][], nameOf: (k: number) => string, unit: number): string {
  const places = Math.max(0, Math.min(12, 3 - Math.floor(Math.log10(unit))));
  const pieces = terms.map(([monomial, coefficient]) => {
    const factors = [...new Set(monomial)].map((k) => {
      const power = monomial.filter((factor) => factor === k).length;
      return power > 1 ? `${nameOf(k)}^${power}` : nameOf(k);
    });
    return [+coefficient.toFixed(places), ...factors].join(' * ');
  });
  return pieces.join(' + ').replaceAll('+ -', '- ');
}

/**
 * Takes the parameters in turn. From each it removes a polynomial mean and a log-linear spread in the earlier ones, then
 * sends what is left through monotone curves. Every part must pay for its terms, so a Gaussian chain gets a linear map.
 */
export async function triangularMapper(training: Training, powers: readonly number[]) {
  const { parameters, weights } = training;
  const { named, definitions, targetNames, regressions } = await prepareVariables(training, powers);
  const stages = new Map<string, Definitions>();

  async function stage(k: number, earlier: number[]): Promise<Definitions> {
    const { mean, spread, residuals } = regressions.fit(k, earlier);
    const width = Math.exp(spread[0][1]);
    const regressor = (j: number) => named('s', j);
    const divisor = `${+width.toPrecision(4)}${spread.length > 1 ? ` * exp(${polynomialText(spread.slice(1), regressor, 1)})` : ''}`;
    const texts = [
      earlier.length
        ? `(${targetNames[k]} - (${polynomialText(mean, regressor, width)})) / (${divisor})`
        : targetNames[k],
    ];
    let values = earlier.length
      ? residuals
      : evaluateOn(asChain(training), resolve(definitions[k]).get(targetNames[k]) as Expression);
    const names = CURVE_INPUTS.map((letter) => named(letter, k));
    for (const name of names) {
      const { gain, text } = await fitShape(values, weights);
      if (!(gain > 1.5 * priceOfTerm(training))) break;
      texts.push(text(name));
      values = applied(text('x'), values);
    }
    return [
      ...definitions[k],
      ...texts.map((text, i) => [i === texts.length - 1 ? named('u', k) : names[i], text] as const),
    ];
  }

  return async (order: readonly number[], checkpoint: Checkpoint): Promise<MapShape> => {
    const forward: Definitions[] = [];
    for (const [place, k] of order.entries()) {
      await checkpoint('Fitting a triangular map');
      const earlier = order.slice(0, place).sort((a, b) => a - b);
      const key = `${k}|${earlier.join()}`;
      stages.set(key, stages.get(key) ?? (await stage(k, earlier)));
      forward.push(stages.get(key) as Definitions);
    }
    const normal = parameters.map((_, k) => ({ name: named('u', k), label: `u_{${k + 1}}` }));
    return { kind: 'auto', parameters, normal, forward: forward.flat(), derived: [] };
  };
}
