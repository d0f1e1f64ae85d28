// Random sequences of real actions. After each, the fields equal the workspace, the results equal a fresh computation,
// and nothing is lost. `npm run wander` runs it at length.
import { expect } from '@playwright/test';
import fc from 'fast-check';
import { drop } from '../support/site.js';
import { BAO, CANDL } from '../support/small-files.js';
import { ACTIONS } from './model/actions.js';
import { checkFields } from './model/fields.js';
import { observe, settled } from './model/observe.js';
import { checkResults, oracleFor, rowsHeld } from './model/results.js';
import { example, onDisk, press, test, type } from './page.js';

const [FIRST, WALKS, STEPS] = [process.env.FIRST_WALK ?? 1, process.env.WALKS ?? 1, process.env.STEPS ?? 16].map(
  Number,
);
const OFTEN = ['edit', 'edit', 'screen', 'select', 'undo', 'undo', 'form', 'press', 'run', 'tab'];

/** A made-up run of two chains, with the Hubble constant in one unit or the other. */
function madeUpRun(folder, hubble, unit, offset) {
  const rows = (chain) =>
    Array.from({ length: 500 }, (_, i) => {
      const [u, v, w] = [2, 3, 5].map((k) => Math.sin(k * i * i + chain) + Math.sin(k * i ** 3));
      return `1 1 ${unit * (68 + u + offset * chain)} ${0.3 + 0.01 * (v - 0.5 * u)} ${w}\n`;
    }).join('');
  const files = { 'run_1.txt': rows(1), 'run_2.txt': rows(2), 'run.paramnames': `${hubble}\nomegam\nx\n` };
  return onDisk(folder, files);
}

for (let seed = FIRST; seed < FIRST + WALKS; seed++) {
  test(`walk ${seed}`, async ({ page, site }) => {
    test.setTimeout(60_000 + 6000 * STEPS);
    page.setDefaultTimeout(30_000);
    const inputs = {
      a: madeUpRun('a', 'H0', 1, 0),
      b: madeUpRun('b', 'h', 0.01, 2),
      bao: onDisk('bao', BAO),
      candl: onDisk('candl', CANDL),
    };
    const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 200 * STEPS });
    const pick = (choices) => choices[draws.pop() % choices.length];
    const [oracle, log, counts] = [oracleFor(page, site), [], {}];
    const count = (what) => (counts[what] = (counts[what] ?? 0) + 1);

    // Every screen has something on it from the start, and runs are short.
    await drop(page, inputs.bao);
    await type(page, 'Effective samples', '200');
    await settled(page);
    await press(page, 'Start');
    await example(page, 'Make a lite likelihood');
    await page.getByLabel('220 GHz').waitFor();
    await drop(page, inputs.a);
    await page.getByLabel('Burn-in').waitFor();
    await press(page, ['Explore', 'Sample', 'Lite', 'Normal fit'][seed % 4]);

    let seen = await settled(page);
    const most = await rowsHeld(seen, oracle);
    try {
      while (log.length < STEPS) {
        const name = pick([...Object.keys(ACTIONS), ...OFTEN]);
        log.push(name);
        const done = await ACTIONS[name]({ page, pick, seen, inputs });
        log.splice(-1, 1, ...(done ? [done] : []));
        if (!done) continue;
        count(name);
        const before = seen.workspace;
        for (const look of [observe, settled]) {
          seen = await look(page);
          checkFields(seen);
          await checkResults(seen, oracle, count);
        }
        const isSampled = ({ drop: id, source }) => source.kind === 'chain' && before.drops[id].result;
        const lost = before.items.filter(({ id }) => !seen.workspace.items.some((item) => item.id === id));
        const excused = { remove: () => lost.length === 1, redo: () => true, undo: (item) => !isSampled(item) };
        expect(
          lost.filter((item) => !excused[name]?.(item)),
          'items lost',
        ).toEqual([]);
        for (const [id, rows] of await rowsHeld(seen, oracle)) {
          expect(rows, 'rows').toBeGreaterThanOrEqual(most.get(id) ?? 1);
          most.set(id, rows);
        }
      }
    } catch (error) {
      console.log(`Walk ${seed} failed after:\n${log.join('\n')}`);
      throw error;
    }
    if (process.env.WALKS) console.log(`Walk ${seed}: ${JSON.stringify(counts)}`);
  });
}
