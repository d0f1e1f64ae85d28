// No work is lost: not to a reload, a restart, a second tab, a link or another drop.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { drop, figureDrawn, serveSite } from '../support/site.js';
import { BAO, CHAINS } from '../support/small-files.js';
import {
  downloaded,
  example,
  field,
  loadSmall,
  onDisk,
  openTab,
  press,
  rail,
  test,
  type,
  unfold,
  verdict,
} from './page.js';

const DIST = fileURLToPath(new URL('../../dist', import.meta.url));
const steps = async (page) =>
  Number(/([\d,]+) steps/.exec(await verdict(page).textContent())?.[1].replaceAll(',', '') ?? 0);
const stored = (page) => page.locator('html:not([data-saving])').waitFor();
const names = (page) => rail(page).locator('.rail-name span');

test('a run keeps its rows and its settings through a new goal, a drop, a stop and a reload', async ({ page }) => {
  const pool = () => page.workers().filter((worker) => worker.url().includes('pool.worker')).length;
  await example(page, 'Sample band powers');
  await page.getByRole('button', { name: 'Stop' }).waitFor();
  await type(page, 'Effective samples', '1000000');
  await expect(verdict(page)).toContainText('effective sample');
  await drop(page, onDisk('run', CHAINS.cosmomc));
  await rail(page).getByRole('button', { name: 'Remove run' }).click();
  await press(page, 'Sample');
  expect(pool()).toBeGreaterThan(0);
  await press(page, 'Stop');
  await expect(verdict(page)).toContainText('Stopped before its goal');
  await expect.poll(pool).toBe(0);
  const stopped = await steps(page);

  await press(page, 'Explore it');
  await type(page, 'Burn-in', '0.25');
  await unfold(page, 'Style');
  await type(page, 'Legend', 'Mine');
  await press(page, 'Sample');
  await press(page, 'Continue');
  await expect.poll(() => steps(page)).toBeGreaterThan(stopped);
  const shown = await steps(page);
  await page.reload();
  await expect(verdict(page)).toContainText('Stopped before its goal');
  const recovered = await steps(page);
  expect(recovered).toBeGreaterThanOrEqual(shown);

  await type(page, 'Effective samples', '10');
  await expect(verdict(page)).not.toContainText('Stopped');
  await press(page, 'Continue');
  await expect.poll(() => steps(page)).toBeGreaterThan(recovered);
  await press(page, 'Explore it');
  await expect(field(page, 'Burn-in')).toHaveValue('0.25');
  await expect(names(page).filter({ hasNotText: /^simulated/ })).toHaveText(['Mine']);
  await unfold(page, 'Where this came from');
  await expect(page.getByRole('list', { name: 'Where this came from' })).toContainText(
    /chu2003.*simulated_satellite.*sample, by normalite.*edit/s,
  );

  await press(page, 'Sample');
  await rail(page).getByRole('button', { name: 'Remove Mine' }).click();
  await expect(page.locator('output.banner')).toHaveCount(0);
  await drop(page, onDisk('bao', BAO));
  await expect(rail(page).getByRole('checkbox', { name: /^Sample/, checked: true })).toHaveCount(5);
  await expect(field(page, 'Model')).toHaveValue('chu2003');
  await expect(field(page, 'Sampler')).toHaveValue('metropolis');
  await openTab(page, 'Best fit');
  await expect(page.getByRole('table', { name: 'χ² at the best fit' }).getByRole('row')).toHaveCount(8);
});

test('a run that reaches the emulator’s edge says so, and a dropped fit joins the data', async ({ page }) => {
  const v1 = fileURLToPath(new URL('../fixtures/fit-v1.json', import.meta.url));
  await drop(page, onDisk('bao', BAO));
  await type(page, 'Effective samples', '200');
  await expect(page.locator('output.banner').filter({ hasText: 'edge of the emulator' }).first()).toBeVisible();
  await drop(page, onDisk('bao', {}));
  await page.getByText('Reading the files').waitFor({ state: 'detached' });
  await drop(page, v1);
  await expect(rail(page).getByLabel('Sample fit-v1')).toBeChecked();
  await expect(page.locator('main')).toContainText('fit-v1');
  await expect(rail(page).getByText('2 distances')).toHaveCount(1);
});

test('a companion, or a chain that has grown, keeps the run’s settings, and Save works throughout', async ({
  page,
}) => {
  const folder = onDisk('run', { 'run_1.txt': CHAINS.cosmomc['run_1.txt'], 'run.ranges': 'a 0 N\n' });
  await drop(page, folder);
  await type(page, 'Burn-in', '0.5');
  await unfold(page, 'Style');
  await type(page, 'Legend', 'Mine');
  await drop(page, `${onDisk('later', { 'run.paramnames': 'a\nb\n' })}/run.paramnames`);
  await figureDrawn(page, /a, b/);
  await expect(rail(page).getByRole('listitem')).toHaveText([/^Mine6 rows/]);

  await stored(page);
  appendFileSync(`${folder}/run_1.txt`, CHAINS.cosmomc['run_1.txt']);
  await press(page, 'Save');
  expect(Object.keys(unzipSync((await downloaded(page, 'Workspace, with its data')).bytes))).toHaveLength(4);
  await drop(page, folder);
  await expect(rail(page).getByRole('listitem')).toHaveText([/^Mine12 rows/]);
});

