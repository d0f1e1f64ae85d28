import { InputError } from '../../api/notices';
import { parseWorkspace, type Workspace } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { dataWorker, dropFiles, dropsMade, filesOf } from './engine';
import { addFiles, arrivals, openWorkspace } from './intake';
import { say, withItems, workspaceNow } from './store';
import { download, task } from './tasks';

export function saveWorkspace(withData: boolean): Promise<void> {
  return task('Saving the workspace', async (options) => {
    const workspace = workspaceNow();
    const contents = new Map<string, DroppedFile[]>();
    for (const [drop, { example, result }] of Object.entries(workspace.drops)) {
      const isHere = dropFiles.has(drop) || dropsMade.has(drop);
      if (isHere && !example && (withData || result)) contents.set(drop, await filesOf(drop, options));
    }
    download('workspace.normalite.zip', await dataWorker().bundle(options, workspace, contents));
  });
}

export const exampleItems = ({ items, drops }: Workspace) => items.filter(({ drop }) => drops[drop]?.example);

export const VIEW_PREFIX = '#view=';

/** The link holds settings only: whoever opens it simulates the same examples. */
export function copyLink(): Promise<void> {
  return task('Making a link', async () => {
    const workspace = workspaceNow();
    const items = exampleItems(workspace);
    const address = `${location.origin}${location.pathname}${VIEW_PREFIX}${encodeURIComponent(JSON.stringify({ ...workspace, ...withItems(workspace, items) }))}`;
    await navigator.clipboard.writeText(address);
    say(
      'info',
      items.length < workspace.items.length
        ? 'Link copied. It holds the examples, and none of your files or results.'
        : 'Link copied.',
    );
  });
}

export function openLink(hash: string): Promise<void> {
  return task('Opening the link', async () => {
    const workspace = parseWorkspace('The link', decodeURIComponent(hash.slice(VIEW_PREFIX.length)));
    arrivals.unsampled = true;
    openWorkspace({ ...workspace, ...withItems(workspace, exampleItems(workspace)) }, new Map());
  });
}

/** Loads the paths that `normalite PATH…` was given. */
export function openServed(): Promise<void> {
  return task('Fetching the files', async (options) => {
    const get = async (url: string) => {
      const response = await fetch(url, { signal: options.signal });
      if (!response.ok) throw new InputError(`The server no longer has ${url} (${response.status})`);
      return response;
    };
    for (const listed of (await (await get('served.json')).json()) as { path: string; url: string }[][]) {
      const files: DroppedFile[] = [];
      for (const { path, url } of listed) {
        options.onProgress?.({ stage: `Fetching ${path}`, fraction: files.length / listed.length });
        files.push({ path, blob: await (await get(url)).blob() });
      }
      arrivals.unsampled = true;
      await addFiles(files, options);
    }
  });
}
