// The flat model of Chu, Kaplinghat & Knox (2003), astro-ph/0212466. docs/normal-fits.md lists where it corrects the text.
import type { Definitions } from '../../core/formula/parse';

/** The unit of the paper's A is not stated. This ratio to A_s is calibrated on the mean of A* in its Table 1. */
export const A_PER_AS = 2.6e13;

/** The acoustic angle of Hu et al. (2001) in degrees, before its distance factor, from omegab and omegad. */
const ACOUSTIC_ANGLE: Definitions = [
  ['wm', 'omegab + omegad'],
  ['c1', '0.0783 * omegab^-0.24 / (1 + 39.5 * omegab^0.76)'],
  ['c2', '0.56 / (1 + 21.1 * omegab^1.8)'],
  ['zstar', '1.008 * (1 + 0.00124 * omegab^-0.74) * (1 + c1 * wm^c2)'],
  ['Rstar', '30 * omegab / zstar'],
  ['rstar', '0.042 * zstar / wm'],
  ['horizon', 'log((sqrt(1 + Rstar) + sqrt(Rstar + rstar * Rstar)) / (1 + sqrt(rstar * Rstar))) / sqrt(Rstar)'],
  ['theta0', '180 * horizon / (172 * sqrt(zstar))'],
];

const BACKGROUND: Definitions = [
  ['omegam', '1 - omegal'],
  ['h', 'sqrt(wm / omegam)'],
  // Eq. 4.
  ['tau', '0.038 * omegab * h / wm * (sqrt(omegal + omegam * (1 + zre)^3) - 1)'],
];

/** Eqs. 1–3: from omegab, omegad, omegal, zre, A and ns. */
export const TO_NORMAL: Definitions = [
  ...ACOUSTIC_ANGLE,
  ...BACKGROUND,
  ['thetas', 'theta0 / (1 + 0.085 * log(omegam))'],
  ['Astar', 'A / 76000 * (0.05 / 0.067)^(1 - ns) * exp(-2 * tau)'],
  ['t', '2^(ns - 1) / sqrt(omegab)'],
];

/** From omegab, omegad, thetas, zre, Astar and t. */
export const FROM_NORMAL: Definitions = [
  ...ACOUSTIC_ANGLE,
  ['omegal', '1 - exp((theta0 / thetas - 1) / 0.085)'],
  ...BACKGROUND,
  ['ns', '1 + log(t * sqrt(omegab)) / log(2)'],
  ['A', '76000 * Astar * (0.05 / 0.067)^(ns - 1) * exp(2 * tau)'],
];

/** In Mpc. A least-squares fit to CAMB on a 7 × 7 grid over the model's densities, good to 0.04%. */
export const DRAG_HORIZON: Definitions = [
  ['lb', 'log(omegab / 0.02)'],
  ['lm', 'log(wm / 0.14)'],
  ['rdrag', '149.882 * exp(-0.1219 * lb - 0.25426 * lm - 0.03367 * lb^2 - 0.04656 * lm^2 + 0.01311 * lb * lm)'],
];

/** Each cosmological parameter, and the normal parameter that replaces it. */
export const NORMAL_PARAMETERS = {
  omegab: 'omegab',
  omegad: 'omegad',
  omegal: 'thetas',
  zre: 'zre',
  A: 'Astar',
  ns: 't',
} as const;

export const CHU_LABELS = {
  omegab: '\\omega_b',
  omegad: '\\omega_d',
  omegal: '\\Omega_\\Lambda',
  zre: 'z',
  A: 'A',
  ns: 'n_s',
  thetas: '\\Theta_s',
  Astar: 'A^*',
  t: 't',
  tau: '\\tau',
  h: 'h',
  omegam: '\\Omega_m',
  As: '10^9 A_s',
} as const;

/** Also the steps on the way. */
export const MAP_LABELS = {
  wm: '\\omega_m',
  zstar: '\\tilde z_*',
  Rstar: 'R_*',
  rstar: 'r_*',
  horizon: 'L',
  theta0: '\\Theta_0',
  ...CHU_LABELS,
};
