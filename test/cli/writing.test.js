import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { gzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { open } from '../../src/cli/disk';
import { writeAll } from '../../src/cli/output';
import { exampleFiles } from '../../src/content/examples/examples';
import { readRun } from '../../src/core/formats/chains/read';
import { readBytes } from '../../src/core/formats/files';
import { MAIN, normalite, normaliteAsync, ROOT, scratch } from '../support/cli.js';
import { quiet, simulated, theories } from '../support/core.js';
import { HDF5_CHAINS } from '../support/hdf5-files.js';
import { CANDL, CHAINS, table } from '../support/small-files.js';

const FIT = join(ROOT, 'test/fixtures/fit-v1.json');
const INPUTS = mkdtempSync(join(tmpdir(), 'normalite-inputs-'));
const [SAMPLES, SURVEY, WORKSPACE] = ['samples.csv', 'survey', 'workspace.json'].map((name) => join(INPUTS, name));

beforeAll(async () => {
  const { chain } = simulated(['x', 'y'], 400, (normal) => [normal(), normal()]);
  writeFileSync(
    SAMPLES,
    `x,y,chain\n${table(
      Array.from(chain.weights, (_, i) => [chain.column(0)[i], chain.column(1)[i], i % 2]),
      ',',
    )}`,
  );
  for (const file of await exampleFiles('survey', theories, quiet)) {
    mkdirSync(join(SURVEY, file.path, '..'), { recursive: true });
    writeFileSync(join(SURVEY, file.path), await readBytes(file));
  }
  const source = { kind: 'chain', name: 'run', root: 'samples', paths: ['samples.csv'], format: 'table' };
  const items = [{ id: 'a', name: 'run', drop: 'd', source, colour: 0, fit: { map: 'none' } }];
  writeFileSync(WORKSPACE, JSON.stringify({ format: 'normalite-workspace', version: 1, drops: { d: {} }, items }));
});
afterAll(() => rmSync(INPUTS, { recursive: true }));

/** Every file below a folder, hidden ones too. */
const contents = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'latin1')]),
  );

/** What each run and data set in a folder reads as. */
async function readings(path) {
  const { set, sources } = await open(path);
  const read = (source) => (source.kind === 'chain' ? readRun(set, source, { format: source.format }, quiet) : source);
  return Promise.all(sources.map(async (source) => [source.paths ?? source.path, await read(source)]));
}

const rows = CHAINS.cosmomc['run_1.txt'];
const FOLDERS = {
  CosmoMC: CHAINS.cosmomc,
  Cobaya: { ...CHAINS.cobaya, 'run.input.yaml': 'params: {}\n' },
  MontePython: CHAINS.montepython,
  CosmoSIS: CHAINS.cosmosis,
  PolyChord: CHAINS.polychord,
  MultiNest: CHAINS.multinest,
  'a table and HDF5': { ...CHAINS.table, ...HDF5_CHAINS.emcee },
  leftovers: { 'run_2.txt.gz': gzipSync(Buffer.from(rows)), 'run_7.txt': rows, 'run.dat': rows },
  'a data set': { ...CANDL, 'run_constraints.csv': CHAINS.table['run.csv'] },
};

/** Each command, and what it might be pointed at among these paths. */
const rootsOf = (paths) =>
  paths.flatMap((path) => [path.replace(/\..*/, ''), path.replace(/[-_.]*\d*\.(txt|csv).*/, '')]);
const foldersOf = (paths) => ['.', ...paths.map((path) => join(path, '..'))];
const COMMANDS = {
  sample: [(out) => ['sample', FIT, '--model', 'none', '--ess', '20', '--out', out], rootsOf],
  draw: [(out) => ['draw', FIT, '--rows', '50', '--out', out], rootsOf],
  stats: [(out) => ['stats', SAMPLES, '--export', out], rootsOf],
  fit: [(out) => ['fit', SAMPLES, '--out', out], (paths) => [...paths, 'run.ranges', 'run_9.txt']],
  'fit --python': [(out) => ['fit', SAMPLES, '--out', 'new.json', '--python', out], (paths) => paths],
  plot: [(out) => ['plot', SAMPLES, '--out', `${out}.svg`], rootsOf],
  lite: [(out) => ['lite', SURVEY, '--out', out], foldersOf],
  run: [(out) => ['run', WORKSPACE, '--out', out], foldersOf],
};

