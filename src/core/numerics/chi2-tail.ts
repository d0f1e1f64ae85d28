// Apart from the other special functions, since its code is large and few commands need it.
import gammainc from '@stdlib/math-base-special-gammainc';

/** The probability of a larger χ². */
export const chi2Tail = (chi2: number, degrees: number) => gammainc(chi2 / 2, degrees / 2, true, true);
