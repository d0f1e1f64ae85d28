const SPLITTER = 2 ** 27 + 1;
const MAX_POWER = 250;

export const EXACT_POWERS = Float64Array.from({ length: 23 }, (_, k) => Number(`1e${k}`));

/** 10^k as the unevaluated sum of two doubles, filled on first use. */
const powerHigh = new Float64Array(2 * MAX_POWER + 1);
const powerLow = new Float64Array(2 * MAX_POWER + 1);

function tabulatePower(power: number): void {
  // Scaled by 2^shift to a whole number of about 200 bits.
  const shift = 200 - Math.round(power * Math.log2(10));
  const exact = power >= 0 ? (10n ** BigInt(power)) << BigInt(shift) : (1n << BigInt(shift)) / 10n ** BigInt(-power);
  const high = Number(exact);
  const rescale = (value: number) => value * 2 ** -(shift >> 1) * 2 ** -(shift - (shift >> 1));
  powerHigh[power + MAX_POWER] = rescale(high);
  powerLow[power + MAX_POWER] = rescale(Number(exact - BigInt(high)));
}

/** a b − fl(a b), exactly (Dekker 1971). */
function productError(a: number, b: number, product: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * (head × 10^tailDigits + tail) × 10^power, correctly rounded, for NumPy's 19-digit output and for large exponents.
 * It works to about 100 bits, and gives NaN in the rare case where that cannot settle the rounding.
 */
export function longDecimal(head: number, tail: number, tailDigits: number, power: number): number {
  if (head === 0 && tail === 0) return 0;
  if (tailDigits > 7 || Math.abs(power) > MAX_POWER) return Number.NaN;
  const index = power + MAX_POWER;
  if (powerHigh[index] === 0) tabulatePower(power);
  const high = head * EXACT_POWERS[tailDigits];
  const low = productError(head, EXACT_POWERS[tailDigits], high) + tail;
  const digits = high + low;
  const rest = low - (digits - high);
  const product = digits * powerHigh[index];
  const error = productError(digits, powerHigh[index], product) + digits * powerLow[index] + rest * powerHigh[index];
  const doubt = product * 1e-29;
  return product + (error + doubt) === product + (error - doubt) ? product + error : Number.NaN;
}

const NUMBER = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:[ed]([-+]?\d+)|([-+]\d{3}))?$/i;
/** What follows # in a spreadsheet's cell that has no value. */
const CELL_ERROR = String.raw`(?:N/A|DIV/0!|VALUE!|NUM!|REF!|NAME\?)`;
const MISSING = new RegExp(String.raw`^(?:[-+]?nan|n/?a|\*+|#${CELL_ERROR})$`, 'i');
export const COMMENT = new RegExp(`#(?!${CELL_ERROR}).*`);
const INFINITE = /^([-+]?)\.?inf(?:inity)?$/i;

/** Any number that samplers write: also Fortran's `1D5`, `0.1-100` and overflow asterisks. Nothing if it is none. */
export function parseNumber(text: string): number | undefined {
  const token = text.trim().replaceAll('−', '-');
  const match = NUMBER.exec(token);
  if (match) return Number(`${match[1]}e${match[2] ?? match[3] ?? 0}`);
  if (MISSING.test(token)) return Number.NaN;
  const infinite = INFINITE.exec(token);
  return infinite ? Number(`${infinite[1]}Infinity`) : undefined;
}
