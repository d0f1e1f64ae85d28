// What the package exports in both Node and a browser.
import type { Notice } from '../core/notices/notice';
import type { Input } from './inputs';

export { InputError } from '../core/errors';
export { describeProvenance } from '../core/provenance/describe';
export type { Provenance } from '../core/provenance/provenance';
export type { Kind, Request } from './requests';
export type { Result, RunOptions, Session } from './session';
export type { Input, Notice };

/** What some files hold, and what was said of the rest. */
export interface Opened {
  drop: string;
  inputs: Input[];
  notices: Notice[];
}
