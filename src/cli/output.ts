// Puts a set of files in place, all of them or none.

import { closeSync, lstatSync, mkdirSync, openSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { MadeFile } from '../api/files';
import { fileError } from '../api/notices';
import { causeOf, statOf } from './disk';

export type Output = [path: string, pieces: () => Iterable<string | Uint8Array>];

export const outputsOf = ({ files }: { files: readonly MadeFile[] }) =>
  files.map((file): Output => [file.path, () => file.chunks()]);

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU'] as const;

/** Also true of a link that leads nowhere. */
export function exists(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

/** The folders above a path that are not there yet, the outermost first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(resolve(path));
  return exists(folder) ? [] : [...missingFolders(folder), folder];
}

export const unwritable = (path: string, error: unknown) => fileError(path, `cannot be written: ${causeOf(error)}`);

/** A name beside `path` that is short whatever its own length. */
export const scratchName = (path: string, tag: string | number) =>
  join(dirname(path), `.normalite-${process.pid}-${tag}.partial`);

/** Steps on disk, each with the way to take it back. */
class Journal {
  private readonly steps: (() => void)[] = [];

  folder(path: string): void {
    mkdirSync(path);
    this.steps.push(() => rmdirSync(path));
  }

  create(path: string): number {
    const descriptor = openSync(path, 'wx');
    this.steps.push(() => rmSync(path, { force: true }));
    return descriptor;
  }

  move(from: string, to: string): void {
    renameSync(from, to);
    this.steps.push(() => renameSync(to, from));
  }

  forget(): void {
    this.steps.length = 0;
  }

  undo(): void {
    for (const step of this.steps.splice(0).reverse()) {
      try {
        step();
      } catch {
        // The steps before it can still be taken back.
      }
    }
  }
}

/** Each file is written beside its place. Only when all are whole do they replace the old ones and those `removed`. */
export async function writeAll(outputs: readonly Output[], removed: readonly string[] = []): Promise<void> {
  const journal = new Journal();
  const interrupt = (signal: NodeJS.Signals) => {
    journal.undo();
    listen('off');
    process.kill(process.pid, signal);
  };
  const listen = (method: 'on' | 'off') => {
    for (const signal of SIGNALS) process[method](signal, interrupt);
  };
  let current = '';
  listen('on');
  try {
    for (const [k, [path, pieces]] of outputs.entries()) {
      current = path;
      for (const folder of missingFolders(path)) journal.folder(folder);
      const descriptor = journal.create(scratchName(path, k));
      try {
        for (const piece of pieces()) {
          writeFileSync(descriptor, piece);
          // A signal is heard only here, so never while files are being moved.
          await setImmediate();
        }
      } finally {
        closeSync(descriptor);
      }
    }
    const old = [
      ...new Set([...outputs.map(([path]) => resolve(path)), ...removed.map((path) => resolve(path))]),
    ].filter(exists);
    for (const [k, path] of old.entries()) {
      current = path;
      if (statOf(path)?.isDirectory()) throw new Error('it is a folder');
      journal.move(path, scratchName(path, `old-${k}`));
    }
    for (const [k, [path]] of outputs.entries()) journal.move(scratchName((current = path), k), path);
    journal.forget();
    for (const [k, path] of old.entries()) rmSync(scratchName(path, `old-${k}`));
  } catch (error) {
    journal.undo();
    throw unwritable(current, error);
  } finally {
    listen('off');
  }
}
