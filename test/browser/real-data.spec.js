import { expect } from '@playwright/test';
import { DATA, dataJson, dataPath, worst } from '../support/data.js';
import { drop, figureDrawn } from '../support/site.js';
import { openTab, press, tableRows, test, unfold, verdict } from './page.js';

test.skip(!DATA, 'NORMALITE_DATA is not set');

/** Mean and deviation by name, from the constraints table. */
async function moments(page) {
  await openTab(page, 'Constraints');
  return Object.fromEntries(
    (await tableRows(page, 'Constraints')).map(([name, , , mean, sd]) => [name, [Number(mean), Number(sd)]]),
  );
}

test('Planck’s chain gives GetDist’s numbers, and a fit whose shading lies on its contours', async ({ page }) => {
  await drop(page, dataPath('chains/planck18_lcdm_cosmomc'));
  await figureDrawn(page, /Triangle/);
  await expect(verdict(page)).toContainText('Converged. R − 1 = 0.015');
  const shown = await moments(page);
  const { parameters } = dataJson('chains/planck18_lcdm_cosmomc/expected.json');
  expect(
    worst(parameters, ({ name, mean, sd }) => worst([shown[name][0] - mean, shown[name][1] - sd], Number) / sd),
  ).toBeLessThan(1e-3);

  await press(page, 'Normal fit');
  const figure = await figureDrawn(page, /Normal fit/);
  // Shading and lines at two levels, each with a ring in all 15 panels.
  const paths = await figure.locator('path').evaluateAll((all) => all.map((path) => path.getAttribute('d')));
  expect(paths.filter((path) => path?.split('M').length === 16).length).toBeGreaterThanOrEqual(4);
  await expect(verdict(page)).toContainText('Good fit');
  await openTab(page, 'Checks');
  const panels = await tableRows(page, 'Panels');
  expect(panels).toHaveLength(21);
  expect(worst(panels, (cells) => Number.parseFloat(cells[1]) - 68)).toBeLessThan(3);
  expect(worst(panels, (cells) => Number.parseFloat(cells[2]) - 95)).toBeLessThan(1.5);
});

test('the 2002 experiments give the reference χ² and posterior', async ({ page }) => {
  // The whole folder, with its manifest and its later experiments.
  await drop(page, dataPath('bandpowers'));
  await expect(page.getByLabel('Treat the 2002 experiments as the paper does')).toBeChecked();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await unfold(page, 'Test a spectrum');
  await page.getByLabel('Spectrum file').setInputFiles(dataPath('reference/cmb2002/test_spectrum.txt'));
  const total = await page.getByText('Total: χ²').textContent();
  expect(
    Math.abs(total.split('=')[1] - dataJson('reference/cmb2002/chi2_reference.json').cases.nominal.chi2_total),
  ).toBeLessThan(1e-4);

  await figureDrawn(page, /Triangle/);
  await expect(verdict(page)).toContainText('Converged:');
  await press(page, 'Explore it');
  const shown = await moments(page);
  const expected = Object.entries(dataJson('reference/cmb2002/posterior_moments.json').baseline_all_parameters).filter(
    ([name]) => shown[name],
  );
  expect(expected.length).toBeGreaterThan(15);
  expect(worst(expected, ([name, { mean, rms }]) => (shown[name][0] - mean) / rms)).toBeLessThan(0.15);
  expect(worst(expected, ([name, { rms }]) => shown[name][1] / rms - 1)).toBeLessThan(0.1);
  await press(page, 'Normal fit');
  await figureDrawn(page, /thetas/);
});

for (const name of ['spt3g_2018', 'spt3g_y1_eete']) {
  test(`${name} gives candl’s CMB-only band powers`, async ({ page }) => {
    await drop(page, dataPath(name));
    await figureDrawn(page, /CMB-only/);
    await openTab(page, 'Numbers');
    const rows = await tableRows(page, 'CMB-only band powers');
    const { cmb_band_powers: powers, cmb_sigma: sigma } = dataJson(`reference/spt/${name}_reconstruction.json`);
    expect(worst(powers, (value, i) => (rows[i][2] - value) / sigma[i])).toBeLessThan(1e-3);
    expect(worst(sigma, (sd, i) => rows[i][3] / sd - 1)).toBeLessThan(1e-3);
  });
}

test('an HDF5 chain loads its reader, and runs from two codes overlay', async ({ page }) => {
  await drop(page, dataPath('chains/eight_schools_arviz'));
  await figureDrawn(page, /mu/);
  await page
    .getByRole('button', { name: /^Remove / })
    .first()
    .click();
  await drop(page, dataPath('chains/des_y1_shear_cobaya'));
  await figureDrawn(page);
  await drop(page, dataPath('chains/hsc_y1_shear_cosmosis_multinest'));
  await expect(page.getByRole('complementary', { name: 'Loaded' }).getByText(/rows/)).toHaveCount(2);
  await figureDrawn(page, /sigma8/);
});
