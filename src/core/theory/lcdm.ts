import { identify } from '../chains/quantities';
import { EXTENSIONS } from './extensions/extensions';
import { derived, type Extension, type FreeParameter, free, type Model } from './model';

/** Σm_ν = 0.06 eV, as CAMB counts it. */
const NEUTRINO_DENSITY = 0.000644899;

const BASE_PARAMETERS = [
  free('ombh2', 0.02237, 2e-4, 0.019, 0.026),
  free('omch2', 0.12, 2e-3, 0.08, 0.18),
  free('thetastar', 1.0411, 5e-4, 1.03, 1.05),
  free('tau', 0.0544, 0.007, 0.02, 0.12),
  free('logA', 3.044, 0.015),
  free('ns', 0.9649, 0.008, 0.82, 1.15),
];

const DERIVED = [
  ...['H0', 'omegam', 'sigma8', 'S8'].map((name) => derived(name)),
  derived('age', '\\mathrm{Age/Gyr}'),
  derived('rdrag'),
  derived('zre'),
];

export function lcdmWith(extensions: readonly Extension[]): Model {
  const added = extensions.flatMap((extension) => extension.free);
  const absent = EXTENSIONS.filter((extension) => !extensions.includes(extension)).flatMap(
    (extension) => extension.free,
  );
  return {
    id: ['lcdm', ...extensions.map(({ id }) => id)].join('+'),
    title: ['ΛCDM', ...extensions.map(({ title }) => title)].join(' + '),
    base: 'lcdm',
    emulator: 'lcdm',
    free: identify([...BASE_PARAMETERS, ...added], 'camb') as FreeParameter[],
    extended: added.map(({ name }) => name),
    held: { mnu: 0.06, omegak: 0, w: -1, wa: 0, ...Object.fromEntries(absent.map(({ name, start }) => [name, start])) },
    derived: identify(DERIVED, 'camb'),
    before: [
      ...absent.map(({ name, start }) => [name, `${start}`] as const),
      ['ln_ombh2', 'log(ombh2)'],
      ['ln_omch2', 'log(omch2)'],
      ['logA_minus_2tau', 'logA - 2 * tau'],
      ['amplitude', '0.1 * exp(logA_minus_2tau)'],
      ...extensions.flatMap(({ before = [] }) => before),
    ],
    after: [
      ['omegam', `(ombh2 + omch2 + ${NEUTRINO_DENSITY}) / (H0 / 100)^2`],
      ['S8', 'sigma8 * sqrt(omegam / 0.3)'],
      ...extensions.flatMap(({ after = [] }) => after),
    ],
  };
}

/** The names that any of these models gives. */
export function cosmologicalNames(): string[] {
  const richest = lcdmWith(EXTENSIONS);
  return [...richest.free, ...richest.derived].map(({ name }) => name);
}
