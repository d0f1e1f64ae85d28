import { InputError, messageOf } from '../../core/errors';
import { joinBytes } from '../../core/formats/files';
import type { DroppedFile } from '../../workers/blobs';
import { addFiles, arrivals } from './intake';
import { task } from './tasks';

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

type Listing = Record<
  string,
  { repository: string; commit: string; files: [upstream: string, local: string, checksum: string][] }[]
>;

export const USUAL_BASE = 'https://raw.githubusercontent.com';
const BASE_KEY = 'normalite-catalogue-base';
const AT_ONCE = 6;

export const catalogueBase = () => localStorage.getItem(BASE_KEY) || USUAL_BASE;
export const setCatalogueBase = (base: string) => localStorage.setItem(BASE_KEY, base.trim().replace(/\/+$/, ''));

/** A checksum of 40 digits is git's for a blob; one of 64 is a plain SHA-256. */
async function matches(blob: Blob, checksum: string): Promise<boolean> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const isGit = checksum.length === 40;
  const digest = await crypto.subtle.digest(
    isGit ? 'SHA-1' : 'SHA-256',
    isGit ? joinBytes([new TextEncoder().encode(`blob ${bytes.length}\0`), bytes]) : bytes,
  );
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('') === checksum;
}

async function fetchChecked(url: string, checksum: string, signal: AbortSignal | undefined): Promise<Blob> {
  const cache = await caches.open('normalite-catalogue');
  const key = new URL(`checksums/${checksum}`, document.baseURI);
  const kept = await cache.match(key);
  if (kept) return kept.blob();
  const fail = (cause: string) => new InputError(`The download of ${url} failed: ${cause}.`);
  const response = await fetch(url, { signal, credentials: 'omit' }).catch((error: unknown) =>
    Promise.reject(fail(`the server could not be reached (${messageOf(error)})`)),
  );
  if (!response.ok) throw fail(`the server answered ${response.status}`);
  const blob = await response.blob().catch(() => Promise.reject(fail('it was cut short')));
  if (!(await matches(blob, checksum)))
    throw fail('its checksum is wrong, so it was cut short or is not the pinned version');
  // A full cache only means fetching again another day.
  await cache.put(key, new Response(blob)).catch(() => {});
  return blob;
}

export function downloadData({ id, title }: (typeof CATALOGUE)[number]): Promise<void> {
  return task(`Downloading ${title}`, async (options) => {
    const listing = (await (await fetch('catalogue.json')).json()) as Listing;
    const wanted = listing[id].flatMap(({ repository, commit, files }) =>
      files.map(([upstream, path, checksum]) => ({
        url: `${catalogueBase()}/${repository}/${commit}/${upstream}`,
        path,
        checksum,
      })),
    );
    const files: DroppedFile[] = [];
    for (let first = 0; first < wanted.length; first += AT_ONCE) {
      options.onProgress?.({ stage: `Downloading ${title}`, fraction: first / wanted.length });
      const batch = wanted
        .slice(first, first + AT_ONCE)
        .map(async ({ url, path, checksum }) => ({ path, blob: await fetchChecked(url, checksum, options.signal) }));
      files.push(...(await Promise.all(batch)));
    }
    arrivals.unsampled = true;
    await addFiles(files, options);
  });
}
