import { InputError, messageOf } from '../errors';
import { CHAIN_NOTICES } from './chains';
import { DATA_NOTICES } from './data';
import { INFERENCE_NOTICES } from './inference';
import { READING_NOTICES } from './reading';
import type { Level, Wording } from './wording';

const WORDINGS = { ...READING_NOTICES, ...CHAIN_NOTICES, ...DATA_NOTICES, ...INFERENCE_NOTICES };

export type NoticeCode = keyof typeof WORDINGS;

/** Programs go by `code` and `values`. `text` is for people. */
export interface Notice {
  code: NoticeCode;
  level: Level;
  text: string;
  values?: Record<string, unknown>;
}

export const isNoticeCode = (code: unknown): code is NoticeCode =>
  typeof code === 'string' && Object.hasOwn(WORDINGS, code);

export function notice<Code extends NoticeCode>(
  code: Code,
  ...values: Parameters<(typeof WORDINGS)[Code]['word']>
): Notice {
  const { level, word } = WORDINGS[code] as Wording<unknown[]>;
  return { code, level, text: word(...values), values: values[0] };
}

/** A fault that spoils one file and leaves the rest usable. */
export function faultNotice(error: unknown): Notice {
  const { line, missing } = error instanceof InputError ? error.details : {};
  return notice('unreadable', { message: messageOf(error), line, missing });
}

export const warningsAmong = (notices: readonly Notice[]) => notices.filter(({ level }) => level === 'warning');

/** Warnings that put a result's numbers in doubt. They stand beside its verdict. */
const DOUBTS: NoticeCode[] = [
  'approximate-best-fit',
  'emulator-edge',
  'failed-fit',
  'lite-misfit',
  'model-assumed',
  'models-differ',
  'overlap-unknown',
  'prior-in-fits',
  'priors-disagree',
  'step-limit',
];

export const doubtsAmong = (notices: readonly Notice[]) =>
  distinct(notices.filter(({ code }) => DOUBTS.includes(code)));

export const distinct = (notices: readonly Notice[]) => [...new Map(notices.map((each) => [each.text, each])).values()];

export const warningsIn = (notices: readonly Notice[]) => warningsAmong(notices).map(({ text }) => text);
