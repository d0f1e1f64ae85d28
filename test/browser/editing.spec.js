// A field shows what is in force, and a result is of its label.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { hasGetDist, PYTHON } from '../support/python.js';
import { drop, figureDrawn } from '../support/site.js';
import { BAO } from '../support/small-files.js';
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

/** Two chains of 900 rows. With `apart`, the second's first parameter lies that much higher. */
function madeUp(folder, names, { unit = 1, apart = 0 } = {}) {
  const rows = (chain) =>
    Array.from({ length: 900 }, (_, i) => {
      const others = names.slice(1).map((_name, k) => Math.cos(i ** 3 + chain + k * i * i));
      return `1 1 ${unit * (68 + Math.sin(i * i + chain) + apart * chain)} ${others.join(' ')}\n`;
    }).join('');
  return onDisk(folder, { 'run_1.txt': rows(0), 'run_2.txt': rows(1), 'run.paramnames': names.join('\n') });
}

test('a prior is set in any order, set again, and fixed', async ({ page }) => {
  await drop(page, onDisk('bao', BAO));
  await type(page, 'Effective samples', '50');
  await unfold(page, 'Priors');
  const inForce = page.getByRole('list', { name: 'Priors in force' });
  for (const [texts, shown] of [
    [{ 'Gaussian prior on': 'tau', Mean: '0.08', Width: '0.005' }, 'tau = 0.08 ± 0.005'],
    [{ Mean: '0.04', Width: '0.002', 'Gaussian prior on': 'tau' }, 'tau = 0.04 ± 0.002'],
    [{ 'Gaussian prior on': 'tau', Mean: '0.06', Width: '0' }, 'tau = 0.06 ± 0'],
    [{ 'Gaussian prior on': 'tau', Mean: '0.07', Width: '0.01' }, 'tau = 0.07 ± 0.01'],
  ]) {
    for (const [label, text] of Object.entries(texts)) await field(page, label).fill(text);
    await press(page, 'Set prior');
    await expect(inForce).toContainText(shown);
    await expect(page.getByRole('alert')).toHaveCount(0);
  }
  for (const [label, text] of Object.entries({ 'Gaussian prior on': 'tau', Mean: '5', Width: '0' }))
    await type(page, label, text);
  await expect(page.getByRole('alert')).toContainText('tau cannot be fixed at 5');
  await expect(page.locator('[data-old]').filter({ has: inForce })).toHaveCount(1);
});

test('Undo leaves no ghost, and a form commits only as a whole', async ({ page }) => {
  await loadSmall(page);
  await unfold(page, 'Formulas');
  await type(page, 'Keep rows where', 'a > 7');
  await type(page, 'Keep rows where', 'a > 9');
  await page.keyboard.press('Control+z');
  await expect(rail(page)).toContainText('5 rows');
  await press(page, 'Undo');
  await expect(field(page, 'Keep rows where')).toHaveValue('');
  await field(page, 'Keep rows where').focus();
  await field(page, 'Its formula').fill('2*a');
  await field(page, 'New name').fill('twice');
  await expect(page.getByRole('button', { name: 'Redo' })).toBeEnabled();
  await page.keyboard.press('Enter');
  await expect(page.locator('.entry')).toHaveText(['twice = 2*a×']);
  await expect(rail(page)).toContainText('8 rows');
});

test('Enter takes a foreground as typed, and a cancelled check is marked old', async ({ page }) => {
  await example(page, 'Make a lite likelihood');
  await unfold(page, 'Add a foreground');
  await field(page, 'D_ℓ in μK²').pressSequentially('(150/nu1)^3*A');
  await field(page, 'It adds to').selectOption('EE');
  await expect(page.locator('.entry')).toHaveCount(0);
  await type(page, 'D_ℓ in μK²', '(150/nu1)^3*(150/nu2)^3*A');
  await expect(page.locator('.entry')).toHaveText(['EE: (150/nu1)^3*(150/nu2)^3*A×']);

  await type(page, 'Highest ℓ', '1000');
  await press(page, 'Pin as baseline');
  await openTab(page, 'Validation');
  await page.getByRole('table', { name: 'The same, on a mock without scatter' }).waitFor();
  await field(page, 'Calibration').selectOption('unity');
  await page.locator('main').getByRole('button', { name: 'Cancel' }).dispatchEvent('click');
  await expect(page.getByRole('alert')).toContainText('Cancelled');
  await expect(page.locator('main').getByText('Out of date')).toBeVisible();
  await expect(page.getByRole('button', { name: /^Copy .* as CSV/ }).first()).toBeDisabled();

  await openTab(page, 'Changes');
  await type(page, 'Lowest ℓ', '1500');
  await expect(page.getByRole('alert')).toHaveText('It must be below the other end, 1000.');
  await page.keyboard.press('Escape');
  await type(page, 'Highest ℓ', '');
  await type(page, 'Lowest ℓ', '1500');
  await expect(verdict(page)).toContainText('No bin is also in the baseline');
});

