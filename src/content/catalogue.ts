/** public/catalogue.json lists each entry's files by repository, commit and checksum. */
export const CATALOGUE = [
  {
    id: 'spt3g-2018',
    title: 'SPT-3G 2018 TT/TE/EE',
    size: 'about 100 MB',
    citation: 'Balkenhol et al. (2023), arXiv:2212.05642; lite: Balkenhol (2024), arXiv:2412.00826',
  },
  {
    id: 'planck-lite',
    title: 'Planck 2018 lite',
    size: '3.3 MB',
    citation: 'Planck Collaboration (2020), arXiv:1907.12875; files from Prince & Dunkley (2019), arXiv:1909.05869',
  },
  {
    id: 'desi-bao',
    title: 'DESI DR2 BAO',
    size: '3 kB',
    citation: 'DESI Collaboration, Data Release 2; files from Cobaya’s bao_data',
  },
  {
    id: 'experiments-2002',
    title: 'The 2002 experiments',
    size: '0.3 MB',
    citation: 'COBE, BOOMERanG, MAXIMA, DASI and CBI, with VSA 2004 as a stand-in; files from CosmoMC and CMBEASY',
  },
] as const;
