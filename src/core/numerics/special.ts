import erfc from '@stdlib/math-base-special-erfc';
import erfcinv from '@stdlib/math-base-special-erfcinv';

/** The share of a unit Gaussian below x. */
export const normalShare = (x: number) => erfc(-x * Math.SQRT1_2) / 2;

/** The inverse of `normalShare`. */
export const normalQuantile = (share: number) => -Math.SQRT2 * erfcinv(2 * share);
