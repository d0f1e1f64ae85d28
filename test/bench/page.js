import { dirname } from 'node:path';
import { chromium } from '@playwright/test';
import { launchOptions } from '../../scripts/browser.js';
import { DATA, dataPath } from '../support/data.js';
import { drop, figureDrawn, serveSite } from '../support/site.js';
import { median, report, secondsOf } from './report.js';

/** From a click to the frame in which the figure is drawn again. */
const redraw = (page) =>
  page.getByLabel('Filled').evaluate(async (box) => {
    const [figure, start] = [document.querySelector('figure'), performance.now()];
    const drawn = new Promise((resolve) =>
      new MutationObserver(() => figure.ariaBusy === 'false' && resolve()).observe(figure, {
        attributeFilter: ['aria-busy'],
      }),
    );
    box.click();
    await drawn;
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
  });

export async function pageBenchmarks(chainOfSize) {
  const [site, browser] = [await serveSite(), await chromium.launch(launchOptions())];
  let longest = 0;
  async function visit(steps) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, serviceWorkers: 'block' });
    await page.goto(site.url);
    await page.evaluate(() => {
      globalThis.longest = 0;
      new PerformanceObserver((list) =>
        list.getEntries().forEach(({ duration }) => (globalThis.longest = Math.max(globalThis.longest, duration))),
      ).observe({ type: 'longtask' });
    });
    const row = async (name, act, until) => report(`Page: ${name}`, await secondsOf(() => act().then(until)));
    await steps(page, row);
    longest = Math.max(longest, await page.evaluate(() => globalThis.longest));
    await page.close();
  }

  await visit((page, row) =>
    row(
      '1,000,000 × 30, drop to triangle',
      () => drop(page, dirname(chainOfSize(1_000_000, 28))),
      () => figureDrawn(page),
    ),
  );
  await visit(async (page, row) => {
    await row(
      '100,000 × 50, drop to triangle',
      () => drop(page, dirname(chainOfSize(100_000, 48))),
      () => figureDrawn(page),
    );
    for (const name of ['x6', 'x7', 'x8', 'x9']) await page.getByRole('checkbox', { name, exact: true }).check();
    await figureDrawn(page, /x9/);
    await page.getByText('Style', { exact: true }).click();
    report('Page: redraw after a change of style, ten parameters', await median(() => redraw(page), 9), { limit: 0.1 });
    await row(
      'its normal fit',
      () => page.getByRole('button', { name: 'Normal fit' }).click(),
      () => figureDrawn(page, /Normal fit/),
    );
  });
  if (DATA) {
    await visit((page, row) =>
      row(
        'Planck lite, drop to converged',
        () => drop(page, dataPath('planck_plik_lite_2018')),
        () => page.getByText('Converged:').waitFor(),
      ),
    );
    await visit((page, row) =>
      row(
        'SPT-3G 2018, drop to lite band powers',
        () => drop(page, dataPath('spt3g_2018')),
        () => figureDrawn(page),
      ),
    );
  }
  report('Page: the main thread’s longest task in all of these', longest / 1000, { limit: 0.2 });
  await browser.close();
  site.close();
}
