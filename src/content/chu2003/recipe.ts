import { type Experiment, topHat } from '../../core/likelihoods/bandpowers/experiment';
import { notice } from '../../core/notices/notice';
import { diagonalMatrix, range, submatrix } from '../../core/numerics/matrix';

interface Treatment {
  name: string;
  title: string;
  /** The release, told by its window stem and number of bands. */
  release: [stem: string, bands: number];
  used: number;
  description: string;
  /** Diagonal weights and log-normal with x = 0, whatever the file says. */
  simplified?: boolean;
  changes?: Partial<Experiment>;
}

/** Section 3.1 of Chu, Kaplinghat & Knox (2003), on the public releases nearest to those that it used. */
const TREATMENTS: Treatment[] = [
  {
    name: 'cobe',
    title: 'COBE',
    release: ['coberad', 24],
    used: 24,
    description: 'all 24 bands, with their weight matrix and offsets',
  },
  {
    name: 'boomerang',
    title: 'BOOMERanG',
    release: ['boomerang', 19],
    used: 18,
    simplified: true,
    changes: { beam: { nominal: 12.9, sd: 1.4, lower: 11.5, upper: 14.3 } },
    description: 'bands 1–18, log-normal with x = 0; the beam’s FWHM is sampled, 12.9′ ± 1.4′',
  },
  {
    name: 'maxima',
    title: 'MAXIMA',
    release: ['maxima', 13],
    used: 11,
    simplified: true,
    description: 'bands 1–11, log-normal with x = 0',
  },
  {
    name: 'dasi',
    title: 'DASI',
    release: ['dasi', 9],
    used: 9,
    description: 'all 9 bands, with their weight matrix and offsets',
  },
  {
    name: 'cbi',
    title: 'CBI',
    release: ['cbi', 14],
    used: 8,
    simplified: true,
    description: 'bands 1–8 as top hats, diagonal, log-normal with x = 0',
  },
  {
    name: 'vsa',
    title: 'VSA (2004 stand-in)',
    release: ['vsaf', 16],
    used: 11,
    changes: { calibrationError: 0.07 },
    description:
      'bands 1–11 with a 7% calibration error. This 2004 release is a stand-in for the 2002 one that the paper used',
  },
];

export const RECIPE_SIZE = TREATMENTS.length;
export const RECIPE_SURVEYS = TREATMENTS.map(({ release: [stem] }) => stem);

/** The experiment's place in the paper's list, or −1. */
export function recipeIndex({ name, bands }: Experiment): number {
  return TREATMENTS.findIndex(({ release }) => release[0] === name.toLowerCase() && release[1] === bands.length);
}

/** The experiment as the paper treats it. One that the paper did not use is returned as it is. */
export function applyRecipe(experiment: Experiment): Experiment {
  const treatment = TREATMENTS[recipeIndex(experiment)];
  if (!treatment) return experiment;
  const { name, title, used, simplified, changes, description } = treatment;
  const bands = experiment.bands.slice(0, used).map((band, i): typeof band => ({
    ...band,
    beamError: 0,
    offset: simplified ? 0 : band.offset,
    windows: name === 'cbi' ? [['TT', topHat(i ? 200 * i + 201 : 0, 200 * i + 400)]] : band.windows,
  }));
  return {
    ...experiment,
    ...changes,
    name,
    title,
    bands,
    covariance: simplified
      ? diagonalMatrix(bands.map(({ error }) => error ** 2))
      : submatrix(experiment.covariance, range(0, used)),
    notices: [notice(name === 'vsa' ? 'stand-in-release' : 'treated', { name: title, how: description })],
  };
}
