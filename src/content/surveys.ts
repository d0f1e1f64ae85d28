// Public data, by the names that files and samplers give them.
import type { Observation } from '../core/provenance/observation';
import type { DataRecord } from '../core/provenance/provenance';

interface Release {
  names: RegExp;
  survey: string;
  citation?: string;
  /** For a sampler's likelihood, of which only the name is known. */
  measured?: Omit<Observation, 'survey'>[];
}

const spectra = (probes: string, range?: [number, number]) => probes.split(' ').map((probe) => ({ probe, range }));
const BAO = [{ probe: 'BAO' }];
const PLANCK_2018 = 'Planck Collaboration (2020), arXiv:1907.12875';

/** The first that matches a name is taken. */
const RELEASES: Release[] = [
  { names: /planck.*lens|^lensing$/i, survey: 'Planck', measured: [{ probe: 'lensing' }] },
  { names: /^simall|planck.*low_?l.*EE/i, survey: 'Planck', measured: spectra('EE', [2, 29]) },
  { names: /^lowl$|planck.*low_?l/i, survey: 'Planck', measured: spectra('TT', [2, 29]) },
  {
    names: /planck.?2018|^COM_PowerSpect.*_R3/i,
    survey: 'Planck',
    citation: PLANCK_2018,
    measured: spectra('TT TE EE', [30, 2508]),
  },
  { names: /^planck|plik|camspec|hillipop/i, survey: 'Planck', measured: spectra('TT TE EE', [30, 2508]) },
  { names: /SPT.?3G.*lens/i, survey: 'SPT-3G', measured: [{ probe: 'lensing' }] },
  {
    names: /SPT.?3G.2018.TT.?TE.?EE/i,
    survey: 'SPT-3G',
    citation: 'Balkenhol et al. (2023), arXiv:2212.05642',
    measured: spectra('TT TE EE'),
  },
  {
    names: /SPT.?3G.(2018|Y1).EE.?TE/i,
    survey: 'SPT-3G',
    citation: 'Dutcher et al. (2021), arXiv:2101.01684',
    measured: spectra('TE EE'),
  },
  { names: /SPT.?3G/i, survey: 'SPT-3G', measured: spectra('TT TE EE') },
  { names: /^act.*lens/i, survey: 'ACT', measured: [{ probe: 'lensing' }] },
  { names: /^act(pol|[\W_]|$)/i, survey: 'ACT', measured: spectra('TT TE EE') },
  { names: /^COBE$|^coberad/i, survey: 'coberad', citation: 'Bond, Jaffe & Knox (2000)' },
  { names: /^BOOMERanG$/i, survey: 'boomerang', citation: 'Netterfield et al. (2002)' },
  { names: /^DASI$/i, survey: 'dasi', citation: 'Halverson et al. (2002)' },
  { names: /^CBI$/i, survey: 'cbi', citation: 'Pearson et al. (2003), astro-ph/0205388' },
  { names: /^MAXIMA$/i, survey: 'maxima', citation: 'Hanany et al. (2000); Lee et al. (2001)' },
  { names: /^VSA(f$| \(2004)/i, survey: 'vsaf', citation: 'Dickinson et al. (2004)' },
  { names: /desi.?(2024|dr1)/i, survey: 'DESI', citation: 'DESI Collaboration, Data Release 1', measured: BAO },
  {
    names: /desi.?(dr2|gaussian_bao)/i,
    survey: 'DESI',
    citation: 'DESI Collaboration (2025), Data Release 2, arXiv:2503.14738',
    measured: BAO,
  },
  { names: /desi.*bao|bao.*desi/i, survey: 'DESI', measured: BAO },
];

/** Adds the citation of a public data set, and its survey's name, by which other releases of it are known. */
export function withRelease(record: DataRecord): DataRecord {
  const release = record.from ? undefined : RELEASES.find(({ names }) => names.test(record.name));
  if (!release || record.observations.some(({ survey }) => survey === release.survey))
    return { citation: release?.citation, ...record };
  const { survey, citation, measured = [] } = release;
  const parts = record.observations.length ? record.observations : measured;
  const named = new Map(parts.map(({ probe, range }) => [`${probe} ${range?.join()}`, { survey, probe, range }]));
  return { ...record, citation, observations: [...record.observations, ...named.values()] };
}
