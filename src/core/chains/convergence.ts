// The one verdict on a run, for every screen and command.
import { median } from 'd3-array';
import { count } from '../errors';
import type { Checkpoint } from '../job';
import type { Notice } from '../notices/notice';
import { range } from '../numerics/matrix';
import { agreementOf, GOOD_R, oddChains, widthsOf } from './agreement';
import type { Analysis } from './analysis';
import { frozenParameters, lossOfWeight, sortedRows, stuckChains } from './causes';
import { type Chain, isMarkov } from './chain';
import { type Cause, type Finding, type Grade, rounded, worstGrade } from './findings';
import { judgeGrid } from './grid-verdict';
import { kishSize } from './moments';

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

const GOOD_SIZE = 400;
const BAD_SIZE = 100;
/** The usual length for an ensemble, in autocorrelation times. */
const ENSEMBLE_LENGTH = 50;

const gradeSize = (size: number): Grade => (size < BAD_SIZE ? 'bad' : size < GOOD_SIZE ? 'marginal' : 'good');

/** The sampled parameters that vary and have a value in every row. */
export function sampledIndices(analysis: Analysis): number[] {
  const { parameters } = analysis.chain;
  const usable = (indices: number[]) =>
    indices.filter((i) => !analysis.summary(i).fixed && !analysis.summary(i).missing);
  const sampled = usable(range(0, parameters.length).filter((i) => !parameters[i].derived));
  return sampled.length ? sampled : usable(range(0, parameters.length));
}

const remediesOf = (findings: readonly (Finding | Cause)[]) => [
  ...new Set(findings.flatMap((finding) => ('remedy' in finding ? finding.remedy : []))),
];
const plain = (findings: readonly Finding[]) => findings.map(({ grade, text }) => ({ grade, text }));

function gridVerdict(chain: Chain): Convergence {
  const findings = judgeGrid(chain);
  const grade = worstGrade(findings);
  return {
    grade,
    headline: {
      good: 'The grid resolves the posterior',
      marginal: 'The grid is coarse: means are usable, but limits are rough',
      bad: 'The grid is too coarse',
    }[grade],
    findings: plain(findings),
    advice: remediesOf(findings).join(' '),
    rMinusOne: null,
    effectiveSize: kishSize(chain.weights),
  };
}

function weightedVerdict(chain: Chain): Convergence {
  const { weights, sampler } = chain;
  const effectiveSize = kishSize(weights);
  const grade = gradeSize(effectiveSize);
  const size = count(Math.round(effectiveSize), 'effective sample');
  const causes = lossOfWeight(chain, grade);
  const more = sampler === 'nested' ? 'Run again with more live points.' : 'Draw more samples.';
  return {
    grade,
    headline: {
      good: `Enough samples: ${size}`,
      marginal: `Few samples: ${size}`,
      bad: `Too few samples: only ${size}`,
    }[grade],
    findings: [
      ...(causes.length
        ? plain(causes)
        : [{ grade, text: `The weights of the ${count(weights.length, 'row')} are worth ${size}.` }]),
      { grade: 'good', text: `These are ${sampler} samples, so burn-in, R − 1 and autocorrelation do not apply.` },
    ],
    advice:
      grade === 'good'
        ? ''
        : `Limits and contours are ${grade === 'bad' ? 'not reliable' : 'noisy'}. ${remediesOf(causes)[0] ?? more}`,
    rMinusOne: null,
    effectiveSize,
  };
}

export async function convergenceOf(analysis: Analysis, checkpoint: Checkpoint): Promise<Convergence> {
  const { chain } = analysis;
  if (chain.sampler === 'grid') return gridVerdict(analysis.given);
  if (!isMarkov(chain.sampler)) return weightedVerdict(chain);
  await analysis.forAll(analysis.summary, checkpoint);
  const sampled = sampledIndices(analysis);
  const { frozen, causes } = frozenParameters(chain, sampled);
  const indices = sampled.filter((index) => !frozen.includes(index));
  const sizes: number[] = [];
  for (const index of indices) {
    await checkpoint('Checking convergence', sizes.length / indices.length);
    sizes.push(analysis.correlation(index).effectiveSize);
  }
  const [effectiveSize, typicalSize] = [indices.length ? Math.min(...sizes) : 0, median(sizes) ?? 0];
  const slowest = chain.parameters[indices[sizes.indexOf(effectiveSize)]]?.name;
  const agreement = agreementOf(chain, indices, typicalSize);
  const widths = widthsOf(chain, indices, agreement);
  const measures: Finding[] = [
    agreement,
    ...(widths ? [widths] : []),
    {
      grade: gradeSize(effectiveSize),
      text: `${slowest ? `The slowest parameter, ${slowest}, has` : 'No parameter moves, so there are'} ${count(Math.round(effectiveSize), 'effective sample')}.`,
    },
  ];
  let factor = Math.max(GOOD_SIZE / effectiveSize, ((widths ?? agreement).excess ?? 0) / GOOD_R);
  if (chain.sampler === 'ensemble') {
    const times = effectiveSize / chain.lengths.length;
    measures.push({
      grade: times < ENSEMBLE_LENGTH / 5 ? 'bad' : times < ENSEMBLE_LENGTH ? 'marginal' : 'good',
      text: `Walkers influence one another, so R − 1 is only a guide. Each has run ${rounded(times)} autocorrelation times; ${ENSEMBLE_LENGTH} is the usual aim.`,
    });
    factor = Math.max(factor, ENSEMBLE_LENGTH / times);
  }
  const stuck = stuckChains(chain, indices);
  causes.push(
    ...lossOfWeight(chain, worstGrade(measures)),
    ...sortedRows(chain, indices),
    ...(stuck.length ? stuck : oddChains(chain, indices, typicalSize, widths ?? agreement)),
  );

  const grade = worstGrade([...causes, ...measures]);
  const longer = factor > 1 && factor <= 30 ? `Run about ${Math.ceil(factor)} times as long.` : 'Run much longer.';
  const traces = 'Look at the traces: a drift needs more burn-in, and slow wandering needs a better proposal.';
  const remedies = causes.length ? remediesOf(causes) : { good: [], marginal: [longer], bad: [longer, traces] }[grade];
  return {
    grade,
    headline: {
      good: 'Converged',
      marginal: 'Nearly converged: means are usable, but the tails are not settled',
      bad: 'Not converged',
    }[grade],
    findings: plain([...causes, ...measures]),
    advice: remedies.join(' '),
    rMinusOne:
      chain.lengths.length > 1 && agreement.whole && frozen.length === 0 ? (agreement.rMinusOne ?? null) : null,
    effectiveSize,
  };
}

/** Chains may agree on a posterior that is not the one that was asked for. */
export function unlessUnfinished(verdict: Convergence, notices: readonly Notice[]): Convergence {
  const unfinished = notices.find(({ code }) => code === 'uncorrected');
  if (!unfinished) return verdict;
  return {
    ...verdict,
    grade: 'bad',
    headline: 'Unfinished',
    findings: [{ grade: 'bad', text: unfinished.text }, ...verdict.findings],
    advice: 'Continue the run.',
  };
}

export const describeVerdict = ({ headline, findings, advice }: Convergence) =>
  [`${headline}.`, ...findings.map(({ text }) => text), advice].filter(Boolean).join('\n  ');
