import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { unpack } from '../../../src/core/formats/archives';
import { zipFiles } from '../../../src/core/formats/bundle';
import { FileSet, joinBytes, memoryFile, readText } from '../../../src/core/formats/files';
import { fitJson, readFit } from '../../../src/core/formats/fit-file';
import { parseWorkspace } from '../../../src/core/formats/workspace';
import { quiet } from '../../support/core.js';

// The fixtures are files as each version of a format was written. They are never edited.
const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url), 'utf8');

test('a fit of version 1 opens whole', async () => {
  const { version: _, ...stored } = JSON.parse(fixture('fit-v1.json'));
  expect(JSON.parse(fitJson(await readFit(memoryFile('fit.json', fixture('fit-v1.json')))))).toMatchObject(stored);
});

test('a workspace of version 1 opens whole', () => {
  const { version: _, ...stored } = JSON.parse(fixture('workspace-v1.json'));
  expect(parseWorkspace('workspace.json', fixture('workspace-v1.json'))).toMatchObject(stored);
});

test('a file from a later release is refused', () => {
  expect(() => parseWorkspace('x.json', '{"format": "normalite-workspace", "version": 99}')).toThrow(/later release/);
});

test('a zip that we write is read again', async () => {
  const bytes = joinBytes(await zipFiles([memoryFile('a/b.txt', 'text')], quiet));
  const { files } = await unpack(new FileSet([memoryFile('x.zip', bytes)]));
  expect(await readText(files[0])).toBe('text');
});

test('no path in a zip that we write leads out of its folder', async () => {
  const files = ['../../a', '/b', 'C:\\c'].map((path) => memoryFile(path, 'x'));
  expect(Object.keys(unzipSync(joinBytes(await zipFiles(files, quiet))))).toEqual(['_/_/a', 'b', 'C_/c']);
});
