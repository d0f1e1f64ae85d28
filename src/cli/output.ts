import { closeSync, existsSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileError, messageOf } from '../core/errors';
import type { OutputFile } from '../core/formats/chains/write';
import { filesRead } from './disk';

export type Output = [path: string, pieces: () => Iterable<string | Uint8Array>];

/** Every file is written beside its place, and none is moved there until all are whole. */
export function writeAll(outputs: readonly Output[]): void {
  const input = outputs.find(([path]) => existsSync(path) && filesRead.has(realpathSync(path)));
  if (input) throw fileError(input[0], 'is an input, and is never overwritten. Choose another --out.');
  const partial = (path: string) => `${path}.${process.pid}.partial`;
  let current = '';
  try {
    for (const [path, pieces] of outputs) {
      current = path;
      mkdirSync(dirname(path), { recursive: true });
      const descriptor = openSync(partial(path), 'w');
      try {
        for (const piece of pieces()) writeFileSync(descriptor, piece);
      } finally {
        closeSync(descriptor);
      }
    }
    for (const [path] of outputs) renameSync(partial((current = path)), path);
  } catch (error) {
    for (const [path] of outputs) if (existsSync(partial(path))) rmSync(partial(path));
    throw fileError(current, `cannot be written: ${messageOf(error)}`);
  }
}

export const under = (root: string, files: readonly OutputFile[]) =>
  files.map(({ suffix, text }): Output => [root + suffix, text]);

/** A chain file left from a longer run would be read as part of this one. */
export function writeChain(root: string, files: readonly OutputFile[]): void {
  const leftOver = `${root}_${files.filter(({ suffix }) => /^_\d+\.txt$/.test(suffix)).length + 1}.txt`;
  if (existsSync(leftOver))
    throw fileError(leftOver, 'is from another run with this root. Remove it, or choose another --out.');
  writeAll(under(root, files));
}
