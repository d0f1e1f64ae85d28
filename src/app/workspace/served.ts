// What the command line's server gives the page.
import { InputError } from '../../api/notices';
import { once } from '../../api/parameters';
import type { DroppedFile } from '../../workers/blobs';
import { isMissing } from './engine';
import { addFiles } from './intake';
import { workspaceNow } from './store';
import { task } from './tasks';

export const isServed = new URLSearchParams(location.search).has('served');

async function get(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new InputError(`The server no longer has ${url} (${response.status})`);
  return response;
}

/** `workspace` is the same whenever the same paths are served. `guest` is the token for links. */
export const server = once(
  async () => (await (await get('server.json')).json()) as { workspace?: string; guest: string },
);

/** Brings the served files in the workspace up to date. With `adding`, those that it lacks are loaded too. */
export function openServed(adding: boolean): Promise<void> {
  return task('Fetching the files', async (options) => {
    const { workspace } = await server();
    const manifest = (await (await get('served.json')).json()) as { path: string; url: string; edition: string }[][];
    for (const [k, listed] of manifest.entries()) {
      const origin = { madeFrom: `served ${workspace} ${k}`, edition: listed.map(({ edition }) => edition).join('') };
      const [held, { edition } = {}] =
        Object.entries(workspaceNow().drops).find(([, { madeFrom }]) => madeFrom === origin.madeFrom) ?? [];
      if (held ? edition === origin.edition && !isMissing(held) : !adding) continue;
      const files: DroppedFile[] = [];
      for (const { path, url } of listed) {
        options.onProgress?.({ stage: `Fetching ${path}`, fraction: files.length / listed.length });
        files.push({ path, blob: await (await get(url, options.signal)).blob() });
      }
      await addFiles(files, options, { origin, replacing: held, quietly: !adding });
    }
  });
}
