import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulateSurvey } from '../../src/content/examples/survey';
import { normalite, ROOT, scratch, served } from '../support/cli.js';
import { quiet, theories, written } from '../support/core.js';

const TYPED = `import { createSession } from 'normalite';
const { derived } = await createSession().run({ kind: 'spectrum', values: { H0: 70 } });
export const hubble: number = derived.H0;
// @ts-expect-error
export const wrong: string = derived.H0;
// @ts-expect-error
await createSession().run({ kind: 'spectrum', values: 3 });
`;

test('the packed tarball, installed elsewhere, serves the app and runs the commands', {
  timeout: 300_000,
}, async () => {
  const survey = written('survey/', await simulateSurvey(await theories('lcdm'), quiet));
  const folder = scratch({ 'package.json': '{}', 'typed.mts': TYPED, ...survey });
  // Packing the checkout itself would build it again, under the feet of other tests.
  const stage = scratch();
  execFileSync('cp', ['-r', 'dist', 'docs', 'README.md', 'package.json', stage], { cwd: ROOT });
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  npm(stage, 'pkg', 'delete', 'scripts');
  npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', join(stage, npm(stage, 'pack')));
  const main = join(folder, 'node_modules/.bin/normalite');
  const run = (line) => normalite(folder, line.split(' '), main);

  const check = spawnSync(
    join(ROOT, 'node_modules/.bin/tsc'),
    ['--noEmit', '--strict', '--module', 'nodenext', 'typed.mts'],
    { cwd: folder, encoding: 'utf8' },
  );
  expect([check.stdout, check.status]).toEqual(['', 0]);
  expect(run('lite survey --out lite').status).toBe(0);
  expect(run('sample lite --model lcdm --ess 1000 --out chains/run').status).toBe(0);
  const { mean, sd } = JSON.parse(run('stats chains/run --params ombh2 --json').stdout).parameters[0];
  expect(Math.abs(mean - 0.02237) / sd).toBeLessThan(3);
  expect(run('fit chains/run --params ombh2,H0 --out fit.json').stdout).toMatch(/Good fit/);
  expect(run('plot chains/run --fit fit.json --out fit.pdf').status).toBe(0);
  expect(await (await fetch(await served(folder, ['chains'], main))).text()).toContain('<div id="root">');
});
