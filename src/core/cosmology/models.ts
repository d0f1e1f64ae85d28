import { type Parameter, parameter } from '../chains/chain';
import { identify } from '../chains/quantities';
import type { Definitions } from '../formula/parse';
import { A_PER_AS, CHU_LABELS, FROM_NORMAL, NORMAL_PARAMETERS, TO_NORMAL } from './chu2003';
import type { EmulatorName } from './emulator';

export const MODEL_IDS = ['lcdm', 'lcdm+neff', 'lcdm+alens', 'lcdm+neff+alens', 'chu2003'] as const;
export type ModelId = (typeof MODEL_IDS)[number];

/** A parameter with a flat prior between its bounds, a starting value, and a rough width for the first steps. */
export interface FreeParameter extends Parameter {
  start: number;
  step: number;
}

export interface Model {
  id: ModelId;
  title: string;
  emulator: EmulatorName;
  free: FreeParameter[];
  /** Bounds on these are cuts in the prior. */
  derived: Parameter[];
  /** Gives the emulator's inputs, and `amplitude`: 10⁹ A_s e^−2τ. */
  before: Definitions;
  /** Formulas that also read what the emulator derives. */
  after: Definitions;
  /** Samplers walk in these coordinates, each replacing a free parameter, where the posterior is nearer a Gaussian. */
  walk?: { replacing: Record<string, string>; inverse: Definitions };
  /** Edges of the emulator's box that are the model's own priors, as an input's name and `lower` or `upper`. */
  physicalEdges?: string[];
}

export function free(
  name: string,
  start: number,
  step: number,
  lower = -Infinity,
  upper = Infinity,
  label = '',
): FreeParameter {
  return { ...parameter(name, { lower, upper, label }), start, step };
}

const derived = (name: string, label = '', lower = -Infinity, upper = Infinity) =>
  parameter(name, { label, lower, upper, derived: true });

/** Σm_ν = 0.06 eV, as CAMB counts it. */
const NEUTRINO_DENSITY = 0.000644899;

function lcdm(id: ModelId, title: string): Model {
  const extensions = [
    { wanted: id.includes('neff'), own: free('nnu', 3.044, 0.2, 1.5, 6) },
    { wanted: id.includes('alens'), own: free('Alens', 1, 0.05, 0.4, 1.6) },
  ];
  const parameters = [
    free('ombh2', 0.02237, 2e-4, 0.019, 0.026),
    free('omch2', 0.12, 2e-3, 0.08, 0.18),
    free('thetastar', 1.0411, 5e-4, 1.03, 1.05),
    free('tau', 0.0544, 0.007, 0.02, 0.12),
    free('logA', 3.044, 0.015),
    free('ns', 0.9649, 0.008, 0.82, 1.15),
    ...extensions.filter(({ wanted }) => wanted).map(({ own }) => own),
  ];
  return {
    id,
    title,
    emulator: 'lcdm',
    free: identify(parameters, 'camb') as FreeParameter[],
    derived: identify(
      [
        ...['H0', 'omegam', 'sigma8', 'S8'].map((name) => derived(name)),
        derived('age', '\\mathrm{Age/Gyr}'),
        derived('rdrag'),
        derived('zre'),
      ],
      'camb',
    ),
    before: [
      ...extensions.filter(({ wanted }) => !wanted).map(({ own }) => [own.name, `${own.start}`] as const),
      ['ln_ombh2', 'log(ombh2)'],
      ['ln_omch2', 'log(omch2)'],
      ['logA_minus_2tau', 'logA - 2 * tau'],
      ['amplitude', '0.1 * exp(logA_minus_2tau)'],
    ],
    after: [
      ['omegam', `(ombh2 + omch2 + ${NEUTRINO_DENSITY}) / (H0 / 100)^2`],
      ['S8', 'sigma8 * sqrt(omegam / 0.3)'],
    ],
  };
}

/** The paper's priors are z > 6, 0 < Ω_Λ < 0.9 and 0.45 < h < 0.95. The other bounds are the emulator's. */
const CHU2003: Model = {
  id: 'chu2003',
  title: 'Chu et al. (2003)',
  emulator: 'chu2003',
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
  // The emulator's σ8 is for A_s = 10⁻⁹.
  after: [['sigma8', 'sigma8 * sqrt(As)']],
  walk: { replacing: NORMAL_PARAMETERS, inverse: FROM_NORMAL },
  physicalEdges: ['zre lower'],
};

export const MODELS: Record<ModelId, Model> = {
  lcdm: lcdm('lcdm', 'ΛCDM'),
  'lcdm+neff': lcdm('lcdm+neff', 'ΛCDM + N_eff'),
  'lcdm+alens': lcdm('lcdm+alens', 'ΛCDM + A_L'),
  'lcdm+neff+alens': lcdm('lcdm+neff+alens', 'ΛCDM + N_eff + A_L'),
  chu2003: CHU2003,
};
