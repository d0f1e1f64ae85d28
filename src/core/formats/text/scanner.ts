import { count, fileError } from '../../errors';
import { LIMITS } from '../../limits';
import { assertText, decode, joinBytes, splitLines } from '../files';
import { COMMENT, EXACT_POWERS, longDecimal, parseNumber } from './decimal';
import { type Dialect, isProse, looksLikeData, mayGroupThousands, sniffDialect, splitHeader } from './dialect';

export interface ScanOptions {
  /** Lines may differ in length; the numbers are one flat list, of width 1. */
  ragged?: boolean;
  /** A line of words ends the numbers, and what follows is ignored. */
  trailingText?: boolean;
  /** A sampler wrote the file and may have been killed: drop a last line with no ending, and lines with zero bytes. */
  unfinished?: boolean;
  /** A column that is headed as remarks, or that begins with words, is read as NaN. */
  remarks?: boolean;
}

/** Receives rows, row-major. The array is reused after the call. */
export type RowSink = (values: Float64Array, rows: number, width: number) => void;

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, HASH, PLUS, MINUS, ZERO] = [9, 10, 13, 32, 34, 35, 43, 45, 48];
const SNIFF_BYTES = 16_384;
/** Headings of columns that never hold values, and of those that may hold words. */
const NOTES = /^(notes?|remarks?|comments?|description)$/i;
const LABELS = /^(references?|refs?|source|experiment|name|label)$/i;
/** The line ends inside a quoted cell. */
const OPEN_QUOTE = /(^#?\s*|[,;|\t] *)"[^"]*$/;
const isOpen = (line: string) => OPEN_QUOTE.test(line) && line.split('"').length % 2 === 0;
const NEWLINE = new Uint8Array([LINE_FEED]);
const isLineEnd = (byte: number) => byte === LINE_FEED || byte === RETURN;

function lineEnd(bytes: Uint8Array, from: number): number {
  let p = from;
  while (!isLineEnd(bytes[p])) p++;
  return p;
}

/** Reads a table of numbers from bytes as they arrive, without making strings of them. */
export class TableScanner {
  /** Lines before the first row, comments included. */
  readonly preamble: string[] = [];
  /** Comments among and after the rows, with the number of rows before each. */
  readonly comments: { row: number; text: string }[] = [];
  /** Numbers of the lines that `unfinished` dropped. */
  readonly dropped: number[] = [];
  /** The columns that `remarks` found. */
  readonly remarks = new Set<number>();
  private readonly notes = new Set<number>();
  dialect?: Dialect;
  width = 0;
  rows = 0;
  private line = 1;
  private finished = false;
  private afterReturn = false;
  private carry: Uint8Array = new Uint8Array();
  private values = new Float64Array();
  /** Where `readToken` stopped. */
  private position = 0;

  constructor(
    readonly path: string,
    private readonly sink: RowSink,
    private readonly options: ScanOptions = {},
  ) {}

  push(chunk: Uint8Array): void {
    let end = chunk.length;
    while (end > 0 && !isLineEnd(chunk[end - 1])) end--;
    if (end > 0) {
      // Only the line that straddles two chunks is copied.
      const start = this.carry.length ? lineEnd(chunk, 0) + 1 : 0;
      if (start && !this.dialect) this.scan(joinBytes([this.carry, chunk.subarray(0, end)]));
      else {
        if (start) this.scan(joinBytes([this.carry, chunk.subarray(0, start)]));
        this.scan(chunk.subarray(start, end));
      }
      this.carry = chunk.slice(end);
    } else this.carry = joinBytes([this.carry, chunk]);
    if (this.options.unfinished && this.carry.length > SNIFF_BYTES && this.carry.includes(0))
      this.carry = new Uint8Array(1);
    if (this.carry.length > LIMITS.lineBytes) throw this.error(`the line is longer than ${LIMITS.lineBytes / 1e6} MB`);
  }

  end(): void {
    if (this.options.unfinished && this.dialect && /^\s*[^\s#]/.test(decode(this.carry))) this.dropped.push(this.line);
    else if (this.carry.length) this.scan(joinBytes([this.carry, NEWLINE]));
    this.values = new Float64Array();
  }

  private error(cause: string) {
    return fileError(this.path, cause, this.line);
  }

  /** Steps over the line ending at p. */
  private nextLine(bytes: Uint8Array, p: number): number {
    this.line++;
    return bytes[p] === RETURN && bytes[p + 1] === LINE_FEED ? p + 2 : p + 1;
  }

  /** `bytes` holds whole lines. */
  private scan(bytes: Uint8Array): void {
    if (this.finished || bytes.length === 0) return;
    let p = this.afterReturn && bytes[0] === LINE_FEED ? 1 : 0;
    this.afterReturn = bytes[bytes.length - 1] === RETURN;
    if (this.line === 1) {
      assertText(this.path, bytes);
      if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) p = 3;
    }
    while (!this.dialect && p < bytes.length) {
      const end = lineEnd(bytes, p);
      const text = decode(bytes.subarray(p, end));
      const above = this.preamble.at(-1) ?? '';
      if (isOpen(above) && !text.startsWith('#') && (text.includes('"') || !looksLikeData(text))) {
        this.preamble[this.preamble.length - 1] = `${above} ${text}`;
        p = this.nextLine(bytes, end);
      } else if (looksLikeData(text)) {
        const lines = splitLines(decode(bytes.subarray(p, Math.max(end, p + SNIFF_BYTES))));
        const dialect = sniffDialect(lines.slice(0, 200).filter(looksLikeData));
        if (dialect === 'thousands')
          throw this.error(
            'commas here may be decimal marks or group thousands; save the numbers with a decimal point and no grouping',
          );
        this.dialect = dialect;
        const names = this.options.remarks ? splitHeader(above, dialect) : [];
        for (const [k, name] of isProse(names) ? [] : names.entries()) {
          if (NOTES.test(name)) this.notes.add(k);
          if (NOTES.test(name) || LABELS.test(name)) this.remarks.add(k);
        }
      } else {
        if (/[^\s,;|"]/.test(text)) this.preamble.push(text);
        p = this.nextLine(bytes, end);
      }
    }
    if (this.dialect) this.scanRows(bytes, p, this.dialect);
  }

  private scanRows(bytes: Uint8Array, start: number, dialect: Dialect): void {
    if (this.values.length < bytes.length + this.width)
      this.values = new Float64Array(bytes.length + Math.max(this.width, bytes.length >> 3));
    const { values, notes } = this;
    const hasNotes = notes.size > 0;
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const lastWord = bytes.length - 4;
    const delimiter = dialect.delimiter.charCodeAt(0) || -1;
    const point = (dialect.decimalComma ? ',' : '.').charCodeAt(0);
    const blank = delimiter === TAB ? SPACE : TAB;
    let n = 0;
    for (let p = start; p < bytes.length && !this.finished; p = this.nextLine(bytes, p)) {
      const lineStart = p;
      const first = n;
      let cell = 0;
      for (;;) {
        let c = bytes[p];
        while (c === SPACE || c === blank) c = bytes[++p];
        if (c === LINE_FEED || c === RETURN) break;
        if (c === delimiter) {
          cell++;
          p++;
          continue;
        }
        if (c === HASH || (c === QUOTE && bytes[p + 1] === HASH)) {
          const end = lineEnd(bytes, p);
          const text = decode(bytes.subarray(p, end));
          if (text.search(COMMENT) === text.indexOf('#')) {
            if (n === first) this.comments.push({ row: this.rows, text });
            p = end;
            break;
          }
        }
        while (n - first < cell) values[n++] = Number.NaN;

        if (hasNotes && notes.has(n - first)) {
          p = this.remarkEnd(bytes, p, n - first, dialect);
          values[n++] = Number.NaN;
          continue;
        }
        const tokenStart = p;
        const negative = c === MINUS;
        if (negative || c === PLUS) c = bytes[++p];
        // Up to 15 digits are exact in `head`; later ones go to `tail`.
        let head = 0;
        let tail = 0;
        let tailDigits = 0;
        let pointAt = -1;
        const digitsStart = p;
        for (; ; c = bytes[++p]) {
          const digit = c - ZERO;
          if (digit >= 0 && digit <= 9) {
            if (head < 1e14) head = head * 10 + digit;
            else {
              tail = tail * 10 + digit;
              tailDigits++;
            }
          } else if (c === point && pointAt < 0) {
            pointAt = p;
            // Four digits at a time, while they fit (Lemire 2021).
            for (; p < lastWord && head < 1e11; p += 4) {
              const word = (words.getInt32(p + 1, true) - 0x30303030) | 0;
              if ((word | (word + 0x76767676)) & 0x80808080) break;
              const pairs = (Math.imul(word, 10) + (word >>> 8)) & 0x00ff00ff;
              head = head * 10_000 + ((pairs & 0xff) * 100 + (pairs >>> 16));
            }
          } else break;
        }
        let valid = p - digitsStart > (pointAt < 0 ? 0 : 1);
        let power = pointAt < 0 ? 0 : pointAt + 1 - p;
        if ((c | 32) === 101) {
          c = bytes[++p];
          const downwards = c === MINUS;
          if (downwards || c === PLUS) c = bytes[++p];
          const exponentStart = p;
          let exponent = 0;
          for (; c >= ZERO && c <= ZERO + 9 && exponent < 1000; c = bytes[++p]) exponent = exponent * 10 + (c - ZERO);
          valid &&= p > exponentStart;
          power += downwards ? -exponent : exponent;
        }
        let value = Number.NaN;
        if (valid && (c === SPACE || c === TAB || c === LINE_FEED || c === delimiter || c === RETURN)) {
          if (tailDigits > 0 || power < -22 || power > 22) value = longDecimal(head, tail, tailDigits, power);
          else value = power < 0 ? head / EXACT_POWERS[-power] : head * EXACT_POWERS[power];
        }
        if (!Number.isNaN(value)) values[n++] = negative ? -value : value;
        else {
          const slow = this.readToken(bytes, tokenStart, lineStart, n - first, dialect);
          p = this.position;
          if (slow === undefined) {
            n = first;
            break;
          }
          values[n++] = slow;
        }
      }
      if (n > first) n = this.closeRow(first, n, cell, bytes, lineStart);
    }
    const width = this.options.ragged ? 1 : this.width;
    if (n > 0) this.sink(values, n / width, width);
  }

  /** Checks the row that fills `values` from `first` to `end`, and returns where the next begins. */
  private closeRow(first: number, end: number, delimiters: number, bytes: Uint8Array, lineStart: number): number {
    const length = end - first;
    if (this.width === 0) {
      // Only a header can tell empty last cells from a delimiter that closes each line.
      const named = splitHeader(this.preamble.at(-1) ?? '', this.dialect as Dialect).length;
      this.width = Math.max(length, Math.min(delimiters + 1, named));
      if (this.remarks.has(this.width)) this.width++;
    }
    if (length !== this.width && !this.options.ragged) {
      const lacksRemark = length === this.width - 1 && this.remarks.has(length);
      if (lacksRemark || (length < this.width && delimiters + 1 >= this.width))
        this.values.fill(Number.NaN, end, first + this.width);
      else {
        const text = decode(bytes.subarray(lineStart, Math.min(lineEnd(bytes, lineStart), lineStart + 40))).trim();
        throw this.error(`the row “${text}…” has ${count(length, 'value')}, but earlier rows have ${this.width}`);
      }
    }
    this.rows++;
    return this.options.ragged ? end : first + this.width;
  }

  /** Where a cell of words ends. In quotes it may run over lines; among blanks, only the last column holds several words. */
  private remarkEnd(bytes: Uint8Array, start: number, column: number, { delimiter }: Dialect): number {
    let close = bytes[start] === QUOTE ? bytes.indexOf(QUOTE, start + 1) : -1;
    while (close > 0 && bytes[close + 1] === QUOTE) close = bytes.indexOf(QUOTE, close + 2);
    if (close > 0) {
      this.line += splitLines(decode(bytes.subarray(start, close))).length - 1;
      return close + 1;
    }
    const rest = bytes.subarray(start, lineEnd(bytes, start));
    const isLast = () =>
      column + 1 >= (this.width || splitHeader(this.preamble.at(-1) ?? '', this.dialect as Dialect).length);
    const stop = delimiter ? delimiter.charCodeAt(0) : rest.includes(TAB) ? TAB : isLast() ? LINE_FEED : SPACE;
    return start + (rest.includes(stop) ? rest.indexOf(stop) : rest.length);
  }

  /** A token that the fast path could not settle. Nothing means that the whole line is skipped. */
  private readToken(
    bytes: Uint8Array,
    start: number,
    lineStart: number,
    column: number,
    dialect: Dialect,
  ): number | undefined {
    const { delimiter, decimalComma } = dialect;
    const quoted = bytes[start] === QUOTE;
    const stops = quoted ? [QUOTE] : [SPACE, TAB, HASH, delimiter.charCodeAt(0)];
    let end = start + 1;
    while (!isLineEnd(bytes[end]) && !stops.includes(bytes[end])) end++;
    const token = decode(bytes.subarray(quoted ? start + 1 : start, end)).trim();
    this.position = bytes[end] === QUOTE ? end + 1 : end;
    const commaIsPoint = decimalComma || (quoted && !mayGroupThousands(token));
    const value = parseNumber(commaIsPoint ? token.replace(',', '.') : token);
    if (value !== undefined) return value;
    const stop = this.position;

    this.position = lineEnd(bytes, start);
    const line = decode(bytes.subarray(lineStart, this.position));
    if (!/[^\s,;|"]/.test(line)) return undefined;
    if (token === '') {
      this.position = stop;
      return Number.NaN;
    }
    // Words before a number, as in “about 3”, are a damaged cell and no remark.
    const beginsRemarks = () =>
      this.rows === 0 &&
      /^\p{L}/u.test(token) &&
      !/\s[-+]?[\d.]+\s*$/.test(
        quoted ? token : decode(bytes.subarray(start, this.remarkEnd(bytes, start, column, dialect))),
      );
    if (this.remarks.has(column) || (this.options.remarks && beginsRemarks())) {
      this.remarks.add(column);
      this.position = this.remarkEnd(bytes, start, column, dialect);
      return Number.NaN;
    }
    if (line.includes('\0')) {
      if (!this.options.unfinished) throw this.error('the line holds zero bytes, so the file is damaged');
      this.dropped.push(this.line);
    } else if (this.options.trailingText && !looksLikeData(line)) this.finished = true;
    else throw this.error(`“${token.slice(0, 40)}” is not a number`);
    return undefined;
  }
}
