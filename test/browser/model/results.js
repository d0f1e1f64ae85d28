// Every result that is not marked old, beside a fresh computation from the stored workspace.
import { expect } from '@playwright/test';
import { createSession } from '../../../dist/browser/library.js';
import { isRun, subjectOf } from './fields.js';
import { storedFiles } from './observe.js';

const NOT_STORED = new Error('These files are still being stored');

/** Answers each request in a session of its own, in this process. A refusal gives `{ refused }`. */
export function oracleFor(page, site) {
  const [files, answers] = [new Map(), new Map()];
  const fresh = () => createSession({ emulators: `${site.url}emulators/` });
  async function filesOf(drop, { example }) {
    if (example && !files.has(drop)) {
      const made = (await fresh().run({ kind: 'example', id: example })).files;
      files.set(
        drop,
        made.map((file) => new File([...file.chunks()], file.path)),
      );
    }
    if (!files.has(drop)) {
      const stored = await storedFiles(page, drop);
      if (!stored) throw NOT_STORED;
      files.set(
        drop,
        stored.map(([path, text]) => new File([text], path)),
      );
    }
    return files.get(drop);
  }
  return async ({ drops }, request) => {
    const key = JSON.stringify(request);
    if (answers.has(key)) return answers.get(key);
    const session = fresh();
    let text = key;
    for (const drop of Object.keys(drops).filter((id) => key.includes(id)))
      text = text.replaceAll(drop, (await session.open(await filesOf(drop, drops[drop]))).drop);
    answers.set(key, await session.run(JSON.parse(text)).catch((error) => ({ refused: error.message })));
    return answers.get(key);
  };
}

const runOf = ({ drop, source, read, settings, model, seed }) => ({ drop, source, read, settings, model, seed });
const numberIn = (text, pattern) => Number(pattern.exec(text)?.[1].replaceAll(',', ''));

/** A chain that was sampled here is stored to fewer figures than the page holds. */
const near = (shown, value, scale) =>
  expect(Math.abs(Number(shown) - value)).toBeLessThanOrEqual(2e-3 * Math.abs(scale) + 1e-4 * Math.abs(value));

async function explore({ workspace, tab, banners, tables, figure }, ask, count) {
  const [subject, runs] = [subjectOf(workspace), workspace.items.filter(isRun)];
  for (const banner of banners.filter((text) => /onverged|Unfinished/.test(text))) {
    const item = runs.length === 1 ? runs[0] : runs.find(({ name }) => banner.startsWith(`${name}: `));
    expect(tab === 'Figure' ? item.visible : item === subject, banner).toBe(true);
    expect(banner).toContain((await ask({ kind: 'convergence', run: runOf(item) })).headline);
    count('verdict');
  }
  if (tables.Constraints) {
    const constraints = await ask({ kind: 'constraints', run: runOf(subject) });
    expect(tables.Constraints.map(([name]) => name)).toEqual(constraints.map(({ name }) => name));
    constraints.forEach(({ mean, sd, fixed }, k) => fixed || near(tables.Constraints[k][3], mean, sd));
    count('constraints');
  }
  if (figure && tab === 'Figure') {
    const layers = runs.filter(({ visible }) => visible).map((item) => ({ run: runOf(item), name: item.name }));
    const drawn = (await ask({ kind: 'posteriors', layers, figure: workspace.figure })).figure;
    const names = drawn.layers.map(({ name }) => name);
    const axes = drawn.keys.map((key) =>
      drawn.layers
        .flatMap(({ densities }) => densities.axes)
        .find(({ parameter }) => (parameter.quantity?.id ?? parameter.name) === key),
    );
    for (const { parameter } of axes) expect(figure).toContain(parameter.name);
    for (const name of names) expect(figure).toContain(name);
    for (const { name } of runs.filter((item) => !names.some((shown) => shown.includes(item.name))))
      expect(figure).not.toContain(name);
    count('figure');
  }
}

