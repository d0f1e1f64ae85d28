import { identify } from '../../core/chains/quantities';
import { derived, type FreeParameter, free, type Model } from '../../core/theory/model';
import { A_PER_AS, CHU_LABELS, DRAG_HORIZON, FROM_NORMAL, NORMAL_PARAMETERS, TO_NORMAL } from './formulas';

const NEUTRINOS = 3.04;

/** The paper's priors are z > 6, 0 < Ω_Λ < 0.9 and 0.45 < h < 0.95. The other bounds are the emulator's. */
export const CHU2003: Model = {
  id: 'chu2003',
  title: 'Chu et al. (2003)',
  base: 'chu2003',
  emulator: 'chu2003',
  extended: [],
  held: { mnu: 0, omegak: 0, w: -1, wa: 0, nnu: NEUTRINOS },
  free: identify(
    [
      free('omegab', 0.022, 0.001, 0.012, 0.034, CHU_LABELS.omegab),
      free('omegad', 0.13, 0.01, 0.045, 0.26, CHU_LABELS.omegad),
      free('omegal', 0.6, 0.05, 0, 0.9, CHU_LABELS.omegal),
      free('zre', 12, 2, 6, 47, CHU_LABELS.zre),
      free('A', 60_000, 2000, 0, Infinity, CHU_LABELS.A),
      free('ns', 0.98, 0.02, 0.76, 1.42, CHU_LABELS.ns),
    ],
    'camb',
  ) as FreeParameter[],
  derived: identify(
    [
      derived('thetas', CHU_LABELS.thetas, 0.564, 0.641),
      derived('Astar', CHU_LABELS.Astar),
      derived('t', CHU_LABELS.t),
      derived('tau', CHU_LABELS.tau, -Infinity, 0.9),
      derived('h', CHU_LABELS.h, 0.45, 0.95),
      derived('omegam', CHU_LABELS.omegam, 0.1, 1),
      derived('As', CHU_LABELS.As),
      derived('sigma8'),
      derived('age', '\\mathrm{Age/Gyr}'),
    ],
    'camb',
  ),
  before: [
    ...TO_NORMAL,
    ['As', `1e9 * A / ${A_PER_AS}`],
    ['ln_omegab', 'log(omegab)'],
    ['ln_omegad', 'log(omegad)'],
    ['amplitude', 'As * exp(-2 * tau)'],
  ],
  after: [
    // The emulator's σ8 is for A_s = 10⁻⁹.
    ['sigma8', 'sigma8 * sqrt(As)'],
    ['H0', '100 * h'],
    ['nnu', `${NEUTRINOS}`],
    ...DRAG_HORIZON,
  ],
  walk: { replacing: NORMAL_PARAMETERS, inverse: FROM_NORMAL },
  physicalEdges: ['zre lower'],
};
