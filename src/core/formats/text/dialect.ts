import Papa from 'papaparse';
import { COMMENT, parseNumber } from './decimal';

/** Blanks always separate numbers. A delimiter does too, and two in a row mark an empty cell. */
export interface Dialect {
  delimiter: '' | ',' | ';' | '|' | '\t';
  decimalComma: boolean;
}

/** 1,234 is a thousand and more in one locale, and a little over one in another. */
export const mayGroupThousands = (token: string) => /^[-+]?[1-9]\d{0,2}(,\d{3})+$/.test(token);

/** Tabs may only align values. Where every line has as many tabs but not as many values, they mark cells. */
function hasEmptyTabCells(lines: readonly string[]): boolean {
  const counts = (pattern: RegExp) => new Set(lines.map((line) => line.match(pattern)?.length ?? 0));
  const tabs = counts(/\t/g);
  return tabs.size === 1 && !tabs.has(0) && counts(/[^\t]+/g).size > 1;
}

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
  const delimiter = text.includes(';')
    ? ';'
    : text.includes('|')
      ? '|'
      : hasEmptyTabCells(lines.slice(0, -1))
        ? '\t'
        : '';
  if (!text.includes(',')) return { delimiter, decimalComma: false };
  if (!delimiter && !/\d[ \t]+[-+\d]/.test(text)) return { delimiter: ',', decimalComma: false };
  const withCommas = text.split(/[\s;|]+/).filter((token) => token.includes(','));
  if (withCommas.every(mayGroupThousands) || withCommas.some((token) => /\d,\d{3}\.|\.\d{3},\d/.test(token)))
    return 'thousands';
  return { delimiter, decimalComma: !text.includes('.') };
}

const isNumber = (token: string) => parseNumber(token) !== undefined && !/^\*+$/.test(token);
const tokensOf = (text: string) => text.split(/[\s,;|"]+/).filter(Boolean);

/** Mostly numbers: a row of data, though perhaps a damaged one or one with a remark, and not a title or a header. */
export function looksLikeData(line: string): boolean {
  const text = line.replace(COMMENT, '');
  const cells = text.match(/"[^"]*"|[^,;|\t]+/g)?.map(tokensOf) ?? [];
  // However long a remark is, it is one cell.
  const kinds = cells.flatMap((tokens) => (cells.length > 1 && !tokens.every(isNumber) ? false : tokens.map(isNumber)));
  const numbers = kinds.filter(Boolean).length;
  if (2 * numbers > kinds.length || (kinds[0] && kinds[1] && kinds[2])) return true;
  return 2 * numbers === kinds.length && /^\s*[-+]?[\d.]+[\s,;|]+[-+.]?\d/.test(line);
}

/** Words that join a sentence, and that no column is named. */
const JOINING =
  /^(from|my|our|own|the|of|for|with|without|by|and|this|these|is|are|was|to|on|at|after|using|via|not)$/i;
/** Words that describe a file. One might name a column, but not two. */
const DESCRIBING =
  /^(runs?|tests?|mcmc|chains?|samples|sampler|outputs?|results?|data|baseline|final|analysis|generated|created|written|saved|cosmological|parameters?|posterior|version|l?cdm|planck|desi)$/i;

/** A title or a comment that merely has as many words as the rows have values. */
export function isProse(names: readonly string[]): boolean {
  if (names.some((name) => /\s/.test(name))) return false;
  const words = names.map((name) => name.replace(/[.:,!]$/, ''));
  return (
    words.some((word) => JOINING.test(word) || /^(=|-+|[12]\d{3}([-/]\d\d?){0,2})$/.test(word)) ||
    words.filter((word) => DESCRIBING.test(word)).length > 1 ||
    names.some((name) => /\w[.:!]$|=/.test(name))
  );
}

/** The column names in a header line, which may be a comment and may quote them. */
export function splitHeader(line: string, { delimiter }: Dialect): string[] {
  const text = line
    .replace(/^\s*"?#+ */, (mark) => (mark.includes('"') ? '"' : ''))
    .replace(/^(col(umn)?s?|names|fields)\s*:\s*/i, '');
  const separator = [delimiter, '\t', ',', ';'].find(
    (candidate) => candidate && (candidate === delimiter ? text : text.trim()).includes(candidate),
  );
  const names = separator
    ? Papa.parse<string[]>(text, { delimiter: separator }).data[0].map((name) => name.trim())
    : (text.match(/"[^"]*"|\S+/g) ?? []).map((name) => name.replaceAll('"', ''));
  while (names.at(-1) === '') names.pop();
  return names;
}
