// Whether a run's chains agree, and which do not.

import { count, listed } from '../errors';
import { extent, range } from '../numerics/matrix';
import { leaveOut, shortChains } from './causes';
import { type Chain, filterRows, numbersOf } from './chain';
import { type Cause, type Finding, type Grade, rounded, worstGrade } from './findings';
import { chanceOf, gelmanRubin, independentOf } from './gelman-rubin';
import { compareWidths } from './widths';

export const GOOD_R = 0.03;
const BAD_R = 0.1;
/** Those two allow for what chance gives this many parameters. */
const USUAL_PARAMETERS = 10;
const PIECES = 4;
/** With fewer chains, none can be called the odd one. */
const LEAST_TO_OUTVOTE = 4;

const gradeOf = (excess: number): Grade => (excess > BAD_R ? 'bad' : excess > GOOD_R ? 'marginal' : 'good');

/** The chains' lengths or, for a lone chain, those of its quarters. */
export function comparedLengths({ lengths }: Chain): number[] {
  const [rows] = lengths;
  if (lengths.length > 1 || rows < 4 * PIECES) return lengths;
  return range(0, PIECES).map((k) => Math.floor(((k + 1) * rows) / PIECES) - Math.floor((k * rows) / PIECES));
}

export interface Agreement extends Finding {
  rMinusOne?: number;
  /** What chance adds to R − 1 in many dimensions, and R − 1 less that. */
  allowance?: number;
  excess?: number;
  /** The place of the chain that is least like the others. */
  farthest?: number;
  /** It is over all the parameters that were asked for. */
  whole?: boolean;
}

/** `size` is a typical parameter's effective number of samples. */
export function agreementOf(chain: Chain, asked: readonly number[], size: number): Agreement {
  const compared = { ...chain, lengths: comparedLengths(chain) };
  const chains = compared.lengths.length;
  const tooFew: Agreement = {
    grade: 'marginal',
    text: `R − 1 is undefined: there are too few rows for ${count(asked.length, 'parameter')}.`,
  };
  if (chains < 2 || chain.weights.length < asked.length + chains) return tooFew;
  let [indices, test] = [asked, gelmanRubin(compared, asked)];
  if (!test) test = gelmanRubin(compared, (indices = independentOf(compared, asked)));
  if (!test) return tooFew;

  const { rMinusOne, direction, farthest } = test;
  const nameOf = (index: number) => chain.parameters[index].name;
  const allowance =
    1.25 * Math.max(0, chanceOf(indices.length, chains, size) - chanceOf(USUAL_PARAMETERS, chains, size));
  const excess = rMinusOne - allowance;
  const grade = gradeOf(excess);
  const leading = range(0, indices.length).sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]));
  const worst = leading.slice(0, 3).filter((k) => Math.abs(direction[k]) > 0.4 * Math.abs(direction[leading[0]]));
  const between =
    chain.lengths.length === 1
      ? 'four quarters of the one chain'
      : `${chains} ${chain.sampler === 'ensemble' ? 'walkers' : 'chains'}`;
  const verb = { good: 'agree', marginal: 'nearly agree', bad: 'disagree' }[grade];
  const dependent = asked.filter((index) => !indices.includes(index)).map(nameOf);
  const text = [
    `The ${between} ${verb}: R − 1 = ${rounded(rMinusOne)}.`,
    allowance > GOOD_R / 3 &&
      `With ${indices.length} parameters, chance alone gives about ${rounded(chanceOf(indices.length, chains, size))}.`,
    `They differ most along ${worst.length > 1 ? 'a combination of ' : ''}${worst.map((k) => nameOf(indices[k])).join(', ')}.`,
    dependent.length > 0 && `Left out of this, as exact combinations of the others: ${listed(dependent)}.`,
  ];
  return {
    grade,
    text: text.filter(Boolean).join(' '),
    rMinusOne,
    allowance,
    excess,
    farthest,
    whole: dependent.length === 0,
  };
}

/** Nothing unless the chains differ more in width than in their means. */
export function widthsOf(chain: Chain, indices: readonly number[], means: Agreement): Agreement | undefined {
  const widths =
    means.rMinusOne === undefined ? undefined : compareWidths({ ...chain, lengths: comparedLengths(chain) }, indices);
  if (!widths) return undefined;
  const { index, rMinusOne, shares, farthest } = widths;
  const excess = rMinusOne - (means.allowance ?? 0);
  const grade = gradeOf(excess);
  if (worstGrade([means, { ...means, grade }]) === means.grade) return undefined;
  const [least, most] = extent(shares).map((share) => Math.round(100 * share));
  const text = `Their widths differ in ${chain.parameters[index].name}: from ${least}% to ${most}% of each lies between the quartiles of the whole.`;
  return { grade, text, rMinusOne, excess, farthest };
}

/** Chains that spoil the agreement of the rest: short trials, which R − 1 counts like any other, or one that lies apart. */
export function oddChains(chain: Chain, indices: readonly number[], size: number, all: Agreement): Cause[] {
  if (all.grade === 'good') return [];
  const without = (places: number[]) => {
    const rest = filterRows(chain, (_, c) => !places.includes(c));
    const means = agreementOf(rest, indices, size);
    return widthsOf(rest, indices, means) ?? means;
  };
  const describe = (places: number[], what: string, rest: Agreement) => {
    const numbers = listed(places.map((c) => numbersOf(chain)[c]));
    const which = places.length > 1 ? `Chains ${numbers} are` : `Chain ${numbers} is`;
    return `${which} ${what} the rest. The rest alone have R − 1 = ${rounded(rest.rMinusOne ?? 0)}.`;
  };
  const short = shortChains(chain);
  const long = short.length ? without(short) : undefined;
  if (long?.rMinusOne !== undefined && long.rMinusOne <= 0.5 * (all.rMinusOne ?? Infinity))
    return [{ grade: all.grade, text: describe(short, 'much shorter than', long), remedy: leaveOut(chain, short) }];
  if (all.grade !== 'bad' || all.farthest === undefined || chain.lengths.length < LEAST_TO_OUTVOTE) return [];
  const rest = without([all.farthest]);
  if (rest.grade !== 'good') return [];
  const remedy = `Look at its trace. If it has found a part of the posterior that the rest missed, run them all longer. If it has not settled: ${leaveOut(chain, [all.farthest]).toLowerCase()}`;
  return [{ grade: 'bad', text: describe([all.farthest], 'unlike', rest), remedy }];
}
