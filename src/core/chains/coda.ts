// The two tests that Chu et al. (2003) ran, with the conventions of R's coda package. A series has one value a step.
import { quantile } from 'd3-array';
import { range, sum } from '../numerics/matrix';
import { normalQuantile } from '../numerics/special';

export interface RafteryLewis {
  burnIn: number;
  /** Steps needed, burn-in included. */
  total: number;
  /** Steps needed if they were independent. */
  minimum: number;
  dependence: number;
}

/** Counts of each pattern of `length` successive states, the earliest as the highest bit. */
function patterns(states: Uint8Array, thin: number, length: number): Float64Array {
  const counts = new Float64Array(1 << length);
  for (let i = 0, pattern = 0; i < states.length; i += thin) {
    pattern = ((pattern << 1) | states[i]) & (counts.length - 1);
    if (i >= (length - 1) * thin) counts[pattern]++;
  }
  return counts;
}

/** Whether the BIC prefers a first-order Markov chain to a second-order one. */
function isFirstOrder(triples: Float64Array): boolean {
  let deviance = 0;
  triples.forEach((count, pattern) => {
    const leading = triples[pattern & 6] + triples[pattern | 1];
    const trailing = triples[pattern & 3] + triples[pattern | 4];
    const middle = sum([0, 1, 4, 5].map((rest) => triples[rest | (pattern & 2)]));
    if (count) deviance += 2 * count * Math.log((count * middle) / (leading * trailing));
  });
  return deviance < 2 * Math.log(sum(triples));
}

/** Raftery & Lewis (1992): steps needed to find the quantile q to ± `accuracy` with probability 0.95. Nothing if the series is too short to say. */
export function rafteryLewis(series: Float64Array, q = 0.025, accuracy = 0.005): RafteryLewis | undefined {
  const precision = (normalQuantile(0.975) / accuracy) ** 2;
  const minimum = Math.ceil(q * (1 - q) * precision);
  if (series.length < minimum) return undefined;
  const threshold = quantile(series, q) as number;
  const states = new Uint8Array(series.length);
  for (let i = 0; i < series.length; i++) states[i] = series[i] <= threshold ? 1 : 0;
  let thin = 1;
  while (thin < series.length / 10 && !isFirstOrder(patterns(states, thin, 3))) thin++;
  const [stayOut, enter, leave, stayIn] = patterns(states, thin, 2);
  const [alpha, beta] = [enter / (stayOut + enter), leave / (leave + stayIn)];
  const burnIn =
    thin * Math.ceil(Math.log((0.001 * (alpha + beta)) / Math.max(alpha, beta)) / Math.log(Math.abs(1 - alpha - beta)));
  const total = burnIn + thin * Math.ceil(((2 - alpha - beta) * alpha * beta * precision) / (alpha + beta) ** 3);
  return total > 0 && total < Infinity ? { burnIn, total, minimum, dependence: total / minimum } : undefined;
}

/** The spectral density at zero frequency, from the Yule–Walker autoregression of lowest AIC (Levinson–Durbin). */
function spectrumAtZero(series: Float64Array): number {
  const n = series.length;
  const mean = sum(series) / n;
  const centred = series.map((value) => value - mean);
  const covariances = range(0, Math.min(n - 1, Math.floor(10 * Math.log10(n))) + 1).map((lag) => {
    let total = 0;
    for (let i = lag; i < n; i++) total += centred[i] * centred[i - lag];
    return total / n;
  });
  let coefficients: number[] = [];
  let variance = covariances[0];
  let best = { aic: n * Math.log(variance), density: (variance * n) / (n - 1) };
  for (let order = 1; order < covariances.length; order++) {
    const previous = coefficients;
    const reflection =
      (covariances[order] - sum(previous.map((value, k) => value * covariances[order - 1 - k]))) / variance;
    coefficients = [...previous.map((value, k) => value - reflection * previous[order - 2 - k]), reflection];
    variance *= 1 - reflection ** 2;
    const aic = n * Math.log(variance) + 2 * order;
    if (aic < best.aic) best = { aic, density: (variance * n) / (n - order - 1) / (1 - sum(coefficients)) ** 2 };
  }
  return best.density;
}

/** K_¼(x) = ∫ exp(−x cosh t) cosh(t/4) dt, for which the trapezium rule converges geometrically. */
function besselQuarter(x: number): number {
  const step = 0.125;
  return (
    step *
    (sum(range(0, 120).map((k) => Math.exp(-x * Math.cosh(k * step)) * Math.cosh((k * step) / 4))) - Math.exp(-x) / 2)
  );
}

/** The Cramér–von Mises distribution function. coda keeps four terms, which lets a very large statistic pass; this keeps all that matter. */
function cramerVonMises(statistic: number): number {
  if (statistic > 5) return 1;
  let total = 0;
  for (let k = 0, ratio = Math.sqrt(Math.PI); ; ratio *= (k + 0.5) / (k + 1), k++) {
    const u = (4 * k + 1) ** 2 / (16 * statistic);
    if (!(u <= -Math.log(1e-5))) return total;
    total += (ratio * Math.sqrt((4 * k + 1) / statistic) * Math.exp(-u) * besselQuarter(u)) / Math.PI ** 1.5;
  }
}

export interface HeidelbergerWelch {
  stationary: boolean;
  /** Steps dropped from the start before the test passed. */
  discarded: number;
  pValue: number;
  mean: number;
  /** Of the mean's 95% interval. */
  halfWidth: number;
}

/** Heidelberger & Welch (1983): drops a tenth of the series at a time, up to half, until the rest is stationary at the 5% level. */
export function heidelbergerWelch(series: Float64Array): HeidelbergerWelch {
  const n = series.length;
  const density = spectrumAtZero(series.subarray(Math.ceil(n / 2) - 1));
  for (let tenth = 0; ; tenth++) {
    const discarded = Math.ceil((tenth * n) / 10);
    const rest = series.subarray(discarded);
    const mean = sum(rest) / rest.length;
    let [bridge, squares] = [0, 0];
    for (let i = 0; i < rest.length; i++) {
      bridge += rest[i] - mean;
      squares += bridge * bridge;
    }
    const statistic = squares / (rest.length ** 2 * density);
    const pValue = Number.isFinite(statistic) ? 1 - cramerVonMises(statistic) : 0;
    if (pValue > 0.05 || tenth === 4) {
      return {
        stationary: pValue > 0.05,
        discarded,
        pValue,
        mean,
        halfWidth: 1.96 * Math.sqrt(spectrumAtZero(rest) / rest.length),
      };
    }
  }
}
