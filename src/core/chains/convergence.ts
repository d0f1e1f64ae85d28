// The one verdict on a run, for every screen and command.
import { median } from 'd3-array';
import { count } from '../errors';
import type { Checkpoint } from '../job';
import { range } from '../numerics/matrix';
import type { Analysis } from './analysis';
import { frozenParameters, leaveOut, lossOfWeight, shortChains, stuckChains } from './causes';
import { type Chain, filterRows, isMarkov, numbersOf } from './chain';
import { type Cause, type Finding, type Grade, listed, rounded, worstGrade } from './findings';
import { chanceOf, gelmanRubin, independentOf } from './gelman-rubin';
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

const GOOD_R = 0.03;
const BAD_R = 0.1;
/** Those two allow for what chance gives this many parameters. */
const USUAL_PARAMETERS = 10;
const GOOD_SIZE = 400;
const BAD_SIZE = 100;
/** The usual length for an ensemble, in autocorrelation times. */
const ENSEMBLE_LENGTH = 50;
const PIECES = 4;

const gradeSize = (size: number): Grade => (size < BAD_SIZE ? 'bad' : size < GOOD_SIZE ? 'marginal' : 'good');

/** The sampled parameters that vary and have a value in every row. */
export function sampledIndices(analysis: Analysis): number[] {
  const { parameters } = analysis.chain;
  const usable = (indices: number[]) =>
    indices.filter((i) => !analysis.summary(i).fixed && !analysis.summary(i).missing);
  const sampled = usable(range(0, parameters.length).filter((i) => !parameters[i].derived));
  return sampled.length ? sampled : usable(range(0, parameters.length));
}

/** The chains' lengths or, for a lone chain, those of its quarters. */
export function comparedLengths({ lengths }: Chain): number[] {
  const [rows] = lengths;
  if (lengths.length > 1 || rows < 4 * PIECES) return lengths;
  return range(0, PIECES).map((k) => Math.floor(((k + 1) * rows) / PIECES) - Math.floor((k * rows) / PIECES));
}

interface Agreement extends Finding {
  rMinusOne?: number;
  /** R − 1 less what chance adds in many dimensions. */
  excess?: number;
  /** It is over all the parameters that were asked for. */
  whole?: boolean;
}

/** `size` is a typical parameter's effective number of samples. */
function agreementOf(chain: Chain, asked: readonly number[], size: number): Agreement {
  const compared = { ...chain, lengths: comparedLengths(chain) };
  const chains = compared.lengths.length;
  const tooFew: Agreement = {
    grade: 'marginal',
    text: `R − 1 is undefined: there are too few rows for ${count(asked.length, 'parameter')}.`,
  };
  if (chains < 2 || chain.weights.length < asked.length + chains) return tooFew;
  let [indices, test] = [asked, gelmanRubin(compared, asked)];
  if (!test) test = gelmanRubin(compared, (indices = independentOf(compared, asked)));
  if (!test) return tooFew;

  const { rMinusOne, direction } = test;
  const nameOf = (index: number) => chain.parameters[index].name;
  const allowance =
    1.25 * Math.max(0, chanceOf(indices.length, chains, size) - chanceOf(USUAL_PARAMETERS, chains, size));
  const excess = rMinusOne - allowance;
  const grade = excess > BAD_R ? 'bad' : excess > GOOD_R ? 'marginal' : 'good';
  const leading = range(0, indices.length).sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]));
  const worst = leading.slice(0, 3).filter((k) => Math.abs(direction[k]) > 0.4 * Math.abs(direction[leading[0]]));
  const between =
    chain.lengths.length === 1
      ? 'four quarters of the one chain'
      : `${chains} ${chain.sampler === 'ensemble' ? 'walkers' : 'chains'}`;
  const verb = { good: 'agree', marginal: 'nearly agree', bad: 'disagree' }[grade];
  const dependent = asked.filter((index) => !indices.includes(index)).map(nameOf);
  const text = [
    `The ${between} ${verb}: R − 1 = ${rounded(rMinusOne)}.`,
    allowance > GOOD_R / 3 &&
      `With ${indices.length} parameters, chance alone gives about ${rounded(chanceOf(indices.length, chains, size))}.`,
    `They differ most along ${worst.length > 1 ? 'a combination of ' : ''}${worst.map((k) => nameOf(indices[k])).join(', ')}.`,
    dependent.length > 0 && `Left out of this, as exact combinations of the others: ${listed(dependent)}.`,
  ];
  return { grade, text: text.filter(Boolean).join(' '), rMinusOne, excess, whole: dependent.length === 0 };
}

const remediesOf = (findings: readonly (Finding | Cause)[]) => [
  ...new Set(findings.flatMap((own) => ('remedy' in own ? own.remedy : []))),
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

/** R − 1 counts every chain equally, so short trials can spoil it for long chains that agree. */
function trialChains(chain: Chain, indices: readonly number[], size: number, all: Agreement): Cause[] {
  const short = all.grade === 'good' ? [] : shortChains(chain);
  if (short.length === 0) return [];
  const long = agreementOf(
    filterRows(chain, (_, c) => !short.includes(c)),
    indices,
    size,
  );
  if (long.rMinusOne === undefined || long.rMinusOne > 0.5 * (all.rMinusOne ?? Infinity)) return [];
  const numbers = listed(short.map((c) => numbersOf(chain)[c]));
  const which = short.length > 1 ? `Chains ${numbers} are` : `Chain ${numbers} is`;
  const text = `${which} much shorter than the rest. The rest alone have R − 1 = ${rounded(long.rMinusOne)}.`;
  return [{ grade: all.grade, text, remedy: leaveOut(chain, short) }];
}

export async function convergenceOf(analysis: Analysis, checkpoint: Checkpoint): Promise<Convergence> {
  const { chain } = analysis;
  if (chain.sampler === 'grid') return gridVerdict(chain);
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
  const measures: Finding[] = [
    agreement,
    {
      grade: gradeSize(effectiveSize),
      text: `${slowest ? `The slowest parameter, ${slowest}, has` : 'No parameter moves, so there are'} ${count(Math.round(effectiveSize), 'effective sample')}.`,
    },
  ];
  let factor = Math.max(GOOD_SIZE / effectiveSize, (agreement.excess ?? 0) / GOOD_R);
  if (chain.sampler === 'ensemble') {
    const times = effectiveSize / chain.lengths.length;
    measures.push({
      grade: times < ENSEMBLE_LENGTH / 5 ? 'bad' : times < ENSEMBLE_LENGTH ? 'marginal' : 'good',
      text: `Walkers influence one another, so R − 1 is only a guide. Each has run ${rounded(times)} autocorrelation times; ${ENSEMBLE_LENGTH} is the usual aim.`,
    });
    factor = Math.max(factor, ENSEMBLE_LENGTH / times);
  }
  causes.push(
    ...lossOfWeight(chain, worstGrade(measures)),
    ...stuckChains(chain, indices),
    ...trialChains(chain, indices, typicalSize, agreement),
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

export const describeVerdict = ({ headline, findings, advice }: Convergence) =>
  [`${headline}.`, ...findings.map(({ text }) => text), advice].filter(Boolean).join('\n  ');
