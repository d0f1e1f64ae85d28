// Notices about data sets.
import { count, listed } from '../errors';
import { info, warning } from './wording';

const treated = ({ name, how }: { name: string; how: string }) => `${name}, by the paper’s recipe: ${how}.`;

export const DATA_NOTICES = {
  'assumed-calibration': info(() => 'CBI: the files state no calibration error; 10% in power is assumed.'),
  simulated: warning(({ name }: { name: string }) => `${name}: these data are simulated.`),
  'unknown-descriptor': warning(
    ({ path, label }: { path: string; label: string }) =>
      `${path}: force_ignore_transformations names “${label}”, which is no module’s descriptor. As in candl, nothing is left out for it.`,
  ),
  'stand-in-covariance': warning(
    ({ name }: { name: string }) =>
      `${name}: the covariance is a stand-in, not the published matrix, so results are approximate.`,
  ),
  'beyond-reach': warning(
    ({ name, bands, types }: { name: string; bands: number; types: string }) =>
      `${name}: ${count(bands, 'band')} (${types}) left out, as the theory lacks their spectrum or multipoles.`,
  ),
  'window-lost': info(
    ({ name, percent }: { name: string; percent: string }) =>
      `${name}: up to ${percent}% of a window lies beyond the theory’s last multipole, and is lost.`,
  ),
  'values-assumed': info(({ values }: { values: string[] }) => `Not set, so taken as ${values.join(', ')}.`),
  'band-table': info(
    ({ name, type, ranged, uneven }: { name: string; type: string; ranged: boolean; uneven: boolean }) =>
      `${name}: read as ${type} D_ℓ in μK², in ${ranged ? 'top hats' : 'Planck’s bins'} with independent Gaussian errors and no calibration error.${uneven ? ' Unequal upper and lower errors are averaged.' : ''}`,
  ),
  'planck-tau': info(
    ({ prior }: { prior: string }) =>
      `Planck lite has no low-ℓ polarisation, so sampling adds a prior: ${prior} = 0.054 ± 0.0074.`,
  ),
  'planck-high-ell': info(() => 'Planck lite’s low-ℓ TT bins are off.'),
  treated: info(treated),
  'stand-in-release': warning(treated),
  'left-out': info(
    ({ names }: { names: string[] }) =>
      `Left out, as observing what another does, or as no part of the paper’s set: ${listed(names)}. Name a file to use it.`,
  ),
};