test('two runs have their own names, verdicts and axes', async ({ page }) => {
  await drop(page, madeUp('a', ['H0', 'fsigma8z015']));
  await unfold(page, 'Axes');
  await type(page, 'From', '67');
  await type(page, 'To', '60');
  await expect(page.getByRole('alert')).toContainText('above the other end');
  await type(page, 'To', '70');
  await type(page, 'Axis label', 'H');
  await drop(page, madeUp('b', ['h', 'sigma_8'], { unit: 0.01, apart: 3 }));
  await expect(page.locator('output.banner')).toHaveText([/^b\/run: Not converged/]);
  await rail(page).getByRole('button', { name: /^run/ }).click();
  await expect(page.locator('output.banner')).toHaveText([/^run: Converged/, /^b\/run: Not converged/]);

  await page.getByLabel('Search the parameters').fill('sigma8');
  await expect(page.locator('.picker-name')).toHaveText(['sigma_8', 'fsigma8z015']);
  await page.getByLabel('Search the parameters').fill('h');
  await expect(page.locator('.picker-name').first()).toHaveText('H0');

  // The other run now comes first, in its own unit.
  await unfold(page, 'Style');
  await press(page, 'Bring forward');
  await expect(field(page, 'From')).toHaveValue('0.67');
  await expect(field(page, 'Axis label')).toHaveValue('');
  await rail(page).getByLabel('Show run').uncheck();
  await expect(field(page, 'From')).toHaveValue('');
  await openTab(page, 'Constraints');
  await expect(page.locator('output.banner')).toHaveText([/^b\/run: Not converged/]);
  await expect(page.getByRole('heading', { name: 'Constraints: b/run' })).toBeVisible();
});

test('a fit that failed is flagged wherever it is used', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  // A sine is spread nothing like a Gaussian.
  await drop(page, madeUp('a', ['x', 'y']));
  await figureDrawn(page);
  await press(page, 'Normal fit');
  await expect(verdict(page)).toContainText('Poor fit');
  await page.getByRole('button', { name: 'Add to the workspace' }).dblclick();
  await press(page, 'Normal fit');
  await rail(page).locator('.rail-name').first().click();
  await press(page, 'Add to the workspace');
  await expect(page.getByRole('tab', { name: 'Figure' })).toBeVisible();
  await expect(rail(page).locator('.rail-name span')).toHaveText(['run', 'run fit']);

  await press(page, 'Sample');
  await field(page, 'Model').selectOption('none');
  await rail(page).getByLabel('Sample run fit').check();
  await expect(verdict(page)).toContainText('run fit: Poor fit');
  await press(page, 'Copy Best fit as Markdown');
  await page.getByText('Copied as').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('Poor fit');
});

test('the GetDist script runs, and repeats the figure’s warnings', async ({ page }) => {
  test.skip(!hasGetDist, 'PYTHON has no GetDist');
  await drop(page, madeUp('a', ['H0', 'y']));
  await figureDrawn(page);
  await press(page, 'Normal fit');
  await press(page, 'Add to the workspace');
  await figureDrawn(page, /run fit/);
  await unfold(page, 'Export');
  const folder = onDisk('script', unzipSync((await downloaded(page, 'This figure, as a GetDist script')).bytes));
  const probe =
    "import runpy; made = runpy.run_path('figure.py'); print([text.get_text() for text in made['plotter'].fig.texts], [run.numrows for run in made['runs']])";
  const printed = execFileSync(PYTHON, ['-c', probe], { cwd: folder, encoding: 'utf8' });
  expect(printed).toContain("['From a fit that failed its checks'] [1260, 60000]");
  expect(readFileSync(`${folder}/figure.pdf`, 'latin1')).toMatch(/^%PDF/);
});
