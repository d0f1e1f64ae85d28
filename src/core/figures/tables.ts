import type { Constraint } from '../chains/analysis';
import { texOf, textTex } from '../chains/labels';
import type { Limit } from '../chains/limits';

/** A table's cell as plain text and, where that differs, as LaTeX for maths mode. */
export type Cell = string | { text: string; tex: string };

export interface TextTable {
  header: Cell[];
  rows: Cell[][];
  /** Go with the table into every export. */
  notes?: string[];
}

export const textOf = (cell: Cell) => (typeof cell === 'string' ? cell : cell.text);

/** Numbers rounded to the place of `scale`'s second figure, with a common power of ten if they are very small or large. */
export function roundTo(scale: number, ...values: number[]): { digits: string[]; power: number } {
  const largest = Math.max(scale, ...values.map(Math.abs));
  const power = largest < 1e-3 || largest >= 1e6 ? Math.floor(Math.log10(largest)) : 0;
  const places = 1 - Math.floor(Math.log10(+(scale / 10 ** power).toPrecision(2)));
  const digits = values.map((value) => {
    const text =
      places >= 0
        ? (value / 10 ** power).toFixed(Math.min(places, 20))
        : `${Math.round(value / 10 ** (power - places)) * 10 ** -places}`;
    return text.replace(/^-(?=[0.]*$)/, '');
  });
  return { digits, power };
}

const withPower = (text: string, tex: string, power: number, bracket: boolean) => ({
  text: power ? `${bracket ? `(${text})` : text}e${power}` : text,
  tex: power ? `${bracket ? `(${tex})` : tex}\\times 10^{${power}}` : tex,
});

export function meanAndError(mean: number, sd: number): { text: string; tex: string } {
  const {
    digits: [value, error],
    power,
  } = roundTo(sd, mean, sd);
  return withPower(`${value} ± ${error}`, `${value}\\pm ${error}`, power, true);
}

/** GetDist's way of quoting: at 68%, limits within 10% of symmetric are given as the mean ± the deviation. */
export function quoteLimit(
  { mean, sd }: Pick<Constraint, 'mean' | 'sd'>,
  { level, lower, upper, type }: Limit,
): { text: string; tex: string } {
  if (type === 'unconstrained') return { text: 'unconstrained', tex: '\\text{unconstrained}' };
  if (type !== 'two-tail') {
    const {
      digits: [edge],
      power,
    } = roundTo(sd, type === 'upper-limit' ? upper : lower);
    const text = `${type === 'upper-limit' ? '<' : '>'} ${edge}`;
    return withPower(text, text, power, false);
  }
  const [above, below] = [upper - mean, lower - mean];
  if (level < 0.7 && Math.abs(Math.abs(above / below) - 1) < 0.1) return meanAndError(mean, sd);
  const {
    digits: [value, ...offsets],
    power,
  } = roundTo(Math.max(0.1 * sd, Math.min(Math.abs(above), Math.abs(below))), mean, above, below);
  const [plus, minus] = offsets.map((offset) => (offset.startsWith('-') ? offset : `+${offset}`));
  return withPower(`${value} ${plus} ${minus}`, `${value}^{${plus}}_{${minus}}`, power, true);
}

export const parameterCell = (parameter: Pick<Constraint, 'name' | 'label'>): Cell => ({
  text: parameter.name,
  tex: texOf(parameter),
});

export const significant = (value: number | undefined, figures: number) =>
  Number.isFinite(value) ? `${+(value as number).toPrecision(figures)}` : '';

export function constraintsTable(constraints: readonly Constraint[], notes: string[] = []): TextTable {
  const hasBest = constraints.some(({ best }) => best !== undefined);
  const rows = constraints.map((own): Cell[] => {
    const limits = own.fixed
      ? [Number.isFinite(own.mean) ? 'fixed' : 'no values', '']
      : own.limits.slice(0, 2).map((limit) => quoteLimit(own, limit));
    // The mean gets figures down to a ten-thousandth of the deviation.
    const figures = own.fixed ? 7 : Math.min(12, Math.max(4, 5 + Math.floor(Math.log10(Math.abs(own.mean) / own.sd))));
    return [
      parameterCell(own),
      ...limits,
      significant(own.mean, figures),
      own.fixed ? '' : significant(own.sd, 5),
      ...(hasBest ? [significant(own.best, figures - 1)] : []),
    ];
  });
  const missing = constraints
    .filter((own) => own.missing && !own.fixed)
    .map(({ name, missing: rowCount }) => `${name} has no value in ${rowCount} of the rows.`);
  return {
    header: ['Parameter', '68% limits', '95% limits', 'Mean', 'Deviation', ...(hasBest ? ['Best row'] : [])],
    rows,
    notes: [...missing, ...notes],
  };
}

/** A spreadsheet would run a cell that begins as a formula does. */
function csvCell(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[-+\d.e ±()]+$/.test(text) ? `'${text}` : text;
  return /[",;\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const oneLine = (text: string) => text.replace(/\s+/g, ' ');
const markdownText = (text: string) => oneLine(text).replace(/[\\|*_`[\]$&~]|<(?! )/g, '\\$&');
const texCell = (cell: Cell) =>
  cell === '' ? '' : `$${typeof cell !== 'string' ? cell.tex : /^-?[\d.]+$/.test(cell) ? cell : textTex(cell)}$`;

function aligned({ header, rows, notes = [] }: TextTable): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => oneLine(textOf(cell))));
  const widths = header.map((_, k) => Math.max(...cells.map((row) => row[k]?.length ?? 0)));
  return [
    ...cells.map((row) =>
      row
        .map((text, k) => text.padEnd(widths[k]))
        .join('  ')
        .trimEnd(),
    ),
    ...notes,
  ].join('\n');
}

export const TABLE_FORMATS = {
  text: aligned,
  latex: ({ header, rows, notes = [] }: TextTable) => {
    const line = (cells: Cell[]) => `${cells.map(texCell).join(' & ')} \\\\`;
    const comments = notes.map((note) => `% ${oneLine(note)}`);
    return [
      '% Needs amsmath.',
      ...comments,
      `\\begin{tabular}{l${'c'.repeat(header.length - 1)}}`,
      '\\hline',
      line(header),
      '\\hline',
      ...rows.map(line),
      '\\hline',
      '\\end{tabular}',
    ].join('\n');
  },
  markdown: ({ header, rows, notes = [] }: TextTable) => {
    const line = (cells: Cell[]) => `| ${cells.map((cell) => markdownText(textOf(cell))).join(' | ')} |`;
    return [
      line(header),
      `|${'---|'.repeat(header.length)}`,
      ...rows.map(line),
      ...notes.map((note) => `\n${markdownText(note)}`),
    ].join('\n');
  },
  csv: ({ header, rows, notes = [] }: TextTable) =>
    [header, ...rows, ...notes.map((note) => [`# ${note}`])]
      .map((row) => row.map((cell) => csvCell(textOf(cell))).join(','))
      .join('\n'),
} as const;

export type TableFormat = keyof typeof TABLE_FORMATS;
