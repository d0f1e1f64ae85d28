import { type Constraint, isDragged } from '../chains/analysis';
import { packagesFor, texOf, textTex } from '../chains/labels';
import { quoteLimit } from './quoting';

/** A table's cell as plain text and, where that differs, as LaTeX for maths mode. */
export type Cell = string | { text: string; tex: string };

export interface TextTable {
  header: Cell[];
  rows: Cell[][];
  /** Go with the table into every export. */
  notes?: string[];
}

export const withNotes = (table: TextTable, notes: readonly string[]): TextTable => ({
  ...table,
  notes: [...new Set([...(table.notes ?? []), ...notes])],
});

export const textOf = (cell: Cell) => (typeof cell === 'string' ? cell : cell.text);

export const parameterCell = (parameter: Pick<Constraint, 'name' | 'label'>): Cell => ({
  text: parameter.name,
  tex: texOf(parameter),
});

export const significant = (value: number | undefined, figures: number) =>
  Number.isFinite(value) ? `${+(value as number).toPrecision(figures)}` : '';

/** What a parameter's limits do not show. */
function remarksOn(constraint: Constraint): string[] {
  if (constraint.fixed) return [];
  const { name, missing, periodic, discrete, effectiveSize } = constraint;
  const limits = constraint.limits.slice(0, 2).filter(({ type }) => type !== 'unconstrained');
  const percent = (share: number) => `${+(100 * share).toFixed(1)}%`;
  const inPieces = limits.filter(({ intervals }) => intervals);
  const isOver = limits.some(
    ({ level, share }) => share - level > Math.max(0.01, 2 * Math.sqrt((level * (1 - level)) / effectiveSize)),
  );
  const remarks = [
    missing > 0 && `${name} has no value in ${missing} of the rows.`,
    inPieces.length > 0 &&
      `${name} has separate peaks, so its limits are in pieces at ${inPieces.map(({ level }) => percent(level)).join(' and ')}.`,
    (discrete || isOver) &&
      `${name} ${discrete ? 'takes only a few values' : 'has much of its weight on one value'}, so its limits hold ${limits.map(({ share }) => percent(share)).join(' and ')}.`,
    !discrete &&
      isDragged(constraint) &&
      limits.some(({ type, intervals }) => type === 'two-tail' && !intervals) &&
      `${name} has far rows that drag its mean and deviation, so its limits are about its median.`,
    periodic && `${name} is periodic, and is summarised on its circle.`,
  ];
  return remarks.filter((remark) => typeof remark === 'string');
}

export function constraintsTable(constraints: readonly Constraint[], notes: string[] = []): TextTable {
  const hasBest = constraints.some(({ best }) => best !== undefined);
  const rows = constraints.map((constraint): Cell[] => {
    const limits = constraint.fixed
      ? [Number.isFinite(constraint.mean) ? 'fixed' : 'no values', '']
      : constraint.limits.slice(0, 2).map((limit) => quoteLimit(constraint, limit));
    // The mean gets figures down to a ten-thousandth of the deviation.
    const figures = constraint.fixed
      ? 7
      : Math.min(16, Math.max(4, 5 + Math.floor(Math.log10(Math.abs(constraint.mean) / constraint.sd))));
    return [
      parameterCell(constraint),
      ...limits,
      significant(constraint.mean, figures),
      constraint.fixed ? '' : significant(constraint.sd, 5),
      ...(hasBest ? [significant(constraint.best, figures - 1)] : []),
    ];
  });
  return {
    header: ['Parameter', '68% limits', '95% limits', 'Mean', 'Deviation', ...(hasBest ? ['Best row'] : [])],
    rows,
    notes: [...constraints.flatMap(remarksOn), ...notes],
  };
}

/** A number, alone or with its error. No spreadsheet has an operator ±. */
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?( ± [\d.]+)?$/i;

/** A spreadsheet would run a cell that begins as a formula does. */
function csvCell(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) && !NUMBER.test(text) ? `'${text}` : text;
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
      `% Needs ${packagesFor([...header, ...rows.flat()].map(texCell).join()).join(', ')}.`,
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
