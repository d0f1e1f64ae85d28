import { fileError, messageOf } from '../errors';
import { validate } from './text/schema';
import { z } from './text/zod';

/** Lists of numbers stay on one line. */
export const prettyJson = (value: unknown) =>
  `${JSON.stringify(value, null, 2).replace(/\[\n[-+\d.e,\s]*\]/g, (list) => list.replace(/\s/g, '').replaceAll(',', ', '))}\n`;

/** One of our JSON documents, refused if a later release wrote it. */
export function parseDocument(path: string, text: string, format: string, newest: number): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw fileError(path, `is not valid JSON: ${messageOf(error)}`);
  }
  const { version } = validate(
    z.object({ format: z.literal(format), version: z.number().int().positive() }),
    value,
    path,
  );
  if (version > newest)
    throw fileError(
      path,
      `is of version ${version}, from a later release of normalite; this one reads up to version ${newest}`,
    );
  return value;
}
