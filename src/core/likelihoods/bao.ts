import type { Theory } from '../cosmology/theory';
import type { Notice } from '../errors';
import { type Expression, total } from '../formula/expression';
import { formula } from '../formula/parse';
import type { Matrix } from '../numerics/matrix';
import { type Prior, penaltyOf } from './prior';
import type { FormulaLikelihood } from './problem';

export const BAO_QUANTITIES = ['DM_over_rs', 'DH_over_rs', 'DV_over_rs'] as const;

/** Distances over the sound horizon at the drag epoch, with Gaussian errors. */
export interface Bao {
  kind: 'bao';
  name: string;
  points: { z: number; value: number; quantity: (typeof BAO_QUANTITIES)[number] }[];
  covariance: Matrix;
  notices: Notice[];
}

const SPEED_OF_LIGHT = 299_792.458;
/** Ω_γ h² at 2.7255 K, and one massless neutrino's density relative to it. */
const PHOTON_DENSITY = 2.4728e-5;
const NEUTRINO_RATIO = (7 / 8) * (4 / 11) ** (4 / 3);
/** Five-point Gauss–Legendre on −1…1, as node and weight. */
const QUADRATURE = [
  [-0.906179845938664, 0.236926885056189],
  [-0.538469310105683, 0.478628670499366],
  [0, 0.568888888888889],
  [0.538469310105683, 0.478628670499366],
  [0.906179845938664, 0.236926885056189],
];

/** The names that a background is a formula of. */
export type Background = Pick<Theory, 'quantity'>;

/** c / H(z) in Mpc, in a flat universe. At these redshifts the massive neutrino is matter, and the rest are radiation. */
function hubbleDistance(background: Background): (z: number) => Expression {
  const h2 = formula`(${background.quantity('H0')} / 100)^2`;
  const matter = formula`${background.quantity('omegam')} * ${h2}`;
  const radiation = formula`${PHOTON_DENSITY} * (1 + ${NEUTRINO_RATIO} * (${background.quantity('nnu')} - ${3.044 / 3}))`;
  const vacuum = formula`${h2} - ${matter} - ${radiation}`;
  return (z) =>
    formula`${SPEED_OF_LIGHT / 100} / sqrt(${vacuum} + ${matter} * ${(1 + z) ** 3} + ${radiation} * ${(1 + z) ** 4})`;
}

/** The data as a Gaussian in formulas of H0, omegam, nnu and rdrag. */
function baoGaussian({ points, covariance }: Bao, background: Background): Prior {
  const horizon = background.quantity('rdrag');
  const radial = hubbleDistance(background);
  // The integral runs in ln(1 + z), where the integrand is nearly a low polynomial.
  const transverse = (z: number) => {
    const half = Math.log1p(z) / 2;
    return total(
      QUADRATURE.map(([node, weight]) => {
        const shift = Math.exp(half * (1 + node));
        return formula`${half * weight * shift} * ${radial(shift - 1)}`;
      }),
    );
  };
  const distances = {
    DM_over_rs: transverse,
    DH_over_rs: radial,
    DV_over_rs: (z: number) => formula`(${z} * ${transverse(z)}^2 * ${radial(z)})^(1 / 3)`,
  };
  return {
    names: points.map(({ z, quantity }) => `${quantity}(${z})`),
    quantities: points.map(({ z, quantity }) => formula`${distances[quantity](z)} / ${horizon}`),
    centre: points.map(({ value }) => value),
    covariance,
  };
}

export function baoLikelihood(bao: Bao, background: Background): FormulaLikelihood {
  const { name, points, notices } = bao;
  return {
    kind: 'formula',
    name,
    penalty: penaltyOf(baoGaussian(bao, background)),
    points: points.length,
    cuts: [],
    priors: [],
    hints: new Map(),
    notices,
  };
}
