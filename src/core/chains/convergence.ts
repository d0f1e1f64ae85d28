import { median } from 'd3-array';
import { count } from '../errors';
import type { Checkpoint } from '../job';
import { dot, range, sum } from '../numerics/matrix';
import type { Analysis } from './analysis';
import { type Chain, isMarkov, segments } from './chain';
import { type GelmanRubin, gelmanRubin } from './gelman-rubin';
import { kishSize } from './moments';

export type Grade = 'good' | 'marginal' | 'bad';

export interface Finding {
  grade: Grade;
  text: string;
}

export interface Convergence {
  /** The worst of the findings. */
  grade: Grade;
  headline: string;
  findings: Finding[];
  /** What to do next. Empty if nothing need be done. */
  advice: string;
  /** GetDist's, over the sampled parameters. There is none for one chain or for nested samples. */
  rMinusOne: number | null;
  /** Of the worst sampled parameter. */
  effectiveSize: number;
}

const GOOD_R = 0.03;
const BAD_R = 0.1;
const GOOD_SIZE = 400;
const BAD_SIZE = 100;
/** The usual length for an ensemble, in autocorrelation times. */
const ENSEMBLE_LENGTH = 50;
const PIECES = 4;

const rounded = (value: number) => `${+value.toPrecision(value < 1 ? 2 : 3)}`;
const gradeSize = (size: number): Grade => (size < BAD_SIZE ? 'bad' : size < GOOD_SIZE ? 'marginal' : 'good');

export function worstGrade(findings: readonly Finding[]): Grade {
  return (['bad', 'marginal'] as const).find((grade) => findings.some((finding) => finding.grade === grade)) ?? 'good';
}

/** The sampled parameters that vary and have a value in every row. */
export function sampledIndices(analysis: Analysis): number[] {
  const { parameters } = analysis.chain;
  const usable = (indices: number[]) =>
    indices.filter((i) => !analysis.summary(i).fixed && !analysis.summary(i).missing);
  const sampled = usable(range(0, parameters.length).filter((i) => !parameters[i].derived));
  return sampled.length ? sampled : usable(range(0, parameters.length));
}

function agreement({ rMinusOne, direction }: GelmanRubin, names: string[], between: string): Finding {
  const grade = rMinusOne > BAD_R ? 'bad' : rMinusOne > GOOD_R ? 'marginal' : 'good';
  const leading = range(0, names.length).sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]));
  const worst = leading
    .slice(0, 3)
    .filter((k) => Math.abs(direction[k]) > 0.4 * Math.abs(direction[leading[0]]))
    .map((k) => names[k]);
  const verb = { good: 'agree', marginal: 'nearly agree', bad: 'disagree' }[grade];
  return {
    grade,
    text: `The ${between} ${verb}: R − 1 = ${rounded(rMinusOne)}. They differ most along ${worst.length > 1 ? 'a combination of ' : ''}${worst.join(', ')}.`,
  };
}

/** A chain that sat on one point for much of its length, or that lies far below the others in likelihood. */
function stuckChains(chain: Chain, indices: readonly number[]): Finding[] {
  const { weights, minusLogPosterior } = chain;
  const parts = segments(chain.lengths);
  const probes = indices.slice(0, 3).map((index) => chain.column(index));
  const totals = parts.map(([start, end]) => sum(weights.subarray(start, end)));
  const levels = parts.map(([start, end], c) =>
    minusLogPosterior ? dot(weights.subarray(start, end), minusLogPosterior.subarray(start, end)) / totals[c] : 0,
  );
  const usual = Math.min(median(levels) ?? 0, parts.length === 2 ? Math.min(...levels) : Infinity);
  return parts.flatMap(([start, end], c): Finding[] => {
    let [longest, stay] = [0, 0];
    for (let i = start; i < end; i++) {
      let still = i > start;
      for (let k = 0; still && k < probes.length; k++) still = probes[k][i] === probes[k][i - 1];
      stay = (still ? stay : 0) + weights[i];
      if (stay > longest) longest = stay;
    }
    const share = longest / totals[c];
    if (share > 0.25 && Math.max(end - start, totals[c]) > 200)
      return [
        { grade: 'bad', text: `Chain ${c + 1} is stuck: ${Math.round(100 * share)}% of its weight is on one point.` },
      ];
    const gap = levels[c] - usual;
    return gap > 10 + indices.length
      ? [
          {
            grade: 'bad',
            text: `Chain ${c + 1} is stuck away from the others: its −ln posterior is ${rounded(gap)} higher.`,
          },
        ]
      : [];
  });
}

