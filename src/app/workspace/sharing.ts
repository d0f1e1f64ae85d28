import { fileName } from '../../api/choices';
import { InputError, listed } from '../../api/notices';
import { parseWorkspace, type Workspace } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import { dataWorker, filesOf, isMissing } from './engine';
import { isServed, server } from './served';
import { say, withItems, workspaceNow } from './store';
import { download, task } from './tasks';

/** A browser refuses to read a file that has changed since it was dropped. */
const areReadable = (files: readonly DroppedFile[]) =>
  Promise.all(files.map(({ blob }) => blob.slice(0, 1).arrayBuffer())).then(
    () => true,
    () => false,
  );

export function saveWorkspace(withData: boolean): Promise<void> {
  return task('Saving the workspace', async (options) => {
    const workspace = workspaceNow();
    const wanted = Object.entries(workspace.drops).filter(
      ([, { example, result }]) => !example && (withData || result),
    );
    const contents = new Map<string, DroppedFile[]>();
    for (const [drop] of wanted) {
      const files = isMissing(drop) ? undefined : await filesOf(drop, options);
      if (files && (await areReadable(files))) contents.set(drop, files);
    }
    const bundle = await dataWorker().bundle(options, workspace, contents);
    download(`${fileName(workspace.name ?? 'workspace')}.normalite.zip`, bundle);
    const lacking = workspace.items.filter((item) =>
      wanted.some(([drop]) => drop === item.drop && !contents.has(drop)),
    );
    if (lacking.length)
      say(
        'warning',
        `Saved without the files of ${listed(lacking.map(({ name }) => name))}, which are missing or have changed on disk. Drop them here and save again.`,
      );
  });
}

export const exampleItems = ({ items, drops }: Workspace) => items.filter(({ drop }) => drops[drop]?.example);

const onlyExamples = (workspace: Workspace) => ({ ...workspace, ...withItems(workspace, exampleItems(workspace)) });

export const VIEW_PREFIX = '#view=';

/** The link holds settings only: whoever opens it simulates the same examples. */
export function copyLink(): Promise<void> {
  return task('Making a link', async () => {
    const workspace = workspaceNow();
    const view = onlyExamples(workspace);
    const path = isServed ? `/${(await server()).guest}/` : location.pathname;
    await navigator.clipboard.writeText(
      location.origin + path + VIEW_PREFIX + encodeURIComponent(JSON.stringify(view)),
    );
    const isLocal = /^(127\.|localhost$|\[::1\])/.test(location.hostname);
    const remarks = [
      'Link copied.',
      ...(isLocal ? ['It works only on this machine, and only while this server runs.'] : []),
      ...(view.items.length < workspace.items.length
        ? ['It holds the examples, and none of your files or results.']
        : []),
    ];
    say('info', remarks.join(' '));
  });
}

export function viewIn(hash: string): Workspace {
  let json: string;
  try {
    json = JSON.stringify(JSON.parse(decodeURIComponent(hash.slice(VIEW_PREFIX.length))));
  } catch {
    throw new InputError('The link is cut short or damaged. Copy the whole of it, and open it again.');
  }
  return onlyExamples(parseWorkspace('The link', json));
}
