import { fileError, messageOf } from '../../errors';
import { LIMITS } from '../../limits';
import { readText, type SourceFile, splitLines } from '../files';

/** Unknown tags, such as Python's, are read as plain values. Nothing is run. */
export async function readYaml(file: SourceFile): Promise<unknown> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(await readText(file), { merge: true, uniqueKeys: false, logLevel: 'error' });
  const [problem] = document.errors;
  if (problem) throw fileError(file.path, problem.message.replace(/ at line [\s\S]*/, ''), problem.linePos?.[0].line);
  try {
    return document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    throw fileError(file.path, messageOf(error));
  }
}

export interface Setting {
  value: string;
  line: number;
}

/** `key = value` lines, by lower-case key. */
export async function readIni(file: SourceFile): Promise<Map<string, Setting>> {
  const settings = new Map<string, Setting>();
  splitLines(await readText(file)).forEach((text, index) => {
    const match = /^([^#=]+)=([^#]*)/.exec(text);
    if (match) settings.set(match[1].trim().toLowerCase(), { value: match[2].trim(), line: index + 1 });
  });
  return settings;
}

export const isTrue = (text: string | undefined) => /^(t|true|1)$/i.test(text ?? '');

/** Looks into a sampler's settings, which are loosely typed and mostly do not concern us. */
export function field(node: unknown, ...keys: (string | number)[]): unknown {
  return keys.reduce(
    (inner, key) => (inner && Object.hasOwn(inner, key) ? (inner as Record<string, unknown>)[key] : undefined),
    node,
  );
}

/** JSON as Python writes it, with NaN and Infinity, which become null. */
export async function readPythonJson(file: SourceFile): Promise<unknown> {
  const text = (await readText(file)).replace(
    /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g,
    (_, quoted?: string) => quoted ?? 'null',
  );
  try {
    return JSON.parse(text);
  } catch (error) {
    throw fileError(file.path, `is not valid JSON: ${messageOf(error)}`);
  }
}