function weightedVerdict({ weights, sampler }: Chain): Convergence {
  const effectiveSize = kishSize(weights);
  const grade = gradeSize(effectiveSize);
  const size = count(Math.round(effectiveSize), 'effective sample');
  const kind = sampler === 'nested' ? 'nested' : 'independent';
  return {
    grade,
    headline: {
      good: `Enough samples: ${size}`,
      marginal: `Few samples: ${size}`,
      bad: `Too few samples: only ${size}`,
    }[grade],
    findings: [
      { grade, text: `The weights of the ${count(weights.length, 'row')} are worth ${size}.` },
      { grade: 'good', text: `These are ${kind} samples, so burn-in, R − 1 and autocorrelation do not apply.` },
    ],
    advice:
      grade === 'good'
        ? ''
        : `Limits and contours are ${grade === 'bad' ? 'not reliable' : 'noisy'}. ${sampler === 'nested' ? 'Run again with more live points.' : 'Draw more samples.'}`,
    rMinusOne: null,
    effectiveSize,
  };
}

export async function convergenceOf(analysis: Analysis, checkpoint: Checkpoint): Promise<Convergence> {
  const { chain } = analysis;
  if (!isMarkov(chain.sampler)) return weightedVerdict(chain);
  await analysis.forAll(analysis.summary, checkpoint);
  const indices = sampledIndices(analysis);
  const names = indices.map((index) => chain.parameters[index].name);
  const sizes: number[] = [];
  for (const index of indices) {
    await checkpoint('Checking convergence', sizes.length / indices.length);
    sizes.push(analysis.marginal(index).effectiveSize);
  }
  const effectiveSize = indices.length ? Math.min(...sizes) : 0;
  const rows = chain.weights.length;
  const lone = chain.lengths.length === 1;
  const pieces = range(0, PIECES).map((k) => Math.floor(((k + 1) * rows) / PIECES) - Math.floor((k * rows) / PIECES));
  const test = gelmanRubin(lone && rows >= 4 * PIECES ? { ...chain, lengths: pieces } : chain, indices);

  const findings = stuckChains(chain, indices);
  const stuck = findings.length > 0;
  const between = lone
    ? 'four quarters of the one chain'
    : `${chain.lengths.length} ${chain.sampler === 'ensemble' ? 'walkers' : 'chains'}`;
  findings.push(
    test
      ? agreement(test, names, between)
      : {
          grade: 'marginal',
          text: 'R − 1 is undefined: there are too few rows, or some sampled parameters are exact combinations of others.',
        },
  );
  const slowest = names[sizes.indexOf(effectiveSize)];
  findings.push({
    grade: gradeSize(effectiveSize),
    text: `${slowest ? `The slowest parameter, ${slowest}, has` : 'No parameter varies, so there are'} ${count(Math.round(effectiveSize), 'effective sample')}.`,
  });
  let factor = Math.max(GOOD_SIZE / effectiveSize, (test?.rMinusOne ?? 0) / GOOD_R);
  if (chain.sampler === 'ensemble') {
    const times = effectiveSize / chain.lengths.length;
    const grade = times < ENSEMBLE_LENGTH / 5 ? 'bad' : times < ENSEMBLE_LENGTH ? 'marginal' : 'good';
    findings.push({
      grade,
      text: `Walkers influence one another, so R − 1 is only a guide. Each has run ${rounded(times)} autocorrelation times; ${ENSEMBLE_LENGTH} is the usual aim.`,
    });
    factor = Math.max(factor, ENSEMBLE_LENGTH / times);
  }
  const grade = worstGrade(findings);
  const longer =
    factor > 1 && factor < Infinity
      ? `Run ${factor > 30 ? 'much longer' : `about ${Math.ceil(factor)} times as long`}.`
      : '';
  const remedies = [
    stuck && 'Restart or leave out the stuck chain.',
    longer,
    grade === 'bad' && 'Look at the traces: a drift needs more burn-in, and slow wandering needs a better proposal.',
  ];
  return {
    grade,
    headline: {
      good: 'Converged',
      marginal: 'Nearly converged: means are usable, but the tails are not settled',
      bad: 'Not converged',
    }[grade],
    findings,
    advice: grade === 'good' ? '' : remedies.filter(Boolean).join(' '),
    rMinusOne: lone ? null : (test?.rMinusOne ?? null),
    effectiveSize,
  };
}
