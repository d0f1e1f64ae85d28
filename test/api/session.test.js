import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { describe, expect, test } from 'vitest';
import { fingerprintsOf, locateDrops } from '../../src/api/locating';
import { Session } from '../../src/api/session';
import { newItem } from '../../src/api/workspace';
import { FileSet, memoryFile, readText } from '../../src/core/formats/files';
import { workerPool } from '../../src/workers/pool';
import { normalite, ROOT, scratch } from '../support/cli.js';
import { emulatorBytes } from '../support/core.js';
import { library } from '../support/session.js';
import { BAO, CANDL, CHAINS, lines } from '../support/small-files.js';

const { session, ask, made } = library();

async function survey() {
  const { files } = await ask('example', { id: 'survey' });
  return made(Object.fromEntries(files.map((file) => [file.path, Buffer.concat([...file.chunks()])])));
}

test.each([
  [{ kind: 'nonsense' }, /no request “nonsense”/],
  [{ kind: 'spectrum', modle: 'lcdm' }, /Unrecognized key: "modle"/],
  [{ kind: 'spectrum', model: 'lcdm+nope' }, /no model “lcdm\+nope”/],
])('%j is refused', (request, message) => expect(session.run(request)).rejects.toThrow(message));

test('a model’s extensions may come in any order', async () =>
  expect((await ask('spectrum', { model: 'lcdm+alens+neff' })).model).toBe('lcdm+neff+alens'));

test('a run goes on when other data are removed, and continues where it was stopped', async () => {
  const [data, unused] = [[await made(BAO)], await made(CANDL)];
  await ask('describeData', { data: unused });
  const posterior = { data, sampler: 'metropolis', effectiveSize: 400 };
  const controller = new AbortController();
  let record;
  const onPartial = (frame) => {
    record = frame.record;
    session.detach(unused.drop);
    controller.abort(new Error('Stopped'));
  };
  await expect(ask('sample', posterior, { signal: controller.signal, onPartial })).rejects.toThrow('Stopped');
  const [part, whole, straight] = [
    await ask('sampled', { ...posterior, record }),
    await ask('sample', { ...posterior, record: structuredClone(record) }),
    await ask('sample', posterior),
  ].map(({ chain }) => chain.table);
  expect(whole.columns).toEqual(straight.columns);
  const priors = { gaussians: { tau: { mean: 0.06, sd: 0.01 } } };
  await expect(ask('sample', { ...posterior, priors, record })).rejects.toThrow(/of another posterior/);
  expect(part.lengths[0]).toBeLessThan(whole.lengths[0]);
  expect(whole.columns[0].subarray(0, part.lengths[0])).toEqual(part.columns[0].subarray(0, part.lengths[0]));
});

test('one core and four give the same chain and the same mocks', async () => {
  const spawn = () => {
    const worker = new Worker(join(ROOT, 'dist/cli/worker.js'));
    return {
      endpoint: nodeEndpoint(worker),
      failed: new Promise((_, reject) => worker.on('error', reject)),
      terminate: () => void worker.terminate(),
    };
  };
  const { files } = await ask('example', { id: 'survey' });
  const resultsOn = async (cores) => {
    const other = new Session({ pool: workerPool(spawn, cores), emulator: emulatorBytes });
    const drop = other.attach(new FileSet(files));
    const input = {
      drop,
      source: { kind: 'data', name: '', path: 'simulated_survey.yaml', format: 'candl', variants: [] },
    };
    const { chain } = await other.run({
      kind: 'sample',
      data: [{ ...input, cuts: ['150x150 only', 'TT remove'] }],
      effectiveSize: 100,
    });
    return [
      chain.table,
      await other.run({ kind: 'liteMocks', lite: { ...input, settings: { bandsOff: ['220'] } }, mocks: 16 }),
    ];
  };
  expect(await resultsOn(4)).toEqual(await resultsOn(1));
});

describe('a lite likelihood’s settings', () => {
  test.each([
    [{ foregroundsOff: ['Nonsense'] }, /no foreground “Nonsense”/],
    [{ bandsOff: ['353'] }, /no band “353”/],
    [{ priors: { Typo: { mean: 1, sd: 0.1 } } }, /no parameter “Typo”/],
    [{ priors: { '2 * Typo': null } }, /no parameter “Typo”/],
  ])('%j are refused', async (settings, message) =>
    expect(ask('lite', { lite: { ...(await survey()), settings } })).rejects.toThrow(message),
  );

  test('a prior on a formula applies', async () => {
    const lite = await survey();
    const amplitude = async (priors) =>
      (await ask('lite', { lite: { ...lite, settings: { priors } } })).nuisance.find(({ name }) => name === 'tSZ_Amp');
    expect(await amplitude({ '2 * tSZ_Amp': { mean: 12, sd: 0.002 } })).toMatchObject({
      value: expect.closeTo(6, 3),
      sd: expect.closeTo(0.001, 5),
    });
  });
});

