import { count } from '../errors';
import type { Panel } from './panel-distance';

export interface Verdict {
  /** A fit that is not good says so in every export. */
  good: boolean;
  sentence: string;
  /** The verdict in a few words, if it is not good. */
  stamp?: string;
}

/** Whether the curve falls, between two peaks, below half of the lower one. Peaks under a tenth of the highest do not count. */
export function hasTwoModes(profile: Float64Array): boolean {
  let [peak, valley] = [0, Infinity];
  for (const value of profile.filter((_, p) => p % 2)) {
    if (value > 0.1 && valley < 0.5 * Math.min(peak, value)) return true;
    if (value > peak) [peak, valley] = [value, value];
    else if (peak > 0.1) valley = Math.min(valley, value);
  }
  return false;
}

export interface Evidence {
  panels: Panel[];
  distance: number;
  noise: number;
  effectiveSize: number;
  parameters: number;
  /** Parameters whose own distribution has two modes. */
  bimodal: string[];
  unconverged: boolean;
  automatic: boolean;
}

export function verdictOf({
  panels,
  distance,
  noise,
  effectiveSize,
  parameters,
  bimodal,
  unconverged,
  automatic,
}: Evidence): Verdict {
  const figures = `the largest panel distance is ${distance.toFixed(3)}, where noise alone gives about ${noise.toFixed(3)}`;
  const poor = panels.filter((panel) => panel.poor).sort((a, b) => b.distance - a.distance);
  const fail = (stamp: string, why: string) => ({ good: false, stamp, sentence: `${stamp}: ${why}` });
  if (bimodal.length && effectiveSize >= 50)
    return fail(
      'Poor fit',
      `the chain has two modes in ${bimodal.slice(0, 3).join(', ')}, and one Gaussian cannot describe them.`,
    );
  if (effectiveSize < Math.max(50, 10 * parameters)) {
    return fail(
      'Unreliable fit',
      `${count(Math.round(effectiveSize), 'effective sample')} are too few to fit ${count(parameters, 'parameter')}.`,
    );
  }
  if (poor.length) {
    const [{ x, y }] = poor;
    return fail(
      `Poor fit in ${poor.length} of ${count(panels.length, 'panel')}, worst for ${x === y ? x : `${x} and ${y}`}`,
      `${figures}.${automatic ? '' : ' Try the automatic map.'}`,
    );
  }
  if (unconverged) return fail('Unreliable fit', `it follows the chain, but the chain has not converged.`);
  return { good: true, sentence: `Good fit: ${figures}.` };
}
