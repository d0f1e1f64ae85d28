import { texOf, textTex } from '../chains/labels';
import type { GibbsStudy, MockStudy } from '../lite/reports';
import { CalibrationCentre } from '../lite/settings';
import { extent, range } from '../numerics/matrix';
import { ZERO_LINE } from './band-plots';
import type { Plot, PlotsFigure, Series } from './plots';

function histogramPlot(values: Float64Array, tex: string, rules: Series[]): Plot {
  const marks = rules.flatMap((rule) => (rule.kind === 'rule' ? (rule.x ?? []) : []));
  const [low, high] = extent([...values, ...marks]);
  const bins = Math.min(40, Math.ceil(1.2 * Math.sqrt(values.length)));
  const width = (1.001 * (high - low)) / bins || 1;
  const counts = new Float64Array(bins);
  for (const value of values) counts[Math.floor((value - low) / width)]++;
  const outline = {
    x: range(0, 2 * bins + 2).map((k) => low + (k >> 1) * width),
    y: [0, ...Array.from(counts).flatMap((count) => [count, count]), 0],
  };
  return {
    x: { name: 'value', tex, range: [low - 2 * width, high + 2 * width] },
    y: { name: 'mocks', bare: true, range: [0, 1.1 * extent(counts)[1]] },
    series: [
      { kind: 'area', colour: 'faint', opacity: 0.5, ...outline },
      {
        kind: 'line',
        name: 'mocks',
        tex: textTex(`${values.length} simulated mocks`),
        colour: 'ink',
        weight: 0.8,
        ...outline,
      },
      ...rules,
    ],
  };
}

/** Figure 4 of Balkenhol (2024), and the data's minimum among the mocks'. */
export function mockFigure(
  { parameters, shifts, systematic, negLogLike }: MockStudy,
  centre: CalibrationCentre,
  stamps: string[],
): PlotsFigure {
  const dataLine = (x: number): Series => ({
    kind: 'rule',
    name: 'data',
    tex: textTex('The data'),
    colour: 0,
    weight: 2,
    x,
  });
  const plots = parameters.map((parameter, k) =>
    histogramPlot(shifts[centre].mocks[k], `\\Delta ${texOf(parameter)}/\\sigma`, [
      dataLine(shifts[centre].data[k]),
      { kind: 'rule', tex: textTex('Without scatter'), colour: 1, dash: 'dashed', weight: 1.6, x: systematic[k] },
    ]),
  );
  plots.push(histogramPlot(negLogLike.mocks, '\\text{minimum }{-\\ln\\mathcal{L}}', [dataLine(negLogLike.data)]));
  return {
    kind: 'plots',
    description: 'Shifts of the lite best fit from the multi-frequency one, over mocks',
    columns: 3,
    plots,
    stamps,
  };
}

export function gibbsFigure({ history }: GibbsStudy, stamps: string[]): PlotsFigure {
  const x = history.map(({ samples }) => samples);
  const { ratios, shifts, samples } = history[history.length - 1];
  const curve = (tex: string, colour: number, y: number[]): Series[] => [
    { kind: 'line', tex, colour, x, y },
    { kind: 'points', colour, x, y },
  ];
  const bins = range(0, ratios.length);
  const plots: Plot[] = [
    {
      x: { name: 'samples', tex: textTex('Gibbs samples'), log: true },
      y: { name: 'rms', tex: textTex('rms difference from the Hessian'), log: true },
      height: 1.4,
      series: [
        { kind: 'line', tex: '1/\\sqrt{N}', colour: 'muted', dash: 'dashed', x, y: x.map((n) => n ** -0.5) },
        ...curve(
          textTex('Correlations'),
          2,
          history.map(({ correlationNoise }) => correlationNoise),
        ),
        ...curve(
          textTex('Errors, fractional'),
          1,
          history.map(({ sigmaNoise }) => sigmaNoise),
        ),
        ...curve(
          '\\text{Band powers, in }\\sigma',
          0,
          history.map(({ shift }) => shift),
        ),
      ],
    },
    {
      x: { name: 'bin', tex: textTex('CMB-only bin') },
      y: { name: 'difference', tex: textTex(`After ${samples} samples`) },
      series: [
        ZERO_LINE,
        { kind: 'points', colour: 1, x: bins, y: ratios.map((ratio) => ratio - 1) },
        { kind: 'points', colour: 0, x: bins, y: shifts },
      ],
    },
  ];
  return {
    kind: 'plots',
    description: 'Sampling noise of the Gibbs sampler, against the Hessian',
    columns: 1,
    plots,
    stamps,
  };
}
