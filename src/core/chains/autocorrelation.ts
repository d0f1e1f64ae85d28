import FFT from 'fft.js';
import { sum } from '../numerics/matrix';
import { kishSize, type Moments, type Sample, totalWeight } from './moments';

/** Longer series are summed in blocks first, which keeps the variance of the mean and bounds the work. */
const MAX_BLOCKS = 8192;
const transforms = new Map<number, FFT>();

/** Σᵢ x[i] x[i + k], for every lag k. */
export function laggedProducts(series: Float64Array): Float64Array {
  const size = 2 ** Math.max(2, Math.ceil(Math.log2(2 * series.length)));
  const fft = transforms.get(size) ?? new FFT(size);
  transforms.set(size, fft);
  const real = new Float64Array(size);
  const spectrum = new Float64Array(2 * size);
  real.set(series);
  fft.realTransform(spectrum, real);
  for (let k = 0; k <= size / 2; k++)
    real[k] = real[(size - k) % size] = spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2;
  fft.realTransform(spectrum, real);
  return series.map((_, k) => spectrum[2 * k] / size);
}

export interface Autocorrelation {
  /** Independent rows that would fix the mean as well. */
  effectiveSize: number;
  /** Integrated autocorrelation time, in rows. */
  length: number;
}

/** From the autocovariance of w (x − mean), summed by Geyer's (1992) initial monotone sequence. */
export function autocorrelationOf(
  { values, weights }: Sample,
  { mean, sd }: Pick<Moments, 'mean' | 'sd'>,
): Autocorrelation {
  const rows = values.length;
  const width = Math.ceil(rows / MAX_BLOCKS);
  const blocks = new Float64Array(Math.ceil(rows / width));
  const unit = 1 / (totalWeight(weights) * sd);
  let uncorrelated = 0;
  for (let b = 0; b < blocks.length; b++) {
    let total = 0;
    for (let i = b * width, end = Math.min(rows, i + width); i < end; i++) {
      const term = weights[i] * unit * (values[i] - mean);
      total += term;
      uncorrelated += term * term;
    }
    blocks[b] = total;
  }
  const products = laggedProducts(blocks);
  let variance = -products[0];
  for (let k = 0, previous = Infinity; k + 1 < products.length; k += 2) {
    previous = Math.min(previous, products[k] + products[k + 1]);
    if (previous <= 0) break;
    variance += 2 * previous;
  }
  variance = Math.max(variance, uncorrelated);
  return { effectiveSize: Math.min(rows, 1 / variance), length: variance / uncorrelated };
}

const PAIRS_PER_LAG = 6000;

/**
 * The sample size that sets a kernel's width (Lewis 2019, arXiv:1910.13970). Only rows that are
 * correlated on the kernel's own scale count against it, so it exceeds the size for the mean.
 */
export function smoothingSize({ values, weights }: Sample, scale: number, correlationLength: number): number {
  const rows = values.length;
  const unit = 1 / totalWeight(weights);
  const decay = -1 / (4 * (0.2 * scale) ** 2);
  const meanOverlap = (lag: number) => {
    const stride = Math.ceil((rows - lag) / PAIRS_PER_LAG);
    let overlap = 0;
    let pairs = 0;
    for (let i = 0; i + lag < rows; i += stride, pairs++) {
      const exponent = decay * (values[i] - values[i + lag]) * (values[i] - values[i + lag]);
      if (exponent > -12) overlap += weights[i] * unit * weights[i + lag] * unit * Math.exp(exponent);
    }
    return overlap / pairs;
  };
  const lastLag = Math.min(Math.floor(1.5 * correlationLength) + 4, Math.floor(rows / 10));
  const atZeroLag = 1 / kishSize(weights);
  if (lastLag < 1) return 1 / atZeroLag;
  const baseline = sum([0, 1, 2, 3, 4].map((k) => meanOverlap((rows >> 1) + k))) / 5;
  let excess = 0;
  for (let lag = 1, span = 1; lag <= lastLag; lag += span, span = Math.ceil(lag / 4)) {
    const term = (rows - lag) * (meanOverlap(lag + (span >> 1)) - baseline);
    if (term < 0.05 * atZeroLag) break;
    excess += span * term;
  }
  return 1 / (atZeroLag + 2 * excess);
}
