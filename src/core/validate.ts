import type { z } from 'zod';
import { fileError } from './errors';

export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  path: string,
  where = '',
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw fileError(path, `${[where, issue.path.join('.'), issue.message].filter(Boolean).join(': ')}`);
}
