import Papa from 'papaparse';
import { COMMENT, parseNumber } from './decimal';

/** Blanks always separate numbers. A delimiter does too, and two in a row mark an empty cell. */
export interface Dialect {
  delimiter: '' | ',' | ';' | '|';
  decimalComma: boolean;
}

/** 1,234 is a thousand and more in one locale, and a little over one in another. */
export const mayGroupThousands = (token: string) => /^[-+]?[1-9]\d{0,2}(,\d{3})+$/.test(token);

/** From the first lines of numbers. */
export function sniffDialect(lines: readonly string[]): Dialect | 'thousands' {
  const text = lines
    .map((line) =>
      line
        .replace(COMMENT, '')
        .replace(/"[^"]*"/g, '0')
        .trim(),
    )
    .join('\n');
  const delimiter = text.includes(';') ? ';' : text.includes('|') ? '|' : '';
  if (!text.includes(',')) return { delimiter, decimalComma: false };
  if (!delimiter && !/\d[ \t]+[-+\d]/.test(text)) return { delimiter: ',', decimalComma: false };
  const withCommas = text.split(/[\s;|]+/).filter((token) => token.includes(','));
  if (withCommas.every(mayGroupThousands) || withCommas.some((token) => /\d,\d{3}\.|\.\d{3},\d/.test(token)))
    return 'thousands';
  return { delimiter, decimalComma: !text.includes('.') };
}

/** Mostly numbers: a row of data, though perhaps a damaged one, and not a title or a header. */
export function looksLikeData(line: string): boolean {
  const tokens = line
    .replace(COMMENT, '')
    .split(/[\s,;|"]+/)
    .filter(Boolean);
  const numbers = tokens.filter((token) => parseNumber(token) !== undefined && !/^\*+$/.test(token)).length;
  return 2 * numbers > tokens.length || (2 * numbers === tokens.length && /^\s*[-+]?[\d.]+[\s,;|]+[-+.]?\d/.test(line));
}

/** The column names in a header line, which may be a comment and may quote them. */
export function splitHeader(line: string, { delimiter }: Dialect): string[] {
  const text = line.replace(/^\s*"?#+ */, (mark) => (mark.includes('"') ? '"' : ''));
  const separator = [delimiter, '\t', ',', ';'].find((candidate) => candidate && text.trim().includes(candidate));
  const names = separator
    ? Papa.parse<string[]>(text, { delimiter: separator }).data[0].map((name) => name.trim())
    : (text.match(/"[^"]*"|\S+/g) ?? []).map((name) => name.replaceAll('"', ''));
  while (names.at(-1) === '') names.pop();
  return names;
}
