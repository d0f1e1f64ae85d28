import type { Notice } from '../errors';

const STAMPS: [RegExp, string][] = [
  [/simulated/i, 'Simulated data'],
  [/covariance is a stand-in/i, 'Stand-in covariance'],
  [/release is a stand-in/i, 'VSA is a 2004 stand-in'],
  [/(Poor|Unreliable) fit/, 'From a fit that failed its checks'],
];

/** What a figure must say of its data, wherever it goes. */
export function stampsFor(notices: readonly Notice[]): string[] {
  return STAMPS.filter(([pattern]) => notices.some(({ level, text }) => level === 'warning' && pattern.test(text))).map(
    ([, stamp]) => stamp,
  );
}
