import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits';
import { MAIN, normalite, ROOT, scratch, served } from '../support/cli.js';
import { DATA, dataPath } from '../support/data.js';
import { hasNumpy, PYTHON } from '../support/python.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');
const shellLines = (page) =>
  [...textOf(page).matchAll(/```sh\n(.*?)```/gs)]
    .flatMap(([, block]) => block.trim().split('\n'))
    .map((line) => line.replace(/\s+#.*/, ''));
const argumentsOf = (line) =>
  line
    .replace(/^(npx )?normalite/, '')
    .match(/'[^']*'|\S+/g)
    ?.map((word) => word.replaceAll("'", '')) ?? [];
const commandsOf = (page) =>
  shellLines(page)
    .filter((line) => /^(npx )?normalite/.test(line))
    .map(argumentsOf);

/** What the manual's names for files stand for. */
const NAMES = {
  chains: dataPath('chains/planck18_lcdm_cosmomc'),
  shear: dataPath('chains/des_y1_shear_cobaya'),
  spt3g: dataPath('spt3g_y1_eete'),
  planck_lite: dataPath('planck_plik_lite_2018'),
  desi: dataPath('desi_bao_dr2'),
  bandpowers: dataPath('bandpowers'),
  'workspace.json': join(ROOT, 'test/fixtures/workspace-v1.json'),
  'spectrum.txt': dataPath('reference/spt/spectrum_planck2018.txt'),
};

test.skipIf(!DATA).each(PAGES.filter((page) => commandsOf(page).length))('the commands in %s run', async (page) => {
  const folder = scratch();
  for (const [name, target] of Object.entries(NAMES)) symlinkSync(target, join(folder, name));
  for (const args of commandsOf(page)) {
    const serves = !/^[a-z]+$/.test(args[0]);
    const outcome = serves
      ? { status: (await fetch(await served(folder, args))).status - 200 }
      : normalite(folder, args);
    expect(outcome.status, `${args.join(' ')}\n${outcome.stderr}`).toBe(0);
  }
});

test.skipIf(!DATA || !hasNumpy).each([
  ['js', process.execPath, 'example.mjs', /^H0 = 68\.\d ± 0\.3 .*arXiv:1907\.12875/s],
  ['python', PYTHON, 'example.py', /'H0': 68\.\d/],
])('the %s example of the library runs', (language, program, file, output) => {
  const [, code] = new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(textOf('docs/library.md'));
  const folder = scratch({ [file]: code, 'package.json': '{}', 'node_modules/.bin/.keep': '' });
  const links = { ...NAMES, 'node_modules/normalite': ROOT, 'node_modules/.bin/normalite': MAIN };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
  chmodSync(MAIN, 0o755);
  expect(execFileSync(program, [file], { cwd: folder, encoding: 'utf8', stdio: 'pipe' })).toMatch(output);
});

test('every npm script that the manual names exists', () => {
  const named = PAGES.flatMap(shellLines).flatMap((line) => /npm (?:run )?(?!install|pack)(\S+)/.exec(line)?.[1] ?? []);
  expect(Object.keys(JSON.parse(textOf('package.json')).scripts)).toEqual(
    expect.arrayContaining([...named, 'start', 'test']),
  );
});

test('the manual states the limits', () => {
  for (const limit of Object.values(LIMITS))
    expect(textOf('docs/formats.md')).toContain(`| ${limit.toLocaleString('en-US')} |`);
});
