/** A fault in what the user supplied. Its message is shown as it stands. */
export class InputError extends Error {
  override name = 'InputError';

  /** `missing` names a file that would mend it. */
  constructor(
    message: string,
    readonly details: { line?: number; missing?: string } = {},
  ) {
    super(message);
  }
}

export function fileError(path: string, cause: string, line?: number): InputError {
  return new InputError(`${path}${line === undefined ? '' : `, line ${line}`}: ${cause}`, { line });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

const MOST_LISTED = 8;

export const listed = (items: readonly (string | number)[]) =>
  items.slice(0, MOST_LISTED).join(', ') +
  (items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : '');
