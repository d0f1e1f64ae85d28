// The catalogue, against a mirror on this machine that misbehaves.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { CATALOGUE } from '../../src/content/catalogue.ts';
import { DATA, dataPath } from '../support/data.js';
import { listen } from '../support/site.js';
import { press, rail, test, type, unfold } from './page.js';

test.skip(!DATA, 'NORMALITE_DATA is not set');

const LISTING = JSON.parse(readFileSync(new URL('../../public/catalogue.json', import.meta.url), 'utf8'));
const LOADED = {
  'planck-lite': ['613 band powers'],
  'desi-bao': ['13 distances'],
  'experiments-2002': Array(6).fill(/band powers/),
};

/** By the path that is asked for: the file's bytes, if we have its pinned version. */
function filesOf(id) {
  const entries = LISTING[id].flatMap(({ repository, commit, files }) =>
    files.map(([upstream, local, checksum]) => {
      const path = [local, `bandpowers/${local}`].map(dataPath).find(existsSync);
      const bytes = path && readFileSync(path);
      const hash = checksum.length === 40 ? createHash('sha1').update(`blob ${bytes?.length}\0`) : createHash('sha256');
      return [
        `/${repository}/${commit}/${upstream}`,
        bytes && hash.update(bytes).digest('hex') === checksum ? bytes : undefined,
      ];
    }),
  );
  return new Map(entries);
}

for (const { id, title } of CATALOGUE) {
  test(`${title}: each failure is named, and a retry succeeds`, async ({ page }) => {
    const files = filesOf(id);
    let [mode, requests] = ['', 0];
    const mirror = await listen(({ url }, response) => {
      requests++;
      const bytes = files.get(url);
      // A browser would keep these for an hour, right or wrong.
      const headers = { 'Access-Control-Allow-Origin': '*', 'Cache-Control': 'max-age=3600' };
      const wrong = Buffer.from('wrong');
      ({
        refuses: () => response.writeHead(503, headers).end(),
        drops: () => response.destroy(),
        hangs: () => {},
        stalls: () => response.writeHead(200, headers).write(wrong),
        lies: () => response.writeHead(200, headers).end(wrong),
        serves: () => response.writeHead(bytes ? 200 : 404, headers).end(bytes),
      })[mode]();
    });
    const download = page.getByRole('button', { name: `Download ${title}` });
    await page.clock.install();
    await unfold(page, 'Where downloads come from');
    await type(page, 'Base address', mirror.origin);
    const causes = {
      refuses: 'answered 503',
      drops: 'could not be reached',
      hangs: 'sent nothing',
      stalls: 'sent nothing',
      lies: 'checksum is wrong',
    };
    for (const [failure, cause] of Object.entries(causes)) {
      const before = requests;
      mode = failure;
      await download.click();
      await expect.poll(() => requests).toBeGreaterThan(before);
      await expect(async () => {
        if (cause === 'sent nothing') await page.clock.fastForward(31_000);
        await expect(page.getByRole('alert')).toContainText(cause, { timeout: 500 });
      }, failure).toPass();
      await press(page, 'Dismiss');
    }

    mode = 'serves';
    await download.dblclick();
    if (LOADED[id]) {
      await expect(rail(page).locator('small').filter({ hasNotText: 'row' })).toHaveText(LOADED[id]);
      const before = requests;
      await press(page, 'Start');
      await download.click();
      await expect(page.getByRole('tab', { name: 'Best fit' })).toBeVisible();
      await expect(rail(page).locator('small').filter({ hasNotText: 'row' })).toHaveText(LOADED[id]);
      expect(requests).toBe(before);
    } else {
      // The test data have a stand-in for some of this entry's files.
      expect([...files.values()]).toContain(undefined);
      await expect(page.getByRole('alert')).toContainText('answered 404');
    }
    mirror.close();
  });
}
