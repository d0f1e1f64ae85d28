import { describe, expect, test } from 'vitest';
import { STANDARD_LEVELS } from '../../../src/core/chains/contours';
import { sceneOf } from '../../../src/core/figures/figure';
import { meanAndError, quoteLimit } from '../../../src/core/figures/quoting';
import { toSvg } from '../../../src/core/figures/svg';
import { constraintsTable, TABLE_FORMATS } from '../../../src/core/figures/tables';
import { quiet, read, simulated } from '../../support/core.js';
import { DENSITIES } from '../../support/densities.js';
import { CHAINS } from '../../support/small-files.js';

const HOSTILE = ['=cmd|"</text><script>x()</script>', '\\input{secret}%'];
const analysis = simulated(HOSTILE, 2000, DENSITIES.Gaussian.draw, {
  describe: { [HOSTILE[0]]: { label: '\\href{javascript:x()}{a}' }, [HOSTILE[1]]: { label: 'a}$\\write18{b}' } },
});

test.each([
  [67.3612, 0.5432, '67.36 ± 0.54'],
  [0.022371, 0.000149, '0.02237 ± 0.00015'],
  [1234.5, 56, '1235 ± 56'],
])('%d ± %d is rounded to its error', (mean, sd, text) => expect(meanAndError(mean, sd).text).toBe(text));

test('a title quotes the limit as the table does', async () => {
  const { axes } = await analysis.densities([HOSTILE[0]], undefined, quiet);
  const [[, cell]] = constraintsTable([analysis.constraint(0)]).rows;
  expect(quoteLimit(axes[0].constraint, axes[0].constraint.limits[0])).toMatchObject(cell);
});

describe('hostile names stay text', () => {
  test('in SVG', async () => {
    const densities = await analysis.densities(HOSTILE, STANDARD_LEVELS, quiet);
    const layers = HOSTILE.map((name) => ({ name, colour: 0, filled: true, dash: 'solid', densities }));
    const figure = { kind: 'posteriors', layout: 'triangle', titles: true, keys: HOSTILE, layers, sources: HOSTILE };
    const svg = toSvg(await sceneOf(figure, 'light'), 'two');
    expect(svg).not.toMatch(/<script|javascript:|<a\b/);
    expect(svg).toContain('&#60;script&#62;');
  });

  test('in LaTeX, CSV and Markdown', () => {
    const table = constraintsTable([0, 1].map(analysis.constraint), HOSTILE);
    expect(TABLE_FORMATS.latex(table)).not.toMatch(/^[^%\n]*\\(input|write|href)/m);
    expect(TABLE_FORMATS.csv(table)).not.toMatch(/(^|,)"?=/m);
    expect(TABLE_FORMATS.markdown(table)).not.toMatch(/(?<!\\)<script/);
  });
});

test.each([
  ['-1+1', "'-1+1"],
  ['-0.5 +0.1 -0.2', "'-0.5 +0.1 -0.2"],
  ['-1.5e-3', '-1.5e-3'],
  ['-1.5 ± 0.2', '-1.5 ± 0.2'],
])('the CSV cell %s is one that no spreadsheet computes', (cell, written) =>
  expect(TABLE_FORMATS.csv({ header: [cell], rows: [] })).toBe(written),
);

describe('labels', () => {
  async function sceneWith(label, draw = (normal) => [normal()]) {
    const densities = await simulated(['x'], 500, draw, { describe: { x: { label } } }).densities(
      ['x'],
      undefined,
      quiet,
    );
    const layers = [{ name: 'run', colour: 0, filled: true, dash: 'solid', densities }];
    return sceneOf({ kind: 'posteriors', layout: 'grid', keys: ['x'], layers }, 'light');
  }

  test.each([
    ['\\overline{w}', 2],
    ['a\\lesssim\\mathscr{L}', 3],
    ['\\dfrac{a}{b}', 3],
    ['\\textsc{ede}', 3],
  ])('%s is typeset in %d outlines', async (label, outlines) => {
    const { labels, notices } = await sceneWith(label);
    expect([labels.find(({ tex }) => tex === label).glyphs.filter(({ outline }) => outline).length, notices]).toEqual([
      outlines,
      [],
    ]);
  });

  test('one that cannot be typeset gets a notice', async () => {
    expect((await sceneWith('x^a^b')).notices).toMatchObject([{ text: expect.stringContaining('x^a^b') }]);
    expect((await read({ ...CHAINS.cosmomc, 'run.paramnames': 'a \\mymacro\nb\n' })).said).toMatch(
      /cannot be typeset.*: a\./,
    );
  });

  test('a narrow axis far from zero counts its ticks from an offset', async () => {
    const texts = (await sceneWith('t', (normal) => [2459000.123456 + 3e-5 * normal()])).labels.map(({ tex }) => tex);
    expect(texts).toEqual(expect.arrayContaining(['4.0', '5.0', 't - 2459000.123\\ (\\times 10^{-4})']));
  });
});
