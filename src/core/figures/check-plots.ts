// Plots that check a chain or a fit.
import type { Summary } from '../chains/analysis';
import type { Traces } from '../chains/diagnostics';
import { texOf, textTex } from '../chains/labels';
import { BINS, REACH } from '../normal/pairwise';
import { extent, range } from '../numerics/matrix';
import { ZERO_LINE } from './band-plots';
import type { Plot, PlotsFigure, Series } from './plots';

export function traceFigure(traces: readonly Traces[], stamps: string[]): PlotsFigure {
  const lags: [number, number] = [0, extent(traces.map(({ autocorrelation: { x } }) => x[x.length - 1]))[1]];
  const plots = traces.flatMap(({ parameter, chains, autocorrelation }, k): Plot[] => {
    const titled = (text: string) => (k === traces.length - 1 ? textTex(text) : undefined);
    const lines = chains.map(
      (line, c): Series => ({
        kind: 'line',
        name: `chain ${c + 1}`,
        tex: textTex(`Chain ${c + 1}`),
        colour: c,
        weight: 0.45,
        opacity: 0.85,
        ...line,
      }),
    );
    return [
      { x: { name: 'step', tex: titled('Step') }, y: { name: parameter.name, tex: texOf(parameter) }, series: lines },
      {
        x: { name: 'lag', tex: titled('Lag, in steps'), range: lags },
        y: { name: 'autocorrelation', tex: '\\rho', range: [-0.25, 1.1] },
        series: [ZERO_LINE, { kind: 'line', name: 'autocorrelation', colour: 'ink', ...autocorrelation }],
      },
    ];
  });
  return {
    kind: 'plots',
    description: 'Traces and autocorrelations',
    columns: 2,
    plots,
    size: [880, Math.max(300, 100 + 90 * traces.length)],
    stamps,
  };
}

/** χ² quantiles of the chain against those of the fit, and the convergence of the pairwise iteration. */
export function fitCheckFigure(
  chi2: { expected: number[]; observed: number[] },
  changes: readonly number[],
  stamps: string[],
): PlotsFigure {
  const limits: [number, number] = [0, 1.05 * Math.max(...chi2.expected, ...chi2.observed)];
  const rounds = { x: range(1, changes.length + 1), y: changes.map((change) => Math.max(100 * change, 1e-3)) };
  const plots: Plot[] = [
    {
      x: { name: 'fit', tex: '\\chi^2\\text{ percentiles of the fit}', range: limits },
      y: { name: 'chain', tex: '\\chi^2\\text{ percentiles of the chain}', range: limits },
      series: [
        { kind: 'line', colour: 'muted', dash: 'dashed', weight: 0.7, x: limits, y: limits },
        { kind: 'points', name: 'quantiles', colour: 0, x: chi2.expected, y: chi2.observed },
      ],
    },
    {
      x: { name: 'round', tex: textTex('Round of pairwise fits'), range: [0, Math.max(5, changes.length + 1)] },
      y: {
        name: 'change',
        tex: textTex('Largest change of a variance (%)'),
        log: true,
        range: [Math.min(0.1, ...rounds.y) / 2, 2 * Math.max(10, ...rounds.y)],
      },
      series: [
        { kind: 'rule', y: 3, tex: textTex("The paper's 3%"), colour: 'muted', dash: 'dotted' },
        { kind: 'line', colour: 0, ...rounds },
        { kind: 'points', colour: 0, weight: 1.5, ...rounds },
      ],
    },
  ];
  return {
    kind: 'plots',
    description: 'χ² quantiles, and the convergence of the pairwise fit',
    columns: 2,
    plots,
    size: [880, 440],
    stamps,
  };
}

export interface PairHistogram {
  axes: Summary[];
  /** Both sum to 1. */
  histogram: Float64Array;
  model: Float64Array;
  /** Effective samples in the histogram. */
  size: number;
}

export function pairFigure({ axes, histogram, model, size }: PairHistogram, stamps: string[]): PlotsFigure {
  const [x, y] = axes.map((axis) => ({
    name: axis.name,
    tex: texOf(axis),
    range: [axis.mean - REACH * axis.sd, axis.mean + REACH * axis.sd] as [number, number],
  }));
  const grid = (data: Float64Array) => ({ rows: BINS, cols: BINS, data });
  const counts = histogram.map((share) => share * size);
  // Poisson errors, kept from vanishing where the Gaussian expects under one sample.
  const residuals = counts.map((count, p) => (count - size * model[p]) / Math.sqrt(Math.max(1, size * model[p])));
  const plots: Plot[] = [
    {
      x,
      y,
      series: [],
      heatmap: { values: grid(counts), limit: extent(counts)[1], positive: true, tex: textTex('Effective samples') },
    },
    {
      x,
      y: { ...y, tex: undefined },
      series: [],
      heatmap: { values: grid(residuals), limit: 5, tex: '(\\text{histogram} - \\text{Gaussian})/\\sigma' },
    },
  ];
  return {
    kind: 'plots',
    description: `Histogram of ${x.name} and ${y.name}, and its residual from the fitted Gaussian`,
    columns: 2,
    plots,
    size: [960, 400],
    stamps,
  };
}
