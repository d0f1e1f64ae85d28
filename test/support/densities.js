import { simulated } from './core.js';

const pair = (rho) => (normal) => {
  const x = normal();
  return [x, rho * x + Math.sqrt(1 - rho * rho) * normal()];
};

const banana = (normal) => {
  const x = normal();
  return [x, 0.5 * normal() + 0.5 * x * x];
};

/** Known 2D densities. `weighted` ones are sampled from a wider Gaussian, with importance weights. */
export const DENSITIES = {
  Gaussian: { draw: pair(0.5) },
  'Half-normal at a bound': { draw: (normal) => [Math.abs(normal()), normal()], describe: { x: { lower: 0 } } },
  Banana: { draw: banana },
  'Two modes': {
    draw: (normal, uniform) => (uniform() < 0.6 ? [normal() - 3, normal()] : [0.6 * normal() + 3, 0.6 * normal() + 2]),
  },
  'ρ = 0.995': { draw: pair(0.995) },
  'Uneven weights': {
    draw: pair(0),
    weighted: {
      draw: (normal) => [2 * normal(), 2 * normal()],
      weight: ([x, y]) => Math.exp((-3 / 8) * (x * x + y * y)),
    },
  },
};

export const sampleOf = ({ draw, describe, weighted }, rows, seed) =>
  simulated(['x', 'y'], rows, weighted?.draw ?? draw, { seed, describe, weight: weighted?.weight });

/** Fresh draws, whose share inside a contour is its true probability. */
export const truthOf = ({ draw }, rows) => simulated(['x', 'y'], rows, draw, { seed: 999 }).chain;
