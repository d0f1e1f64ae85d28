// Every format, plain, gzipped and zipped, through the command line.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { normalite, normaliteAsync, scratch } from '../support/cli.js';
import { HDF5_CHAINS } from '../support/hdf5-files.js';
import { BAND_POWERS, BAO, CHAINS, gridRows, nestedPoints, table } from '../support/small-files.js';

const mapFiles = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => change(path, Buffer.from(content))));
const zipped = (files) => zipSync(mapFiles(files, (path, bytes) => [path, bytes]));

/** The same files in three forms, and what the command prints for each. */
function inEachForm(files, command, extra = {}) {
  const folder = scratch({
    ...mapFiles(files, (path, bytes) => [`plain/${path}`, bytes]),
    ...mapFiles(files, (path, bytes) => [`gzipped/${path}.gz`, gzipSync(bytes)]),
    'zipped.zip': zipped(files),
    ...extra,
  });
  const run = async (path) => {
    const { stdout, stderr, status } = await normaliteAsync(folder, command(path));
    expect(status, stderr).toBe(0);
    return stdout;
  };
  return Promise.all(['plain', 'gzipped', 'zipped.zip'].map(run));
}

test.for([
  ...Object.entries({ ...CHAINS, ...HDF5_CHAINS }).map(([format, files]) => [format, files, 6.5]),
  ['dead points', { 'r_dead-birth.txt': table(nestedPoints()) }, 0],
  ['a grid', { 'grid.txt': `x y chi2\n${table(gridRows())}` }, 0.3],
])('%s', async ([, files, mean]) => {
  const outputs = await inEachForm(files, (path) => ['stats', path, '--burn-in', '0', '--json']);
  const [plain, ...packed] = outputs.map((text) => JSON.parse(text).parameters);
  expect([plain[0].mean, packed]).toEqual([expect.closeTo(mean, 2), [plain, plain]]);
});

test.for(Object.entries(BAND_POWERS))('band powers: %s', async ([, files]) => {
  const flat = table(Array.from({ length: 40 }, (_, k) => [k + 2, 1000, 0, 0]));
  const outputs = await inEachForm(files, (path) => ['loglike', path, '--spectrum', 'flat.dat', '--json'], {
    'flat.dat': flat,
  });
  expect(outputs.map((text) => JSON.parse(text).chi2)).toEqual([2, 2, 2].map((chi2) => expect.closeTo(chi2, 6)));
});

test('BAO', async () => {
  const outputs = await inEachForm(BAO, (path) => [
    'sample',
    path,
    '--model',
    'lcdm',
    '--sampler',
    'metropolis',
    '--ess',
    '10',
    '--out',
    `out/${path}`,
  ]);
  expect([outputs[0].includes('omegam'), new Set(outputs).size]).toEqual([true, 1]);
});

describe('naming', () => {
  const FILES = {
    ...CHAINS.cobaya,
    'run.minimum.txt': '# weight minuslogpost a b\n1 1 1 1\n',
    'run.post.x.1.txt': '# weight minuslogpost a\n1 1 70\n1 1 72\n',
    'run.post.x.input.yaml': 'post: {skip: 1}\n',
    ...CHAINS.ultranest,
  };
  const formatAndRows = (folder, path) => {
    const { format, rows } = JSON.parse(normalite(folder, ['stats', path, '--json']).stdout);
    return [format, rows];
  };

  test.each([
    ['run.minimum.txt', 'Cobaya', 8],
    ['run.post.x.1.txt', 'Cobaya', 2],
    ['run.post.x.input.yaml', 'Cobaya', 2],
    ['run/chains/equal_weighted_post.txt', 'UltraNest', 12],
    ['all.zip/run.post.x', 'Cobaya', 2],
    ['all.zip/run.updated.yaml', 'Cobaya', 8],
  ])('%s picks its own run', (path, ...expected) =>
    expect(formatAndRows(scratch({ ...FILES, 'all.zip': zipped(FILES) }), path)).toEqual(expected),
  );

  test('links that loop or lead nowhere are named, and do not block the run', () => {
    const folder = scratch(CHAINS.cobaya);
    for (const [target, name] of [
      ['loop', 'loop'],
      ['gone', 'broken.txt'],
      ['.', 'here'],
    ])
      symlinkSync(target, join(folder, name));
    const { status, stderr } = normalite(folder, ['stats', '.']);
    expect([status, stderr.match(/^Warning: \S+/gm)]).toEqual([
      0,
      ['Warning: broken.txt:', 'Warning: here:', 'Warning: loop:'],
    ]);
  });
});