test.for(Object.keys(COMMANDS))(
  '%s, onto each kind of folder, changes no foreign byte and no reading',
  async (command) => {
    const [argumentsFor, targetsAmong] = COMMANDS[command];
    const onto = ([kind, files], k) =>
      fc.assert(
        fc.asyncProperty(fc.constantFrom(...targetsAmong(Object.keys(files))), async (out) => {
          const folder = scratch(files);
          const [bytes, before] = [contents(folder), await readings(folder)];
          const { status, stderr } = await normaliteAsync(folder, argumentsFor(out));
          if (status === 0) expect(contents(folder), kind).toMatchObject(bytes);
          else
            expect([contents(folder), stderr], kind).toEqual([
              bytes,
              expect.stringMatching(/^normalite: .*--force[^\n]*\n$/),
            ]);
          // Beside the new run, bare numbers are read when they are named.
          const after = kind === 'leftovers' ? before.map(([[path]]) => readings(path)) : [readings(folder)];
          expect((await Promise.all(after)).flat(), kind).toEqual(expect.arrayContaining(before));
        }),
        { seed: k + command.length, numRuns: Number(process.env.WRITING_RUNS ?? 1) },
      );
    const kinds = Object.entries(FOLDERS);
    for (let k = 0; k < kinds.length; k += 2)
      await Promise.all(kinds.slice(k, k + 2).map((kind, j) => onto(kind, k + j)));
  },
);

