import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { drop, figureDrawn, serveSite } from '../support/site.js';
import { CANDL, CHAINS, lines } from '../support/small-files.js';
import { downloaded, loadSmall, onDisk, openTab, press, rail, tableRows, test, type, unfold, verdict } from './page.js';

/** About a second's reading. */
const longChain = () => onDisk('long', { 'long.csv': `a,b\n${lines((a, b) => [a, b], ',').repeat(700_000)}` });

test('changes are undone, redone and kept through a reload', async ({ page }) => {
  await loadSmall(page);
  await type(page, 'Burn-in', '0');
  await expect(rail(page)).toContainText('12 rows');
  await press(page, 'Undo');
  await expect(rail(page)).toContainText('8 rows');
  await press(page, 'Redo');
  await page.reload();
  await expect(rail(page)).toContainText('12 rows');
  await rail(page).getByRole('button', { name: 'Remove run' }).click();
  await page.keyboard.press('Control+z');
  await expect(rail(page)).toContainText('12 rows');
});

test('a workspace is saved and reopened, with or without its data', async ({ page, browser, site }) => {
  const folder = await loadSmall(page);
  await unfold(page, 'Formulas');
  await page.getByLabel('Keep rows where').fill('a > oops');
  await expect(page.getByRole('alert')).toContainText('oops');
  await type(page, 'Keep rows where', 'a > 7');
  for (const choice of ['Workspace, with its data', 'Workspace, without dropped files']) {
    await press(page, 'Save');
    const { path } = await downloaded(page, choice);
    const other = await browser.newPage();
    await other.goto(site.url);
    await drop(other, path);
    if (choice.includes('without'))
      await other
        .getByText('Drop its folder here')
        .first()
        .waitFor()
        .then(() => drop(other, folder));
    await expect(rail(other)).toContainText('5 rows');
    await other.close();
  }
});

test('bad files are named with their cause, and nothing is lost', async ({ page }) => {
  await loadSmall(page);
  await drop(page, onDisk('singular', { ...CANDL, 'covariance.txt': '1 2\n2 1\n' }));
  await expect(page.getByRole('alert')).toContainText('singular/covariance.txt: the matrix is not positive definite');
  await drop(page, onDisk('malformed', { 'x.csv': 'a,b\n1,2\n3,4\n5,six\n7,8\n' }));
  await expect(page.getByText('x.csv, line 4').first()).toBeVisible();
  await expect(rail(page)).toContainText('8 rows');
});

test('bare numbers are asked about, and the file picker works', async ({ page }) => {
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(`${onDisk('bare', { 'x.txt': CHAINS.cosmomc['run_1.txt'] })}/x.txt`);
  await page.getByRole('button', { name: 'Every column is a parameter' }).click();
  await expect(rail(page)).toContainText('12 rows');
});

test('hostile names do nothing', async ({ page }) => {
  const name = '<img src=x onerror=alert(1)>';
  await drop(
    page,
    onDisk('run', { 'x.csv': `${name},$\\href{javascript:alert(1)}{b}$\n${lines((a, b) => [a, b], ',')}` }),
  );
  await figureDrawn(page);
  await expect(page.locator('img[src=x], main a')).toHaveCount(0);
  await openTab(page, 'Constraints');
  expect((await tableRows(page, 'Constraints'))[0][0]).toBe(name);
});

test('a load is cancelled, takes a second drop meanwhile, and can be tried again', async ({ page }) => {
  await drop(page, longChain());
  await page.getByText('Reading long.csv').waitFor();
  await page.locator('main').getByRole('button', { name: 'Cancel' }).dispatchEvent('click');
  await expect(page.getByRole('alert')).toContainText('Cancelled');
  await press(page, 'Try again');
  await drop(page, onDisk('run', CHAINS.cosmomc));
  await expect(rail(page)).toContainText(/8,400,000 rows.*8 rows/);
});

test('a worker that dies is started again', async ({ page }) => {
  await loadSmall(page);
  for (const worker of page.workers().filter((own) => own.url().includes('session.worker')))
    await Promise.all([
      worker.waitForEvent('close'),
      worker.evaluate(() => void setTimeout(() => reportError(new Error('Out of memory')))),
    ]);
  await type(page, 'Burn-in', '0');
  await expect(rail(page)).toContainText('12 rows');
});

