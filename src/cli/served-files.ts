// Which files the server may hand out.

import { constants, realpathSync } from 'node:fs';
import { type FileHandle, open as openFile, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { COMPANION, isArchive, readData } from '../api/files';
import { notice, uninterrupted } from '../api/notices';
import { filesAt, filesRead, type Opened, open, statOf } from './disk';
import { showNotices } from './terminal';

export interface Pinned {
  disk: string;
  /** The real folder that it must lie in, or the real file that it must be, whenever it is asked for. */
  within: string;
}

export interface Served extends Pinned {
  /** As the page sees it. */
  path: string;
}

export const pinned = (disk: string): Pinned => ({ disk, within: realpathSync(disk) });

const liesIn = (path: string, within: string) => path === within || path.startsWith(join(within, sep));

/** Nothing if the file has gone, or has become a link that leads out. */
export async function openWithin({ disk, within }: Pinned): Promise<FileHandle | undefined> {
  try {
    const real = await realpath(disk);
    if (!liesIn(real, within) || !statOf(real)?.isFile()) return undefined;
    return await openFile(real, constants.O_RDONLY | constants.O_NOFOLLOW);
  } catch {
    return undefined;
  }
}

/** One run or data set, with just the companions that it reads. */
async function filesOfOne(given: string, { set, sources: [source], runs }: Opened): Promise<string[]> {
  if (source.kind === 'chain') {
    const belonging = runs.flatMap(({ views, files }) => [...views, ...files.filter((path) => COMPANION.test(path))]);
    return belonging.map((path) => (statOf(path) ? path : `${path}.gz`));
  }
  filesRead.clear();
  if (source.kind === 'data')
    for (const variant of source.variants.length ? source.variants : [undefined])
      await readData(set, source, variant, uninterrupted);
  return [given, ...filesRead];
}

/** The files that a path stands for, without links that lead out of their folder. A path that is itself a link is followed. */
export async function filesFor(given: string): Promise<Served[]> {
  const opened = await open(given);
  const isFolder = statOf(given)?.isDirectory();
  const listed = filesAt(given).map(({ path }) => path);
  if (!isFolder && listed.length === 1 && isArchive(listed[0]))
    return [{ ...pinned(listed[0]), path: basename(listed[0]) }];
  const paths = (isFolder ? listed : await filesOfOne(given, opened)).map((path) => resolve(path));
  const wanted = [...new Set(paths)].filter((path) => statOf(path)?.isFile());
  // A sampler may spread one run over several folders, which the page must see as they lie.
  let home = resolve(isFolder ? given : dirname(given));
  while (!wanted.every((disk) => liesIn(disk, home))) home = dirname(home);
  const served = wanted.map((disk) => ({
    disk,
    within: realpathSync(disk === resolve(given) ? disk : home),
    path: relative(isFolder ? dirname(home) : home, disk).replaceAll(sep, '/'),
  }));
  const outside = served.filter(({ disk, within }) => !liesIn(realpathSync(disk), within));
  showNotices(outside.map(({ path }) => notice('link-not-served', { path })));
  return served.filter((file) => !outside.includes(file));
}