describe('a workspace without its files', () => {
  const chainIn = (folder, shift) => ({
    [`${folder}chain_1.txt`]: lines((a, b) => [1, 5, a + shift, b]),
    [`${folder}chain.paramnames`]: 'a\nb\n',
  });
  const asFiles = (contents) => Object.entries(contents).map(([path, text]) => memoryFile(path, text));

  /** Two runs of one name, each dropped from one of `folders`. */
  async function saved(version, folders) {
    const workspace = { format: 'normalite-workspace', version, drops: {}, items: [] };
    for (const [k, folder] of folders.entries()) {
      const source = {
        kind: 'chain',
        name: 'chain',
        root: `${folder}chain`,
        paths: [`${folder}chain_1.txt`],
        format: 'cosmomc',
      };
      const files = await fingerprintsOf(new FileSet(asFiles(chainIn(folder, 100 * k))), [source]);
      workspace.drops[`d${k}`] = version > 1 ? { files } : {};
      workspace.items.push(newItem({ id: `${k}`, name: `run${k}`, drop: `d${k}`, source, colour: k }));
    }
    return workspace;
  }

  /** The first value of each drop's chain. */
  async function found(workspace, contents) {
    const drops = await locateDrops(workspace, ['d0', 'd1'], asFiles(contents));
    const values = {};
    for (const { drop, source } of workspace.items.filter((item) => drops.has(item.drop)))
      values[drop] = Number((await readText(new FileSet(drops.get(drop)).require(source.paths[0]))).split(' ')[2]);
    return values;
  }

  const FOLDERS = ['lcdm/', 'wcdm/'];
  const BOTH = { ...chainIn('new/lcdm/', 0), ...chainIn('new/wcdm/', 100) };

  test.each([
    ['in their folders', 2, FOLDERS, BOTH, { d0: 1, d1: 101 }],
    [
      'in folders that have changed names',
      2,
      FOLDERS,
      { ...chainIn('wcdm/', 0), ...chainIn('lcdm/', 100) },
      { d0: 1, d1: 101 },
    ],
    ['that were dropped without folders', 2, ['', ''], BOTH, { d0: 1, d1: 101 }],
    ['of which one is there', 2, FOLDERS, chainIn('lcdm/', 100), { d1: 101 }],
    ['that have grown', 2, FOLDERS, { 'x/chain_1.txt': lines((a, b) => [1, 5, a, b]).repeat(2) }, { d0: 1 }],
    ['by their paths', 1, FOLDERS, BOTH, { d0: 1, d1: 101 }],
    ['by their paths, of which one is there', 1, FOLDERS, chainIn('wcdm/', 100), { d1: 101 }],
    ['by no guess', 1, ['', ''], BOTH, {}],
  ])('finds chains %s (version %d)', async (_, version, folders, contents, expected) =>
    expect(await found(await saved(version, folders), contents)).toEqual(expected),
  );

  test('is redone with each run’s own chain', async () => {
    const folder = scratch({
      ...chainIn('a/', 100),
      ...chainIn('b/', 0),
      'workspace.json': JSON.stringify(await saved(2, FOLDERS)),
    });
    normalite(folder, ['run', 'workspace.json', '--out', 'out']);
    const meanIn = (name) => /^a,([\d.]+)/m.exec(readFileSync(join(folder, `out/${name}_constraints.csv`), 'utf8'))[1];
    expect(['run0', 'run1'].map(meanIn).map(Number)).toEqual([8.5, 108.5]);
  });
});

test('every command prints JSON', () => {
  const folder = scratch({ ...CHAINS.cosmomc, 'bao/x_mean.txt': BAO['x_mean.txt'], 'bao/x_cov.txt': BAO['x_cov.txt'] });
  const keysOf = (line) => Object.keys(JSON.parse(normalite(folder, [...line.split(' '), '--json']).stdout));
  expect(keysOf('spectrum --model lcdm')).toEqual(['model', 'parameters', 'derived', 'ell', 'TT', 'TE', 'EE']);
  expect(keysOf('sample bao --model lcdm --ess 500 --out bao_run')).toEqual(
    expect.arrayContaining(['parameters', 'chi2_map', 'provenance']),
  );
  expect(keysOf('fit bao_run --params H0 --out fit.json')).toEqual(expect.arrayContaining(['good', 'provenance']));
});

test('the linter keeps shells out of core', () => {
  const folder = scratch({
    'src/cli/a.ts': "export { count } from '../core/errors';\n",
    '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  expect(() => execFileSync('npx', ['oxlint', 'src'], { cwd: folder, stdio: 'pipe' })).toThrow(
    expect.objectContaining({
      status: 1,
      stdout: expect.toSatisfy((text) => String(text).includes('only through api')),
    }),
  );
});
