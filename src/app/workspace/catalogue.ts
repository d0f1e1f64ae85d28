import { CATALOGUE } from '../../api/content';
import { joinBytes } from '../../api/files';
import { InputError, messageOf } from '../../api/notices';
import type { DroppedFile } from '../../workers/blobs';
import { addFiles } from './intake';
import { soleTask } from './tasks';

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

const failure = (url: string, cause: string) => new InputError(`The download of ${url} failed: ${cause}.`);

/** A download fails after this long with no new bytes. */
const SILENCE_S = 30;

/** The browser's own cache is passed by, since it would give the same bad bytes to every retry. */
async function fetchBlob(url: string, signal: AbortSignal): Promise<Blob> {
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), 1000 * SILENCE_S);
  };
  const fail = (cause: string) => {
    throw failure(url, silence.signal.aborted ? `the server sent nothing for ${SILENCE_S} s` : cause);
  };
  try {
    wait();
    const options = {
      signal: AbortSignal.any([signal, silence.signal]),
      credentials: 'omit',
      cache: 'no-store',
    } as const;
    const response = await fetch(url, options).catch((error: unknown) =>
      fail(`the server could not be reached (${messageOf(error)})`),
    );
    if (!response.ok) fail(`the server answered ${response.status}`);
    const watched = new TransformStream({
      transform(chunk, controller) {
        wait();
        controller.enqueue(chunk);
      },
    });
    return await new Response(response.body?.pipeThrough(watched)).blob().catch(() => fail('it was cut short'));
  } finally {
    clearTimeout(timer);
  }
}

async function fetchChecked(url: string, checksum: string, signal: AbortSignal): Promise<Blob> {
  const cache = await caches.open('normalite-catalogue');
  const key = new URL(`/checksums/${checksum}`, location.origin);
  const kept = await cache.match(key);
  if (kept) return kept.blob();
  const blob = await fetchBlob(url, signal);
  if (!(await matches(blob, checksum)))
    throw failure(url, 'its checksum is wrong, so it was cut short or is not the pinned version');
  // A full cache only means fetching again another day.
  await cache.put(key, new Response(blob)).catch(() => {});
  return blob;
}

export function downloadData({ id, title }: (typeof CATALOGUE)[number]): Promise<void> {
  return soleTask(`Downloading ${title}`, async (options) => {
    const listing = (await (await fetch('catalogue.json')).json()) as Listing;
    const wanted = listing[id].flatMap(({ repository, commit, files }) =>
      files.map(([upstream, path, checksum]) => ({
        url: `${catalogueBase()}/${repository}/${commit}/${upstream}`,
        path,
        checksum,
      })),
    );
    const files: DroppedFile[] = [];
    // When one file fails, the rest are not waited for.
    const failed = new AbortController();
    const signal = AbortSignal.any([failed.signal, ...(options.signal ? [options.signal] : [])]);
    for (let first = 0; first < wanted.length; first += AT_ONCE) {
      options.onProgress?.({ stage: `Downloading ${title}`, fraction: first / wanted.length });
      const batch = wanted
        .slice(first, first + AT_ONCE)
        .map(async ({ url, path, checksum }) => ({ path, blob: await fetchChecked(url, checksum, signal) }));
      files.push(
        ...(await Promise.all(batch).catch((error: unknown) => {
          failed.abort();
          throw error;
        })),
      );
    }
    await addFiles(files, options, { origin: { madeFrom: `catalogue ${id}` } });
  });
}
