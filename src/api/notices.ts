// What the engine says beside its results.
export { count, fileError, InputError, listed, messageOf } from '../core/errors';
export { type Progress, uninterrupted } from '../core/job';
export {
  distinct,
  doubtsAmong,
  faultNotice,
  type Notice,
  notice,
  warningsAmong,
  warningsIn,
} from '../core/notices/notice';
export { describeProvenance, provenanceText } from '../core/provenance/describe';
export { Provenance } from '../core/provenance/provenance';
