import type { Notice, NoticeCode } from '../notices/notice';

const STAMPS: Partial<Record<NoticeCode, string>> = {
  simulated: 'Simulated data',
  'simulated-chain': 'Simulated data',
  'stand-in-covariance': 'Stand-in covariance',
  'stand-in-release': 'VSA is a 2004 stand-in',
  'failed-fit': 'From a fit that failed its checks',
  'emulator-edge': 'Cut at the emulator’s edge',
  uncorrected: 'Not corrected to the exact likelihood',
  'lite-misfit': 'The model does not fit the data',
};

/** What a figure must say of its data, wherever it goes. */
export function stampsFor(notices: readonly Notice[]): string[] {
  const stamps = Object.entries(STAMPS).filter(([stamped]) => notices.some(({ code }) => code === stamped));
  return [...new Set(stamps.map(([, stamp]) => stamp))];
}

export const isSimulated = (notices: readonly Notice[]) =>
  notices.some(({ code }) => STAMPS[code] === STAMPS.simulated);