test('Save says which files it lacks', async ({ page, browser, site }) => {
  await loadSmall(page);
  await press(page, 'Save');
  const { path } = await downloaded(page, 'Workspace, without dropped files');
  const other = await browser.newPage();
  await other.goto(site.url);
  await drop(other, path);
  await press(other, 'Save');
  await downloaded(other, 'Workspace, with its data');
  await expect(other.getByText('Saved without the files of run')).toBeVisible();
  await other.close();
});

test('each tab has a workspace of its own, and the start screen lists them', async ({ page, context, site }) => {
  await page.evaluate(() => {
    navigator.storage.persist = async () => (globalThis.askedToPersist = true);
  });
  await loadSmall(page);
  expect(await page.evaluate(() => globalThis.askedToPersist)).toBe(true);
  await press(page, 'Start');
  await type(page, 'This one', 'Thesis');
  const second = await context.newPage();
  await second.goto(site.url);
  await expect(second.getByText('“Thesis” is open in another tab')).toBeVisible();
  await expect(second.getByRole('button', { name: 'Open Thesis' })).toBeDisabled();
  await drop(second, `${onDisk('other', { 'mine.csv': CHAINS.table['run.csv'] })}/mine.csv`);
  await figureDrawn(second);
  await stored(second);
  await page.close();
  await second.reload();
  await expect(names(second)).toHaveText(['mine']);

  await press(second, 'Start');
  await press(second, 'Open Thesis');
  await expect(names(second)).toHaveText(['run']);
  second.once('dialog', (dialog) => dialog.accept());
  await press(second, 'Delete mine');
  await expect(second.getByRole('region', { name: 'Workspaces' }).getByRole('listitem')).toHaveCount(1);
});

test('a restarted server opens the same workspace, with the files as they are now', async ({ page }) => {
  const folder = onDisk('run', CHAINS.cosmomc);
  async function visit(...options) {
    const server = spawn(process.execPath, [`${DIST}/cli/main.js`, ...options, '--no-open']);
    const address = new URL(String(await once(server.stdout, 'data')).trim());
    await page.goto(address.href);
    return { port: address.port, stop: () => server.kill() && once(server, 'exit') };
  }
  const first = await visit(folder);
  await type(page, 'Burn-in', '0.5');
  await expect(rail(page)).toContainText('6 rows');
  await stored(page);
  await first.stop();
  appendFileSync(`${folder}/run_1.txt`, CHAINS.cosmomc['run_1.txt']);
  for (const paths of [[folder], []]) {
    const again = await visit(...paths);
    await expect(rail(page).getByRole('listitem')).toHaveText([/^run12 rows/]);
    await stored(page);
    expect(again.port).toBe(first.port);
    await again.stop();
  }
});

test('the address follows the screen and its tab', async ({ page }) => {
  await loadSmall(page);
  await openTab(page, 'Constraints');
  await press(page, 'Normal fit');
  await page.goBack();
  await expect(page).toHaveURL(/#explore\/constraints$/);
  await page.reload();
  await expect(page.getByRole('tab', { selected: true })).toHaveText('Constraints');
  await page.goForward();
  await expect(page.getByRole('tab', { selected: true })).toHaveText('Fit and chain');
});

test.describe(() => {
  test.use({ permissions: ['clipboard-read', 'clipboard-write'], serviceWorkers: 'allow' });

  test('a link opens offline, in a workspace of its own, and a cut one says so', async ({ page, context }) => {
    await press(page, 'Open the published normal fit');
    await field(page, 'Layout').selectOption('grid');
    await openTab(page, 'Constraints');
    await press(page, 'Save');
    await press(page, 'Copy a link to this view of the examples');
    await expect(page.getByText('Link copied')).toContainText('only on this machine');
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await field(page, 'Layout').selectOption('pair');
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.goto(link);
    await expect(field(page, 'Layout')).toHaveValue('grid');
    await page.getByRole('table', { name: 'Constraints' }).waitFor();
    await press(page, 'Start');
    await page
      .getByRole('region', { name: 'Workspaces' })
      .getByRole('button', { name: /^Open / })
      .click();
    await expect(field(page, 'Layout')).toHaveValue('pair');
    await page.goto(link.slice(0, link.lastIndexOf('%') + 2));
    await expect(page.getByRole('alert')).toContainText('The link is cut short');
    await expect(field(page, 'Layout')).toHaveValue('pair');
  });

  test('a new release reaches an open tab, and other pages under its path are left alone', async ({ page }) => {
    const folder = onDisk('site', { 'placeholder.txt': '' });
    cpSync(`${DIST}/app`, folder, { recursive: true });
    writeFileSync(`${folder}/notes.html`, '<h1>My notes</h1>');
    const site = await serveSite(folder);
    await page.goto(site.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.goto(`${site.url}notes.html`);
    await expect(page.getByRole('heading')).toHaveText('My notes');
    await page.goto(site.url);
    await page.locator('header').waitFor();

    const rewrite = (name, from, to) =>
      writeFileSync(`${folder}/${name}`, readFileSync(`${folder}/${name}`, 'utf8').replace(from, to));
    rewrite('index.html', /<title>.*<\/title>/, '<title>Newer</title>');
    rewrite('sw.js', /("index.html",revision:")\w+/, '$1newer');
    await expect(async () => {
      await page.evaluate(() => window.dispatchEvent(new Event('focus')));
      await expect(page.getByText('A new release')).toBeVisible({ timeout: 2000 });
    }).toPass();
    await press(page, 'Reload');
    await expect(page).toHaveTitle('Newer');
    site.close();
  });
});
