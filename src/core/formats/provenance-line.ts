// Provenance as one line of another program's file.
import { fileError, messageOf } from '../errors';
import { type Notice, notice } from '../notices/notice';
import { Provenance } from '../provenance/provenance';
import { validate } from '../validate';

/** JSON in ASCII, without the marks for a comment or a variable in an ini file. */
export const provenanceLine = (provenance: Provenance) =>
  JSON.stringify(provenance).replace(
    /[^ -~]|[#$]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export function parseProvenance(path: string, text: string, line?: number): Provenance {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw fileError(path, `its provenance is not valid JSON: ${messageOf(error)}`, line);
  }
  return validate(Provenance, value, path, 'provenance');
}

/** How 0.1.0 worded the warnings that a figure repeats. It stored no codes. */
const WORDED_IN_FIRST_RELEASE = [
  [/simulated/i, 'simulated'],
  [/covariance is a stand-in/, 'stand-in-covariance'],
  [/release is a stand-in/, 'stand-in-release'],
  [/(Poor|Unreliable) fit/, 'failed-fit'],
] as const;

export function migratedNotice({ level, text }: Pick<Notice, 'level' | 'text'>): Notice {
  if (level === 'info') return notice('stored-remark', { text });
  const code = WORDED_IN_FIRST_RELEASE.find(([wording]) => wording.test(text))?.[1];
  return code ? { code, level, text } : notice('stored-warning', { text });
}
