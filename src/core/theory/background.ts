import { type Expression, total } from '../formula/expression';
import { formula } from '../formula/parse';
import type { Distances } from './theory';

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

/** Distances in a flat universe, from H0, omegam and nnu. At low redshift the massive neutrino is matter, and the rest are radiation. */
export function flatBackground(quantity: (name: string) => Expression): (z: number) => Distances {
  const h2 = formula`(${quantity('H0')} / 100)^2`;
  const matter = formula`${quantity('omegam')} * ${h2}`;
  const radiation = formula`${PHOTON_DENSITY} * (1 + ${NEUTRINO_RATIO} * (${quantity('nnu')} - ${3.044 / 3}))`;
  const vacuum = formula`${h2} - ${matter} - ${radiation}`;
  const radial = (z: number) =>
    formula`${SPEED_OF_LIGHT / 100} / sqrt(${vacuum} + ${matter} * ${(1 + z) ** 3} + ${radiation} * ${(1 + z) ** 4})`;
  return (z) => {
    // The integral runs in ln(1 + z), where the integrand is nearly a low polynomial.
    const half = Math.log1p(z) / 2;
    const parts = QUADRATURE.map(([node, weight]) => {
      const shift = Math.exp(half * (1 + node));
      return formula`${half * weight * shift} * ${radial(shift - 1)}`;
    });
    return { transverse: total(parts), radial: radial(z) };
  };
}
