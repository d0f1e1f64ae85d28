import { prettyJson } from '../api/files';
import type { Notice, Progress } from '../api/notices';

const CLEAR_LINE = '\r\x1b[K';
let [lastShown, showing] = [performance.now(), false];

/** Text from a file must not drive the terminal. */
const printable = (text: string) => text.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD');

function clearProgress(): void {
  if (showing) process.stderr.write(CLEAR_LINE);
  showing = false;
}

/** On a terminal, one line that is rewritten. In a log, a line every few seconds. */
export function showProgress({ stage, fraction }: Progress): void {
  const { isTTY } = process.stderr;
  if (performance.now() - lastShown < (isTTY ? 200 : 5000)) return;
  lastShown = performance.now();
  const text = printable(`${stage}${fraction === undefined ? '…' : ` ${Math.round(100 * fraction)}%`}`);
  process.stderr.write(isTTY ? CLEAR_LINE + text : `${text}\n`);
  showing = isTTY;
}

export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${printable(text.trimEnd())}\n`);
}

export const printJson = (value: object) => print(prettyJson(value));

export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${printable(text)}\n`);
}

export function showNotices(notices: readonly Notice[]): void {
  for (const line of new Set(notices.map(({ level, text }) => `${level === 'warning' ? 'Warning' : 'Note'}: ${text}`)))
    tell(line);
}
