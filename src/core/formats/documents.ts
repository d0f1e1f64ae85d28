import { fileError, messageOf } from '../errors';
import { validate } from '../validate';
import { z } from '../zod';

/** Lists of numbers stay on one line. */
export const prettyJson = (value: unknown) =>
  `${JSON.stringify(value, null, 2).replace(/\[\n[-+\d.e,\s]*\]/g, (list) => list.replace(/\s/g, '').replaceAll(',', ', '))}\n`;

/** Takes a document of one version to the next. */
export type Migration = (document: unknown, path: string) => unknown;

/** One of our JSON documents, brought to the newest version. It is refused if a later release wrote it. */
export function parseDocument(path: string, text: string, format: string, migrations: readonly Migration[]): unknown {
  const newest = migrations.length + 1;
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
  return migrations.slice(version - 1).reduce((document, migrate) => migrate(document, path), value);
}