describe('a run that normalite wrote', () => {
  const draw = (folder, ...rest) => normalite(folder, ['draw', FIT, '--rows', '50', '--out', 'run', ...rest]);
  const unseal = (path) => writeFileSync(path, readFileSync(path, 'utf8').replace(/^# normalite wrote .*\n/gm, ''));
  const ONE_CHAIN = ['run.paramnames', 'run.properties.ini', 'run.ranges', 'run_1.txt'];

  /** Two chains. 0.1.0 wrote the same files, without checksums. */
  function earlier(release) {
    const folder = scratch();
    normalite(folder, ['stats', SAMPLES, '--export', 'run']);
    if (release === '0.1.0') unseal(join(folder, 'run.properties.ini'));
    return folder;
  }

  test.each(['this release', '0.1.0'])('is replaced whole: %s', (release) => {
    const folder = earlier(release);
    expect([existsSync(join(folder, 'run_2.txt')), draw(folder).status, readdirSync(folder)]).toEqual([
      true,
      0,
      ONE_CHAIN,
    ]);
  });

  test.each([
    ['this release', 'run_3.txt', (folder) => readFileSync(join(folder, 'run_1.txt'))],
    ['this release', 'run.paramnames', () => 'x\t\\xi\ny\t\\eta\n'],
    ['0.1.0', 'run_4.txt', (folder) => readFileSync(join(folder, 'run_1.txt'))],
    ['0.1.0', 'run_3.txt.gz', () => gzipSync(Buffer.from(rows))],
    ['0.1.0', 'run_1.txt', () => '  1.0000E+00  5.0000E+00  1.0000E+00  2.0000E+00\n'],
  ])('from %s, with a foreign %s, needs --force', (release, name, content) => {
    const folder = earlier(release);
    writeFileSync(join(folder, name), content(folder));
    const before = contents(folder);
    expect([draw(folder).stderr, contents(folder)]).toEqual([
      expect.stringContaining(`normalite: ${name}: would be`),
      before,
    ]);
    expect([draw(folder, '--force').status, readdirSync(folder)]).toEqual([0, ONE_CHAIN]);
  });

  test('is not overwritten while it is the input, even by force', () =>
    expect(normalite(earlier(), ['stats', 'run', '--export', 'run', '--force']).stderr).toMatch(
      /is an input, and is never overwritten/,
    ));

  test.each(['this release', '0.1.0'])('a lite likelihood from %s is replaced with its figures', (release) => {
    const folder = scratch({ 'lite/notes.txt': 'mine' });
    normalite(folder, ['lite', SURVEY, '--figures', '--out', 'lite']);
    if (release === '0.1.0') unseal(join(folder, 'lite/lite.yaml'));
    const before = readdirSync(join(folder, 'lite'));
    expect(normalite(folder, ['lite', SURVEY, '--out', 'lite']).status).toBe(0);
    expect(before.filter((name) => !existsSync(join(folder, 'lite', name)))).toEqual([
      'band_powers.svg',
      'error_ratios.svg',
    ]);
  });

  test('a workspace’s results are replaced', () => {
    const folder = scratch();
    expect([0, 1].map(() => normalite(folder, ['run', WORKSPACE, '--out', '.']).stderr.includes('--force'))).toEqual([
      false,
      false,
    ]);
  });
});

test('a module is replaced until it has been edited', () => {
  const folder = scratch();
  const fit = () =>
    normalite(folder, ['fit', SAMPLES, '--map', 'none', '--out', 'f.json', '--python', 'my fit.py']).status;
  const statuses = [fit(), fit()];
  appendFileSync(join(folder, 'my fit.py'), 'mine = 1\n');
  expect([...statuses, fit()]).toEqual([0, 0, 1]);
});

test.each([
  ['run', /run_2.paramnames: is of another run/],
  ['.', /is a folder/],
  ['new/', /is a folder/],
])('chains that would not read back as one run are not written at %s', (root, message) => {
  const folder = scratch({ 'run_2.paramnames': 'a\nb\n', 'run_2_1.txt': rows });
  const { stderr } = normalite(folder, ['stats', SAMPLES, '--export', root]);
  expect([stderr, readdirSync(folder).length]).toEqual([expect.stringMatching(message), 2]);
});

test('a figure replaces a figure, and nothing else of its name', () => {
  const folder = scratch({ 'a.svg': '<?xml version="1.0"?>\n<svg></svg>', 'b.svg': 'notes' });
  expect(['a.svg', 'b.svg'].map((out) => normalite(folder, ['plot', SAMPLES, '--out', out]).status)).toEqual([0, 1]);
});

test.each([
  [['--out', 'file/fit.json'], /cannot be written: not a directory/],
  [['--out', 'folder'], /it is a folder/],
  [['--out', `${'n'.repeat(300)}.json`], /name too long/],
  [['--out', 'fit', '--python', './folder/../fit'], /two outputs/],
])('%j is refused before the chain is read', (args, message) => {
  const { stderr } = normalite(scratch({ file: '', 'folder/file': '' }), ['fit', SAMPLES, '--force', ...args]);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
});

test.each([
  ['as it is written', 'c', /c: cannot be written: no space/],
  ['as it is moved into place', 'folder', /folder: cannot be written: it is a folder/],
])('a file that fails %s leaves the old set, and no new folder', async (_, last, message) => {
  const files = { a: 'old', b: 'old', 'folder/file': '' };
  const folder = scratch(files);
  function* pieces() {
    yield 'new';
    if (last === 'c') throw new Error('no space left on device');
  }
  const outputs = [...['a', 'new/b'].map((name) => [join(folder, name), () => ['new']]), [join(folder, last), pieces]];
  await expect(writeAll(outputs, [join(folder, 'b')])).rejects.toThrow(message);
  expect([contents(folder), existsSync(join(folder, 'new'))]).toEqual([files, false]);
});

test.for(['SIGINT', 'SIGTERM'])('%s while writing leaves the old set', async (signal) => {
  const folder = scratch();
  normalite(folder, ['draw', FIT, '--rows', '50', '--out', 'run']);
  const before = contents(folder);
  const child = spawn(process.execPath, [MAIN, 'draw', FIT, '--rows', '500000', '--out', 'run'], { cwd: folder });
  while (!readdirSync(folder).some((name) => name.endsWith('0.partial'))) await pause(5);
  child.kill(signal);
  expect([(await once(child, 'exit'))[1], contents(folder)]).toEqual([signal, before]);
});
