/** A fault in what the user supplied. Its message is shown as it stands. */
export class InputError extends Error {
  override name = 'InputError';
}

export function fileError(path: string, cause: string, line?: number): InputError {
  return new InputError(`${path}${line === undefined ? '' : `, line ${line}`}: ${cause}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Something that a reader or an analysis assumed (info), or that puts its result in doubt (warning). */
export interface Notice {
  level: 'info' | 'warning';
  text: string;
}

export const info = (text: string): Notice => ({ level: 'info', text });
export const warning = (text: string): Notice => ({ level: 'warning', text });

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

const MOST_LISTED = 8;

export const listed = (items: readonly (string | number)[]) =>
  items.slice(0, MOST_LISTED).join(', ') +
  (items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : '');
