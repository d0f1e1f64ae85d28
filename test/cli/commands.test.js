import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { normalite, ROOT, scratch, served } from '../support/cli.js';
import { CANDL, CHAINS } from '../support/small-files.js';

test('results go to standard output and notices to standard error', () => {
  const { stdout, stderr } = normalite(scratch(CHAINS.cosmomc), ['stats', 'run', '--burn-in', '0', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    rows: 12,
    r_minus_1: null,
    parameters: [{ name: 'a', mean: 6.5 }, { name: 'b' }],
  });
  expect(stderr).toMatch(/No burn-in removed/);
});

test('loglike includes the priors', () => {
  const folder = scratch({ ...CANDL, 'flat.dat': [2, 3, 4, 5].map((ell) => `${ell} 1010 0 0\n`).join('') });
  const { stdout } = normalite(folder, [
    'loglike',
    'set.yaml',
    '--spectrum',
    'flat.dat',
    '--set',
    'cal=1.01',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ log_like: expect.closeTo(-1.5, 9), chi2: expect.closeTo(2, 9) });
});

test.each([
  [['stats', 'nowhere'], /^normalite: nowhere: there is no such file/],
  [['plot', 'run', '--params', 'a,nope', '--out', 'x.svg'], /nope/],
  [['spectrum', '--set', 'ns=2'], /does not extrapolate/],
  [['stats', 'run', '--weight', 'a'], /Columns are chosen only in a plain table/],
  [['stats', 'run', '--export', 'run'], /is an input, and is never overwritten/],
])('%j fails with one clear message, and writes nothing', (args, message) => {
  const folder = scratch(CHAINS.cosmomc);
  const { status, stderr } = normalite(folder, args);
  expect([status, stderr.trim().split('\n').at(-1)]).toEqual([1, expect.stringMatching(message)]);
  expect(
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')])),
  ).toEqual(CHAINS.cosmomc);
});

test('sample gives the verdict that stats gives its chain, however small its goal', () => {
  const folder = scratch();
  const verdictIn = (args) => /^(Not|Nearly) converged.*/ms.exec(normalite(folder, args).stdout)?.[0];
  const fit = join(ROOT, 'test/fixtures/fit-v1.json');
  const sampled = verdictIn([
    'sample',
    fit,
    '--model',
    'none',
    '--sampler',
    'metropolis',
    '--ess',
    '10',
    '--out',
    'run',
  ]);
  expect([sampled, verdictIn(['stats', 'run'])]).toEqual([expect.stringMatching(/^Not converged/), sampled]);
});

test('a workspace of version 1 is redone', () => {
  const folder = scratch();
  expect(normalite(folder, ['run', join(ROOT, 'test/fixtures/workspace-v1.json'), '--out', '.']).status).toBe(0);
  expect(readdirSync(folder)).toEqual(
    expect.arrayContaining(['posteriors.pdf', 'Simulated_chain_fit.json', 'Simulated_survey_lite.svg']),
  );
  expect(readFileSync(join(folder, 'Simulated_chain_constraints.csv'), 'utf8')).toMatch(/^wm,/m);
});

describe('the server', () => {
  const request = ({ port }, path, headers = {}) =>
    new Promise((resolve) =>
      get({ host: '127.0.0.1', port, path, headers }, (response) => resolve(response.resume().statusCode)),
    );

  test('needs its token and a local host name, and serves only what it was given', async () => {
    const folder = scratch({ 'chains/run.csv': CHAINS.table['run.csv'], 'private.txt': 'private' });
    mkdirSync(join(folder, 'chains/more'));
    symlinkSync(join(folder, 'private.txt'), join(folder, 'chains/more/link.txt'));
    const address = await served(folder, ['chains']);
    const { hostname, pathname } = address;
    expect(hostname).toBe('127.0.0.1');
    expect(await (await fetch(new URL('served.json', address))).json()).toEqual([
      [{ path: 'chains/run.csv', url: 'served/0/0', edition: expect.any(String) }],
    ]);
    expect(await (await fetch(new URL('served/0/0', address))).text()).toBe(CHAINS.table['run.csv']);
    expect(await request(address, pathname)).toBe(200);
    expect(await request(address, '/served/0/0')).toBe(403);
    const { guest } = await (await fetch(new URL('server.json', address))).json();
    expect(await request(address, `/${guest}/`)).toBe(200);
    for (const route of ['served/0/0', 'served.json', 'server.json'])
      expect(await request(address, `/${guest}/${route}`)).toBe(403);
    expect(await request(address, `/${'x'.repeat(32)}/served/0/0`)).toBe(403);
    expect(await request(address, pathname, { Host: 'other.example' })).toBe(403);
    expect(await request(address, `${pathname}../cli/main.js`)).toBe(404);
  });

  test('follows no link out of the folder of a chain root, nor one that appears later', async () => {
    const { 'run.ranges': ranges, ...files } = CHAINS.cosmomc;
    const folder = scratch({
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`chains/${path}`, text])),
      'private.txt': ranges,
    });
    const link = (name) => symlinkSync(join(folder, 'private.txt'), join(folder, 'chains', name));
    link('run.ranges');
    const address = await served(folder, ['chains/run']);
    const [listed] = await (await fetch(new URL('served.json', address))).json();
    expect(listed.map(({ path }) => path)).toEqual(['run_1.txt', 'run.paramnames']);
    const status = () => request(address, address.pathname + listed[0].url);
    expect(await status()).toBe(200);
    rmSync(join(folder, 'chains/run_1.txt'));
    link('run_1.txt');
    expect(await status()).toBe(404);
  });
});
