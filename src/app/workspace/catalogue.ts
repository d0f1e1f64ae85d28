import { CATALOGUE } from '../../api/content';
import { joinBytes } from '../../api/files';
import { InputError, messageOf } from '../../api/notices';
import type { DroppedFile } from '../../workers/blobs';
import { addFiles, arrivals } from './intake';
import { task } from './tasks';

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
