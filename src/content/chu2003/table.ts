import { parameter } from '../../core/chains/chain';
import { keyOf } from '../../core/chains/quantities';
import type { NormalFit } from '../../core/normal/fit';
import { keptShare } from '../../core/normal/fit';
import { Mapping } from '../../core/normal/mapping';
import type { SavedFit } from '../../core/normal/saved-fit';
import { rescale, tabulate } from '../../core/numerics/matrix';
import { UNKNOWN } from '../../core/provenance/provenance';
import { paperMap } from './maps';
import { CHU2003 } from './model';
import { RECIPE_SURVEYS } from './recipe';

/** Table 1 of the paper, corrected as docs/normal-fits.md explains, in the order ω_b, ω_d, z, Θ_s, A*, t. */
const TABLE_1 = {
  mean: [0.021, 0.125, 3.75, 0.587, 0.69, 6.719],
  rms: [0.0022, 0.023, 11.5, 0.0073, 0.088, 0.26],
  lowerTriangle: [
    [],
    [-0.227],
    [0.2572, -0.1875],
    [0.3792, 0.008238, 0.003574],
    [-0.05676, 0.2819, -0.8229, 0.2755],
    [-0.684, -0.03926, 0.2031, -0.2831, -0.1503],
  ],
};

/** The published fit under the paper's own priors, without the share that they keep. */
function publishedFit(): Omit<NormalFit, 'kept'> {
  const { free, derived } = CHU2003;
  const bounds: Record<string, [number, number]> = {
    omegab: [0, Infinity],
    omegad: [0, Infinity],
    omegal: [0, 0.9],
    zre: [6, Infinity],
    A: [0, Infinity],
    h: [0.45, 0.95],
  };
  const available = [...free, ...derived].map(({ name, label, derived: isDerived, quantity }) => {
    const [lower, upper] = bounds[name] ?? [-Infinity, Infinity];
    return parameter(name, { label, derived: isDerived, quantity, lower, upper });
  });
  const correlation = tabulate(6, 6, (i, j) => (i === j ? 1 : TABLE_1.lowerTriangle[Math.max(i, j)][Math.min(i, j)]));
  return {
    map: { ...paperMap('chu2003', available), centre: free.map(({ start }) => start) },
    mean: Float64Array.from(TABLE_1.mean),
    covariance: rescale(correlation, TABLE_1.rms),
    method: 'published',
  };
}

export function publishedTable(): SavedFit {
  const fit = publishedFit();
  const verdict = {
    good: true,
    sentence:
      'Table 1 of Chu, Kaplinghat & Knox (2003), with its labels and one sign corrected. The unit of its amplitude is uncertain.',
  };
  return {
    name: 'Chu et al. (2003), Table 1',
    fit: { ...fit, kept: keptShare(fit, new Mapping(fit.map), 200_000) },
    verdict,
    provenance: {
      ...UNKNOWN,
      model: { id: CHU2003.id, free: CHU2003.free.map(keyOf), held: CHU2003.held },
      data: [
        {
          name: 'COBE, BOOMERanG, MAXIMA, DASI, CBI and VSA, as of 2002',
          observations: RECIPE_SURVEYS.map((survey) => ({ survey, probe: 'TT' })),
          citation: 'Chu, Kaplinghat & Knox (2003), astro-ph/0212466',
        },
      ],
    },
  };
}
