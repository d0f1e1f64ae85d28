import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { drop, serveSite } from '../support/site.js';
import { onDisk, openTab, press, tableRows, test, verdict } from './page.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** One new file, beside a table that gains one entry. */
function add(copy, name, table, opening) {
  const path = join(copy, table);
  cpSync(join(ROOT, `test/extending/${name}.ts`), join(path, `../${name}.ts`));
  writeFileSync(
    path,
    `import { ${name} } from './${name}';\n${readFileSync(path, 'utf8').replace(opening, `${opening}${name}, `)}`,
  );
}

test('a new likelihood and a new extension are sampled from the command line and in the page', async ({ page }) => {
  test.slow();
  const copy = onDisk('copy', { 'data/stars.age': '15 0.1' });
  for (const name of ['src', 'public', 'index.html', 'package.json', 'tsconfig.json', 'vite.config.ts'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  add(copy, 'ages', 'src/core/formats/data.ts', 'DATA_FORMATS: DataFormat[] = [');
  add(copy, 'older', 'src/core/theory/extensions/extensions.ts', 'EXTENSIONS: Extension[] = [');
  const run = (line) =>
    execFileSync(line.split(' ')[0], line.split(' ').slice(1), { cwd: copy, encoding: 'utf8', stdio: 'pipe' });
  for (const line of ['npx tsc', 'npx vite build', 'npx vite build --ssr']) run(line);

  const { parameters } = JSON.parse(
    run('node dist/cli/main.js sample data --model lcdm+older --ess 3000 --out run --json'),
  );
  expect(parameters.find(({ name }) => name === 'age')).toMatchObject({
    mean: expect.closeTo(15, 1.7),
    sd: expect.closeTo(0.1, 2),
  });

  const site = await serveSite(join(copy, 'dist/app'));
  await page.goto(site.url);
  await drop(page, join(copy, 'data'));
  await verdict(page).waitFor();
  await page.getByLabel('Model', { exact: true }).selectOption('lcdm+older');
  await page
    .getByRole('complementary', { name: 'Settings' })
    .getByRole('button', { name: 'Sample', exact: true })
    .click();
  await expect(verdict(page)).toContainText(/^Converged/);
  await press(page, 'Explore it');
  await openTab(page, 'Constraints');
  const rows = await tableRows(page, 'Constraints');
  const rowOf = (wanted) => rows.find(([name]) => name.includes(wanted)).join(' ');
  expect([rowOf('age'), rowOf('extra')]).toEqual([
    expect.stringMatching(/15\.00\d? ± 0\.(10|09)/),
    expect.stringMatching(/\d/),
  ]);
  site.close();
});
