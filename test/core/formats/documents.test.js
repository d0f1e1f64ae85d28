import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { zipFiles } from '../../../src/api/bundle';
import { parseWorkspace } from '../../../src/api/workspace';
import { unpack } from '../../../src/core/formats/archives';
import { FileSet, joinBytes, memoryFile, readText } from '../../../src/core/formats/files';
import { fitJson, readFit } from '../../../src/core/formats/fit-file';
import { quiet } from '../../support/core.js';

// The fixtures are files as each version of a format was written. They are never edited.
const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url), 'utf8');

const reopened = async (text) => JSON.parse(fitJson(await readFit(memoryFile('fit.json', text))));

test('a fit of version 1 opens whole, with its model unknown', async () => {
  const { version: _, notices: __, ...stored } = JSON.parse(fixture('fit-v1.json'));
  const warning = { level: 'warning', text: 'Survey: these data are simulated.' };
  expect(await reopened(JSON.stringify({ ...stored, version: 1, notices: [warning] }))).toEqual({
    ...stored,
    version: 2,
    provenance: { model: {}, steps: [], notices: [{ ...warning, code: 'simulated' }] },
  });
  expect(await reopened(fixture('fit-v1.json'))).toMatchObject(stored);
});

test('a workspace of version 1 opens whole, its hints as cuts', () => {
  const stored = JSON.parse(fixture('workspace-v1.json'));
  Object.assign(stored.items[1], { hints: ['TT only'], baseline: { hints: ['EE remove'] } });
  const migrated = JSON.parse(JSON.stringify({ ...stored, version: 2 }).replaceAll('"hints"', '"cuts"'));
  expect(parseWorkspace('workspace.json', JSON.stringify(stored))).toMatchObject(migrated);
});

test('files of version 2 open whole', async () => {
  expect(await reopened(fixture('fit-v2.json'))).toEqual(JSON.parse(fixture('fit-v2.json')));
  expect(parseWorkspace('workspace.json', fixture('workspace-v2.json'))).toMatchObject(
    JSON.parse(fixture('workspace-v2.json')),
  );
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
