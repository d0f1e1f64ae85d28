// Finds out before the work whether its results can be written without harm.
import { accessSync, closeSync, constants, openSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fileError, InputError, listed } from '../api/notices';
import type { Destination, Obstacle } from './destinations';
import { filesRead, statOf } from './disk';
import { exists, missingFolders, type Output, scratchName, unwritable, writeAll } from './output';
import { tell } from './terminal';

const MAX_NAME_BYTES = 255;

export interface WriteOptions {
  force?: boolean;
}

/** Where a file is or would be, through any links to folders. */
function placeOf(path: string): string {
  const above = dirname(missingFolders(path)[0] ?? resolve(path));
  return join(realpathSync(above), relative(above, resolve(path)));
}

/** Tries, with an empty file in the nearest folder that there is. */
function assertWritable(path: string): void {
  const stats = statOf(path);
  if (path === '' || /[\\/]$/.test(path) || (stats && !stats.isFile()))
    throw fileError(
      path,
      `cannot be written: it is ${(stats?.isDirectory() ?? true) ? 'a folder' : 'not a regular file'}`,
    );
  const made = [...missingFolders(path), resolve(path)];
  if (made.some((part) => Buffer.byteLength(basename(part)) > MAX_NAME_BYTES))
    throw fileError(path, 'cannot be written: name too long');
  try {
    if (stats) accessSync(path, constants.W_OK);
    const trial = scratchName(made[0], 'trial');
    closeSync(openSync(trial, 'wx'));
    rmSync(trial);
  } catch (error) {
    throw unwritable(path, error);
  }
}

function assertDistinct(paths: readonly string[]): void {
  const places = paths.map((path) => placeOf(path).toLowerCase() + sep);
  const clash = places.findIndex((place, k) => places.some((other, j) => j !== k && other.startsWith(place)));
  if (clash >= 0) throw fileError(paths[clash], 'is the name of two outputs. Give each its own');
}

function assertHarmless(
  obstacles: readonly Obstacle[],
  written: readonly string[],
  inputs: readonly string[],
  force = false,
): void {
  const read = new Set(
    [...filesRead, ...inputs, ...inputs.map((path) => `${path}.gz`)].filter(statOf).map((path) => realpathSync(path)),
  );
  const lost = [...written, ...obstacles.filter(({ remove }) => remove).map(({ path }) => path)];
  const input = lost.find((path) => statOf(path) && read.has(realpathSync(path)));
  if (input) throw fileError(input, 'is an input, and is never overwritten. Choose another name for the output.');
  const [first, ...others] = obstacles.filter(({ objection }) => objection);
  if (!first || force) return;
  const also = others.length ? ` Also in the way: ${listed(others.map(({ path }) => path))}.` : '';
  const effect = [first, ...others].some(({ remove }) => remove) ? 'delete them' : 'write there all the same';
  throw new InputError(
    `${first.path}: ${first.objection}.${also} Choose another name for the output, or give --force to ${effect}.`,
  );
}

/** Refuses destinations that cannot or must not be written. Returns the way to write to them, which looks once more and gives their paths. */
export async function reserve(
  destinations: readonly Destination[],
  { force }: WriteOptions,
  inputs: readonly string[] = [],
) {
  const survey = async (written: readonly string[]) => {
    const obstacles: Obstacle[] = [];
    for (const destination of destinations) obstacles.push(...(await destination.survey(written)));
    const seen = new Set(obstacles.map(({ path }) => resolve(path)));
    for (const path of written.filter((target) => exists(target) && !seen.has(resolve(target))))
      obstacles.push({ path, objection: 'would be replaced' });
    assertHarmless(obstacles, written, inputs, force);
    return obstacles.filter(({ remove }) => remove).map(({ path }) => path);
  };
  const paths = destinations.flatMap((destination) => destination.paths);
  for (const path of paths) assertWritable(path);
  assertDistinct(paths);
  for (const path of await survey(paths)) if (statOf(path)) assertWritable(path);
  return async (outputs: readonly Output[]) => {
    const removed = await survey(outputs.map(([path]) => path));
    await writeAll(
      destinations.reduce((all, { finish }) => finish?.(all) ?? all, outputs),
      removed,
    );
    const gone = removed.filter((path) => !exists(path));
    if (gone.length) tell(`Removed, as part of what was replaced: ${listed(gone)}`);
    return outputs.map(([path]) => path);
  };
}