test('full storage is reported, and work goes on', async ({ page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  });
  await loadSmall(page);
  await expect(page.getByRole('alert')).toContainText('storage is full');
  await expect(rail(page)).toContainText('8 rows');
});

test('a chain that the verdict blames can be left out', async ({ page }) => {
  const rows = (shift) =>
    Array.from(
      { length: 900 },
      (_, i) => `1 1 ${Math.sin(i * i + shift) + (shift === 3 ? 2 : 0)} ${Math.cos(i ** 3 + shift)}\n`,
    ).join('');
  const files = Object.fromEntries([1, 2, 3, 4].map((number) => [`run_${number}.txt`, rows(number)]));
  await drop(page, onDisk('odd', { ...files, 'run.paramnames': 'a\nb\n' }));
  await expect(verdict(page)).toContainText('Not converged');
  await type(page, 'Leave out chains', '3');
  await expect(rail(page)).toContainText('1,890 rows');
  await expect(verdict(page)).not.toContainText('Not converged');
});

test('a workspace that 0.1.0 kept in the browser opens, with its files', async ({ page }) => {
  const stored = JSON.parse(readFileSync(new URL('../fixtures/workspace-v1.json', import.meta.url), 'utf8'));
  const source = { kind: 'chain', name: 'run', root: 'run', paths: ['run_1.txt'], format: 'cosmomc' };
  stored.items.push({
    ...stored.items[1],
    id: 'c',
    name: 'Mine',
    drop: 'd3',
    source,
    visible: true,
    multiFrequency: false,
    lite: {},
    settings: { burnIn: 0.5 },
  });
  stored.drops.d3 = {};
  await page.locator('header').waitFor();
  await page.evaluate(
    async ([workspace, files]) => {
      const slot = sessionStorage.getItem('normalite-slot');
      localStorage.setItem(slot, JSON.stringify(workspace));
      const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await settled(indexedDB.open('normalite', 1)))
        .transaction('workspaces', 'readwrite')
        .objectStore('workspaces');
      await settled(
        store.put(
          Object.entries(files).map(([path, text]) => ({ path, blob: new Blob([text]) })),
          `${slot}/d3`,
        ),
      );
      await new Promise((resolve) => (store.transaction.oncomplete = resolve));
    },
    [stored, CHAINS.cosmomc],
  );
  await page.reload();
  await expect(rail(page)).toContainText(/Simulated chain.*rows.*Mine6 rows.*Simulated survey468 band powers/s);
});

test('two chains of one name find their own files again', async ({ page, browser, site }) => {
  const folders = [3, 6].map((copies) =>
    onDisk(`${copies}/run`, { ...CHAINS.cosmomc, 'run_1.txt': lines((a, b) => [copies, 5, a, b]).repeat(copies) }),
  );
  for (const [k, folder] of folders.entries()) {
    await drop(page, folder);
    await expect(rail(page).getByRole('listitem')).toHaveCount(k + 1);
  }
  await press(page, 'Save');
  const { path } = await downloaded(page, 'Workspace, without dropped files');
  const other = await browser.newPage();
  await other.goto(site.url);
  await drop(other, path);
  await other.getByText('Drop its folder here').first().waitFor();
  await drop(other, folders[1]);
  await expect(rail(other)).toContainText(/Not loaded.*50 rows/s);
  await drop(other, folders[0]);
  await expect(rail(other)).toContainText(/25 rows.*50 rows/s);
  await other.close();
});

test('the library runs in a browser', async ({ page }) => {
  const dist = await serveSite(fileURLToPath(new URL('../../dist', import.meta.url)));
  await page.goto(`${dist.url}app/icon.svg`);
  const [rows, hubble] = await page.evaluate(
    async ([address, text]) => {
      const session = (await import(address)).createSession();
      const [run] = (await session.open([new File([text], 'run.csv')])).inputs;
      return [
        (await session.run({ kind: 'describe', run })).rows,
        (await session.run({ kind: 'spectrum', values: { H0: 70 } })).derived.H0,
      ];
    },
    [`${dist.url}browser/library.js`, CHAINS.table['run.csv']],
  );
  expect([rows, hubble]).toEqual([12, expect.closeTo(70, 6)]);
  dist.close();
});
