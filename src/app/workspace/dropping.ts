// What the user drops may be new, may be what a saved workspace lacks, or may complete something earlier.
import { baseName, folderOf } from '../../api/files';
import { listed, type Notice } from '../../api/notices';
import type { RunOptions } from '../../api/session';
import type { DroppedFile } from '../../workers/blobs';
import { dataWorker, dropFiles, isMissing } from './engine';
import { addFiles, COMPANION } from './intake';
import { say, tryAgain, workspaceNow } from './store';
import { task } from './tasks';

const INDEX = /index\.ya?ml$|\.dataset$|\.newdat$/i;

/** The last files that the user gave, and what was wrong with them. */
let last: { drop: string; files: DroppedFile[]; faults: Notice[] } | undefined;

/** Gives these files to any drop that was saved without its own. */
async function supplyMissing(files: DroppedFile[], options: RunOptions): Promise<boolean> {
  const missing = Object.keys(workspaceNow().drops).filter(isMissing);
  if (missing.length === 0) return false;
  const found = await dataWorker().locate(options, workspaceNow(), missing, files);
  for (const [drop, located] of found) dropFiles.set(drop, located);
  if (found.size) tryAgain();
  return found.size > 0;
}

/** The drop that these files are companions to, and the folder in it where they belong. */
function completedBy(given: readonly DroppedFile[]) {
  const names = given.map(({ path }) => baseName(path));
  if (names.some((name) => INDEX.test(name))) return undefined;
  const { items, drops, selected } = workspaceNow();
  for (const { source, drop } of [...items.filter(({ id }) => id === selected), ...items.toReversed()]) {
    const files = dropFiles.get(drop);
    if (source.kind !== 'chain' || !files || drops[drop].result || drops[drop].example) continue;
    const isItsOwn = (name: string) => COMPANION.test(name) && name.startsWith(`${baseName(source.root)}.`);
    if (names.every(isItsOwn)) return { drop, files, home: folderOf(source.root) };
  }
  if (!last) return undefined;
  const { files, faults } = last;
  const isLacked = (name: string) => COMPANION.test(name) || faults.some(({ values }) => values?.missing === name);
  if (!(faults.length ? names.some(isLacked) : names.every(isLacked))) return undefined;
  const uppermost = files.reduce((a, b) => (b.path.split('/').length < a.path.split('/').length ? b : a));
  return { ...last, home: folderOf(uppermost.path) };
}

export function takeFiles(given: DroppedFile[]): Promise<void> {
  return task('Reading the files', async (options) => {
    if (given.length === 0 || (await supplyMissing(given, options))) return;
    const { drop: replacing, files: earlier = [], home = '' } = completedBy(given) ?? {};
    const placed = given.map((file) => ({ ...file, path: file.path.startsWith(home) ? file.path : home + file.path }));
    const files = [...new Map([...earlier, ...placed].map((file) => [file.path, file])).values()];
    const joined = workspaceNow().items.flatMap(({ drop, name }) => (drop === replacing ? name : []));
    if (replacing)
      say('info', `These files were added to ${joined.length ? `those of ${listed(joined)}` : 'the last ones'}.`);
    last = { ...(await addFiles(files, options, { replacing })), files };
  });
}
