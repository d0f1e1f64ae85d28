// Numbers and limits as they are printed.
import { type Constraint, isDragged } from '../chains/analysis';
import { type Limit, piecesOf } from '../chains/limits';

export interface Quoted {
  text: string;
  tex: string;
}

/** Numbers rounded to the place of `scale`'s second figure, with a common power of ten where that saves zeros. */
export function roundTo(scale: number, ...values: number[]): { digits: string[]; power: number } {
  const largest = Math.max(scale, ...values.map(Math.abs));
  const power = largest < 1e-3 || (largest >= 1e6 && scale >= 100) ? Math.floor(Math.log10(largest)) : 0;
  const places = 1 - Math.floor(Math.log10(+(scale / 10 ** power).toPrecision(2)));
  const digits = values.map((value) => {
    const text =
      places >= 0
        ? (value / 10 ** power).toFixed(Math.min(places, 20))
        : `${Math.round(value / 10 ** (power - places)) * 10 ** -places}`;
    return text.replace(/^-(?=[0.]*$)/, '');
  });
  return { digits, power };
}

const withPower = (text: string, tex: string, power: number, bracket: boolean): Quoted => ({
  text: power ? `${bracket ? `(${text})` : text}e${power}` : text,
  tex: power ? `${bracket ? `(${tex})` : tex}\\times 10^{${power}}` : tex,
});

export function meanAndError(mean: number, sd: number, scale = sd): Quoted {
  const {
    digits: [value, error],
    power,
  } = roundTo(scale, mean, sd);
  return withPower(`${value} ± ${error}`, `${value}\\pm ${error}`, power, true);
}

/** One number to the place of `scale`'s second figure or, if there is no scale, as it is. */
function quoteNumber(value: number, scale: number): Quoted {
  if (!(scale > 0) || value === 0) {
    const [digits, power = 0] = `${+value.toPrecision(12)}`.split('e');
    return withPower(digits, digits, Number(power), false);
  }
  const { digits, power } = roundTo(scale, value);
  return withPower(digits[0], digits[0], power, false);
}

/** The scale to round to: the usual one, or a finer one where weight is crowded at an end. */
const fine = ({ resolution = Infinity }: Limit, usual: number) =>
  Math.max(1e-9 * usual, Math.min(usual, 10 * resolution));

function quotePieces(limit: Limit, exact: boolean): Quoted {
  const pieces = piecesOf(limit).map(([lower, upper]) => {
    const [from, to] = [lower, upper].map((end) => quoteNumber(end, exact ? 0 : fine(limit, (upper - lower) / 2)));
    if (lower === upper) return { text: from.text, tex: `\\{${from.tex}\\}` };
    return { text: `[${from.text}, ${to.text}]`, tex: `[${from.tex},\\,${to.tex}]` };
  });
  return { text: pieces.map(({ text }) => text).join(' or '), tex: pieces.map(({ tex }) => tex).join('\\cup ') };
}

/** Limits this near to symmetric are quoted with one error. That is the deviation, as in GetDist, where it is this near to them. */
const SYMMETRIC = 0.1;
const NEAR_DEVIATION = 0.03;

/** A limit as it is printed, and the sign that joins it to its parameter's label. */
export function quoteLimit(constraint: Constraint, limit: Limit): Quoted & { relation: string } {
  const { level, lower, upper, type, intervals } = limit;
  if (type === 'unconstrained') return { text: 'unconstrained', tex: '\\text{unconstrained}', relation: '' };
  if (intervals ?? (constraint.discrete || lower === upper))
    return { ...quotePieces(limit, constraint.discrete), relation: '\\in ' };
  if (type !== 'two-tail') {
    // Three figures of its distance from the edge.
    const { text, tex } = quoteNumber(type === 'upper-limit' ? upper : lower, fine(limit, (upper - lower) / 10));
    const sign = type === 'upper-limit' ? '<' : '>';
    return { text: `${sign} ${text}`, tex: `${sign} ${tex}`, relation: '' };
  }
  const centre = isDragged(constraint) ? constraint.median : constraint.mean;
  const [above, below] = [upper - centre, centre - lower];
  if (!(above >= 0 && below >= 0)) return { ...quotePieces(limit, false), relation: '\\in ' };
  const half = (upper - lower) / 2;
  const error = Math.abs(constraint.sd / half - 1) < NEAR_DEVIATION ? constraint.sd : half;
  const miss = Math.max(Math.abs(above - error), Math.abs(below - error));
  if (level < 0.7 && Math.abs(above / below - 1) < SYMMETRIC && miss < (limit.resolution ?? Infinity))
    return { ...meanAndError(centre, error, fine(limit, error)), relation: '= ' };
  const {
    digits: [value, plus, minus],
    power,
  } = roundTo(fine(limit, Math.max(half / 100, Math.min(above, below))), centre, above, below);
  return {
    ...withPower(`${value} +${plus} -${minus}`, `${value}^{+${plus}}_{-${minus}}`, power, true),
    relation: '= ',
  };
}