async function fit({ workspace, banners, tables }, ask, count) {
  const item = subjectOf(workspace);
  if (!item || banners.length === 0 || !/ fit\b/i.test(banners[0])) return;
  const { saved, refused } = await ask({ kind: 'fit', run: runOf(item), fit: item.fit });
  if (refused) {
    expect(banners.join()).not.toMatch(/(Good|Poor) fit/);
    return;
  }
  // A sampled chain's rounding may move the last figure of a distance.
  const words = (text) => text.replace(/[\d.]+/g, '');
  expect(words(banners[0])).toContain(words(saved.verdict.sentence).slice(0, 12));
  const rows = tables['Correlations, rms and mean'];
  const size = saved.fit.mean.length;
  saved.fit.mean.forEach(
    (mean, k) => rows && near(rows.at(-1)[k + 1], mean, 30 * Math.sqrt(saved.fit.covariance.data[k * (size + 1)])),
  );
  count('fit');
}

async function sample({ workspace, banners, tables, priors }, ask, count) {
  const used = workspace.items.filter(({ sampled }) => sampled);
  const data = used.map(({ drop, source, variant, cuts, model }) => ({ drop, source, variant, cuts, model }));
  if (priors !== undefined || tables['Best fit']) {
    const best = await ask({ kind: 'bestFit', ...workspace.sample, data });
    expect(best.refused).toBeUndefined();
    expect(priors.replace(/Flat in.*/, '')).toBe(best.priors.map(({ text }) => text).join(''));
    const total = tables['χ² at the best fit']?.at(-1)[1];
    if (total)
      near(
        total,
        best.chi2.reduce((sum, { chi2 }) => sum + chi2, 0),
        30,
      );
    count('best fit');
  }
  const verdict = banners.find((text) => /onverged[^…]*effective sample/.test(text));
  if (!verdict) return;
  // Some chain in the workspace must be of just these settings, with this verdict.
  const {
    model,
    data: records,
    priors: stated,
  } = (await ask({ kind: 'bestFit', ...workspace.sample, data })).provenance;
  const matching = [];
  for (const item of workspace.items.filter(
    ({ drop, source }) => source.kind === 'chain' && workspace.drops[drop].result,
  )) {
    const run = { ...runOf(item), settings: {}, model: undefined };
    const { provenance } = await ask({ kind: 'describe', run });
    const { seed, sampler } = provenance.steps[0].settings;
    const shown = JSON.stringify([
      provenance.model.id,
      provenance.data.map(({ name, cuts }) => [name, cuts]),
      seed,
      sampler,
    ]);
    const wanted = [
      model.id,
      records.map(({ name, cuts }) => [name, cuts]),
      workspace.sample.seed,
      workspace.sample.sampler,
    ];
    if (shown === JSON.stringify(wanted) && stated.every((text) => provenance.priors.includes(text)))
      matching.push((await ask({ kind: 'convergence', run })).effectiveSize);
  }
  const size = numberIn(verdict, /([\d,]+) effective/);
  expect(
    matching.some((other) => Math.abs(other - size) <= 1 + 0.01 * size),
    `${verdict} among ${matching.join()}`,
  ).toBe(true);
  count('run');
}

async function lite({ workspace, banners }, ask, count) {
  if (!banners[0]?.includes('bins to')) return;
  const { drop, source, lite: settings } = subjectOf(workspace);
  const { data, bins, chi2 } = await ask({ kind: 'lite', lite: { drop, source, settings } });
  expect(banners[0]).toMatch(new RegExp(`^${data.length} bins to ${bins.length} .*χ² = ${chi2.toFixed(1)}\\.`));
  count('lite');
}

export async function checkResults(seen, oracle, count) {
  const { workspace, rail, busy, old, faults } = seen;
  const ask = (request) => oracle(workspace, request);
  if (!busy && old) expect(faults, 'an old result is left only beside its cause').not.toEqual([]);
  try {
    for (const { name, state } of rail.filter((entry) => / rows?,/.test(entry.state))) {
      const item = workspace.items.find((candidate) => candidate.name === name);
      expect(numberIn(state, /([\d,]+) row/), name).toBe((await ask({ kind: 'describe', run: runOf(item) })).rows);
      count('rows');
    }
    await { explore, fit, sample, lite }[workspace.screen]?.(seen, ask, count);
  } catch (error) {
    if (error !== NOT_STORED || !busy) throw error;
  }
}

/** Rows that each chain holds, before any setting. */
export async function rowsHeld({ workspace }, oracle) {
  const held = new Map();
  for (const { id, drop, source } of workspace.items.filter((item) => item.source.kind === 'chain'))
    held.set(id, (await oracle(workspace, { kind: 'describe', run: { drop, source, settings: { burnIn: 0 } } })).rows);
  return held;
}
