import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { drop, figureDrawn, serveSite } from '../support/site.js';
import { CHAINS } from '../support/small-files.js';

/** Each test gets the production build, and fails on an uncaught error, a broken policy or a request to another host. */
export const test = base.extend({
  site: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const site = await serveSite();
      await provide(site);
      site.close();
    },
    { scope: 'worker' },
  ],
  async page({ page, context, site }, provide) {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    context.on(
      'request',
      (request) => /^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(site.url);
    await provide(page);
    expect(faults).toEqual([]);
  },
});

export const press = (page, name, role = 'button') => page.getByRole(role, { name, exact: true }).first().click();
export const openTab = (page, name) => press(page, name, 'tab');
export const unfold = (page, title) => page.locator('summary', { hasText: title }).click();
export const example = (page, title) => page.getByRole('button', { name: title }).click();
export const verdict = (page) => page.locator('output.banner').first();

export async function type(page, label, text) {
  await field(page, label).fill(text);
  await page.keyboard.press('Enter');
}

/** The cells of a table's rows, by the text that heads each. */
export async function tableRows(page, name) {
  const table = page.getByRole('table', { name, exact: true });
  await table.waitFor();
  return table
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return { path, bytes: readFileSync(path) };
}

/** Writes contents by path under a new folder, and returns the folder. */
export function onDisk(name, files) {
  const folder = test.info().outputPath(name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, content);
  }
  return folder;
}

export const rail = (page) => page.getByRole('complementary', { name: 'Loaded' });
export const field = (page, label) => page.getByLabel(label, { exact: true });

export async function loadSmall(page) {
  const folder = onDisk('run', CHAINS.cosmomc);
  await drop(page, folder);
  await figureDrawn(page);
  return folder;
}
