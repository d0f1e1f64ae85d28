import { gzipSync } from 'node:zlib';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { drop, figureDrawn } from '../support/site.js';
import { BAO, CHAINS, lines } from '../support/small-files.js';
import { downloaded, example, onDisk, openTab, press, rail, tableRows, test, type, unfold, verdict } from './page.js';

async function seriousFaults(page) {
  const { violations } = await new AxeBuilder({ page }).exclude('.js-plotly-plot *').analyze();
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test('the start screen is small and accessible in both themes', async ({ page, site, request }) => {
  await page.getByRole('heading', { level: 1 }).waitFor();
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => name)
      .filter((name) => name.endsWith('.js')),
  );
  const sizes = await Promise.all(scripts.map(async (url) => gzipSync(await (await request.get(url)).body()).length));
  expect(scripts[0]).toContain(site.url);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(250_000);
  expect(await seriousFaults(page)).toEqual([]);
  await press(page, 'Dark');
  expect(await seriousFaults(page)).toEqual([]);
});

test('a chain is fitted, changed and exported', async ({ page }) => {
  await example(page, 'Fit a chain');
  await figureDrawn(page, /Normal fit/);
  expect(await seriousFaults(page)).toEqual([]);
  expect((await downloaded(page, 'Export as SVG')).bytes.toString()).toMatch(/^<svg[^]*Simulated/);
  expect((await downloaded(page, 'Export as PDF')).bytes.toString('latin1')).toMatch(/^%PDF[^]*MediaBox \[0 0 510.2/);
  expect((await downloaded(page, 'Export as PNG')).bytes.readUInt32BE(16)).toBe(4252);
  await openTab(page, 'Tables');
  expect(await tableRows(page, 'Eigenmodes')).toHaveLength(6);
  await openTab(page, 'One pair');
  await figureDrawn(page, /Histogram/);
  await page.getByLabel('Map', { exact: true }).selectOption('Typed formulas');
  await page.getByLabel('Normal parameter 1').fill('log(omegab)');
  await openTab(page, 'Map');
  await expect(page.getByRole('list', { name: 'Formulas' })).toContainText('log(omegab)');
  const saved = await downloaded(page, 'Save as JSON');
  await drop(page, saved.path);
  await expect(page.getByRole('complementary', { name: 'Loaded' })).toContainText('Normal fit, simulated');

  await figureDrawn(page, /Triangle/);
  await unfold(page, 'Export');
  expect(Object.keys(unzipSync((await downloaded(page, 'This figure, as a GetDist script')).bytes))).toEqual(
    expect.arrayContaining(['figure.py', 'run1_4.txt', 'run2_1.txt']),
  );
  await page
    .getByRole('button', { name: /^Simulated chain/ })
    .first()
    .click();
  await openTab(page, 'Convergence');
  expect(await tableRows(page, 'Tests')).toHaveLength(9);
  expect(await seriousFaults(page)).toEqual([]);
});

test('parameters that are ticked in quick succession are all kept', async ({ page }) => {
  const rows = lines((a, b) => [a, b, a * b, a + b, a - b, a * a, b * b, a / 9 + b, a - 2 * b]);
  await drop(page, onDisk('run', { 'run.txt': `p q k s t u x y z\n${rows}` }));
  await figureDrawn(page);
  for (const name of ['x', 'y', 'z']) await page.getByRole('checkbox', { name, exact: true }).check();
  await figureDrawn(page, /x, y, z/);
});

test('hover reads values, a drag zooms and a click enlarges', async ({ page }) => {
  await drop(page, onDisk('run', CHAINS.table));
  const { x, y, width, height } = await (await figureDrawn(page, /Triangle/)).boundingBox();
  const point = (share) => [x + share * width, y + 0.65 * height];
  await page.mouse.move(...point(0.3));
  await expect(page.getByRole('tooltip')).toHaveText(/a = -?[\d.]+b = -?[\d.]+/);
  await page.mouse.down();
  await page.mouse.move(...point(0.45));
  await page.mouse.up();
  await press(page, 'Reset the ranges');
  await page.mouse.click(...point(0.3));
  await figureDrawn(page, /^(?!Triangle)/);
});

test('band powers are sampled by keyboard alone, through to a fit', async ({ page }) => {
  async function activate(name) {
    const button = page.getByRole('button', { name });
    await button.waitFor();
    for (let k = 0; k < 80 && !(await button.evaluate((own) => own.matches(':focus'))); k++)
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  }
  await activate('Sample band powers');
  await expect(verdict(page)).toContainText('Converged:');
  expect(await seriousFaults(page)).toEqual([]);
  await activate('Fit it');
  await figureDrawn(page, /Normal fit/);
});

test('a lite likelihood follows its controls, and is exported and sampled', async ({ page }) => {
  await example(page, 'Make a lite likelihood');
  await figureDrawn(page, /CMB-only/);
  await expect(verdict(page)).toContainText('468 bins to 78');
  expect(await seriousFaults(page)).toEqual([]);
  await page.getByLabel('220 GHz').uncheck();
  await type(page, 'Highest ℓ', '2000');
  await expect(verdict(page)).toHaveText(/144 bins to 48.*Largest shift from the baseline/);
  for (const [tab, name] of Object.entries({
    Changes: /baseline/i,
    Errors: /error/i,
    Correlations: /correlation/i,
    Foregrounds: /foreground/i,
  })) {
    await openTab(page, tab);
    await figureDrawn(page, name);
  }
  await openTab(page, 'Validation');
  expect(await tableRows(page, 'The same, on a mock without scatter')).toHaveLength(6);
  for (const [check, name] of Object.entries({
    'Gibbs sampler': /Gibbs/,
    '1000 mocks': /mocks/,
    Posteriors: /Triangle/,
  })) {
    await press(page, check);
    await figureDrawn(page, name);
  }
  expect(Object.keys(unzipSync((await downloaded(page, 'Export for candl')).bytes))).toContainEqual(
    expect.stringMatching(/lite.yaml$/),
  );
  await page.getByRole('button', { name: 'Sample it' }).dblclick();
  await expect(verdict(page)).toContainText('Converged:');
  await expect(rail(page).getByLabel(/^Sample .* lite \(no 220 GHz, ell < 2000\)$/)).toHaveCount(1);
});

for (const [lesson, steps] of Object.entries({ spectrum: 5, metropolis: 4, normal: 3, foregrounds: 3 })) {
  test(`the ${lesson} lesson answers its controls`, async ({ page, site }) => {
    await page.goto(`${site.url}#learn/${lesson}`);
    await figureDrawn(page);
    await page.getByRole('button', { name: 'Next' }).click();
    const before = await page.locator('dl').textContent();
    await page.getByRole('slider').first().focus();
    for (let k = 0; k < 3; k++) await page.keyboard.press('PageUp');
    await expect(page.locator('dl')).not.toHaveText(before);
    for (let step = 2; step < steps; step++) await page.getByRole('button', { name: 'Next' }).click();
    await figureDrawn(page);
    expect(await seriousFaults(page)).toEqual([]);
  });
}

test('no screen is wider than a phone', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await drop(
    page,
    onDisk('all', {
      ...CHAINS.cosmomc,
      ...Object.fromEntries(Object.entries(BAO).map(([path, text]) => [`bao/${path}`, text])),
    }),
  );
  await rail(page).waitFor();
  for (const screen of ['Start', 'Explore', 'Normal fit', 'Sample', 'Lite', 'Learn']) {
    await press(page, screen);
    await page.locator('main h1, .lesson h1').first().waitFor({ state: 'attached' });
    expect(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBe(390);
  }
});
