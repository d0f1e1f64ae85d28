import { describe, expect, test } from 'vitest';
import { exploreFigure } from '../../../src/core/analyses/views';
import { STANDARD_LEVELS } from '../../../src/core/chains/contours';
import { sceneOf } from '../../../src/core/figures/figure';
import { meanAndError, quoteLimit } from '../../../src/core/figures/quoting';
import { toSvg } from '../../../src/core/figures/svg';
import { constraintsTable, TABLE_FORMATS } from '../../../src/core/figures/tables';
import { quiet, simulated } from '../../support/core.js';
import { DENSITIES } from '../../support/densities.js';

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
    const runs = HOSTILE.map((name) => ({
      item: { name, colour: 0, filled: true, dash: 'solid' },
      densities,
      notices: [],
    }));
    const svg = toSvg(
      await sceneOf(exploreFigure({ layout: 'triangle', titles: true, axes: {} }, HOSTILE, runs), 'light'),
      'two',
    );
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
