// `npm run fuzz` runs these for longer, from a random seed.

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseWorkspace } from '../../../src/api/workspace';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { constraintsTable, TABLE_FORMATS } from '../../../src/core/figures/tables';
import { evaluate } from '../../../src/core/formula/program';
import { logLike } from '../../../src/core/likelihoods/bandpowers/log-like';
import { drawRun } from '../../../src/core/normal/drawing';
import { quiet, read, theories } from '../../support/core.js';
import { BAND_POWERS, BAO, CHAINS } from '../../support/small-files.js';

const settings = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 150),
  ...(process.env.FUZZ_SEED !== 'random' && { seed: 1 }),
};
const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url));

const insertion = fc.oneof(
  fc.constantFrom('', '\n', ' ', '-', '0', 'e999', 'e-400', 'nan', '#', '"', ',', '\0', '99999999999'),
  fc.string({ maxLength: 3 }),
);
const edit = fc.record({ at: fc.nat(), cut: fc.oneof(fc.nat(6), fc.nat()), insertion, copy: fc.nat(20) });

/** Cuts bytes out, and splices in text and a run of the file's own. */
const damaged = (content, edits) =>
  edits.reduce((bytes, { at, cut, insertion: text, copy }) => {
    const start = at % (bytes.length + 1);
    return Buffer.concat([
      bytes.subarray(0, start),
      Buffer.from(text),
      bytes.subarray(0, copy > 15 ? copy : 0),
      bytes.subarray(start + cut),
    ]);
  }, Buffer.from(content));

/** All that a user would be shown of the files, or the message that refuses them. */
async function outcome(files) {
  try {
    const { analysis, data, saved } = await read(files);
    if (analysis) {
      const { findings } = await convergenceOf(analysis, quiet);
      const { rows } = constraintsTable(await analysis.forAll(analysis.constraint, quiet));
      return TABLE_FORMATS.csv({
        header: [],
        rows: rows.map((cells) => cells.slice(1)),
        notes: findings.map(({ text }) => text),
      });
    }
    if (saved) return (await drawRun(saved, 50, 1, quiet)).table.columns.join();
    if (data.bandPowers) return `${logLike(data.bandPowers, { TT: new Float64Array(100).fill(1000) }, {}).chi2}`;
    const theory = await theories('lcdm');
    return `${evaluate(data.likelihood({ theory }).term(theory.bind([])).penalty, theory.point())}`;
  } catch (error) {
    if (error.name !== 'InputError') throw error;
    return 'refused';
  }
}

const SAMPLES = [
  ...Object.entries(CHAINS),
  ...Object.entries(BAND_POWERS),
  ['BAO', BAO],
  ['fit', { 'fit.json': fixture('fit-v1.json') }],
];

test.each(SAMPLES)('damaged %s gives numbers or a clear error', (_, files) =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(files)),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      async (path, edits) => {
        expect(await outcome({ ...files, [path]: new Uint8Array(damaged(files[path], edits)) })).not.toMatch(
          /NaN|Infinity/,
        );
      },
    ),
    settings,
  ),
);

test('a damaged workspace opens or gives a clear error', () =>
  fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const open = async () =>
        parseWorkspace('workspace.json', damaged(fixture('workspace-v1.json'), edits).toString()).format;
      expect(await open().catch(({ name }) => name)).toMatch(/^(normalite-workspace|InputError)$/);
    }),
    settings,
  ));
