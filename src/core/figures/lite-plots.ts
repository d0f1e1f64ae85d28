import { textTex } from '../chains/labels';
import type { LiteReport } from '../lite/reports';
import { extent, range, sum } from '../numerics/matrix';
import type { Spectra } from '../theory/theory';
import { ELL_AXIS, powerRange, powerTex, spectrumLine, typesIn, ZERO_LINE } from './band-plots';
import type { Plot, PlotsFigure, Series } from './plots';
import { stampsFor } from './stamps';

const binsOfType = ({ bins }: LiteReport, type: string) => range(0, bins.length).filter((i) => bins[i].type === type);
const spectraOfType = ({ data }: LiteReport, type: string) =>
  [...new Set(data.map(({ spectrum }) => spectrum))].filter((name) => name.startsWith(type));

/** One panel for each type of spectrum, over a common ℓ axis. */
function stacked(
  report: LiteReport,
  description: string,
  panel: (type: string, bins: number[]) => Omit<Plot, 'x'>,
): PlotsFigure {
  const types = typesIn(report.bins);
  const [first, last] = extent(report.bins.map(({ ell }) => ell));
  const xRange: [number, number] = [first - 0.03 * last, 1.03 * last];
  const plots = types.map((type) => ({
    ...panel(type, binsOfType(report, type)),
    x: { ...(type === types.at(-1) ? ELL_AXIS : { name: 'ℓ' }), range: xRange },
  }));
  return {
    kind: 'plots',
    description,
    columns: 1,
    plots,
    size: [880, types.length > 1 ? 700 : 520],
    stamps: stampsFor(report.notices),
  };
}

/** Figure 1 of Balkenhol (2024). */
export function liteFigure(report: LiteReport, spectra?: Spectra): PlotsFigure {
  const { bins, powers, sigma, data, name } = report;
  return stacked(report, `CMB-only band powers of ${name}, over the multi-frequency ones`, (type, ofType) => {
    const names = spectraOfType(report, type);
    const points = data.filter(({ spectrum }) => spectrum.startsWith(type));
    const values = ofType.map((i) => powers[i]);
    const curve = spectra?.[type as keyof Spectra];
    const spacing = ofType.length > 1 ? bins[ofType[1]].ell - bins[ofType[0]].ell : 0;
    const log = type === 'TT' && Math.max(...values) > 0;
    const series: Series[] = [
      {
        kind: 'points',
        name: `${type} multi-frequency`,
        tex: textTex('Multi-frequency'),
        colour: 'muted',
        opacity: 0.55,
        weight: 0.7,
        // Side by side, so that the spectra do not hide each other.
        x: points.map(
          ({ ell, spectrum }) => ell + 0.6 * spacing * ((names.indexOf(spectrum) + 0.5) / names.length - 0.5),
        ),
        y: points.map(({ value }) => value),
        error: points.map(({ error }) => error),
      },
      ...(curve ? [spectrumLine(curve, { tex: '\\Lambda\\text{CDM best fit}', weight: 0.6 })] : []),
      {
        kind: 'points',
        name: `${type} CMB-only`,
        tex: textTex('CMB-only'),
        colour: 0,
        weight: 1.3,
        x: ofType.map((i) => bins[i].ell),
        y: values,
        error: ofType.map((i) => sigma[i]),
      },
    ];
    const [least, most] = extent([...values, ...points.map(({ value }) => value)].filter((value) => value > 0));
    const yRange: [number, number] = log
      ? [Math.max(0.6 * least, most / 1000), 1.5 * most]
      : powerRange(
          values,
          points.map(({ value }) => value),
        );
    return {
      y: { name: type, tex: powerTex(type), log, range: yRange },
      series: log ? series : [ZERO_LINE, ...series],
    };
  });
}

/** Figure 2 of Balkenhol (2024). The single spectrum is the auto spectrum nearest 150 GHz. */
export function errorRatioFigure(report: LiteReport): PlotsFigure {
  const { bins, sigma, coaddSigma, data } = report;
  return stacked(
    report,
    'Errors of the CMB-only band powers, relative to the coadd and to one band',
    (type, ofType) => {
      const bandOf = (name: string) => /^\w\w (\w+)x\1$/.exec(name)?.[1];
      const distance = (name: string) =>
        Math.abs(Number.parseFloat(bandOf(name) ?? '') - 150) || (bandOf(name) ? 0 : Infinity);
      const [single] = spectraOfType(report, type).sort((a, b) => distance(a) - distance(b) || 0);
      const points = data.filter(({ spectrum }) => spectrum === single);
      return {
        y: { name: 'ratio', tex: '\\sigma^\\mathrm{lite}/\\sigma^\\mathrm{ref}' },
        corner: type,
        series: [
          { kind: 'rule', y: 1, colour: 'faint' },
          {
            kind: 'points',
            tex: textTex(`Against ${single.slice(3)}`),
            colour: 'muted',
            x: points.map(({ ell }) => ell),
            y: points.map(({ bin, error }) => sigma[bin] / error),
          },
          {
            kind: 'points',
            tex: textTex('Against the coadd'),
            colour: 0,
            x: ofType.map((i) => bins[i].ell),
            y: ofType.map((i) => sigma[i] / coaddSigma[i]),
          },
        ],
      };
    },
  );
}

export function correlationFigure({ bins, correlation, notices }: LiteReport): PlotsFigure {
  const size = bins.length;
  const values = { ...correlation, data: correlation.data.map((value, p) => (p % (size + 1) ? value : 0)) };
  const limit = Math.max(0.1, Math.ceil(10 * Math.max(...extent(values.data).map(Math.abs))) / 10);
  const edges = range(1, size).filter((i) => bins[i].type !== bins[i - 1].type);
  const axis = {
    name: 'bin',
    tex: textTex(`Bin (${typesIn(bins).join(', then ')})`),
    range: [0, size] as [number, number],
  };
  const series = edges.flatMap((edge): Series[] => [
    { kind: 'rule', x: edge, colour: 'muted' },
    { kind: 'rule', y: edge, colour: 'muted' },
  ]);
  const plots = [
    { x: axis, y: axis, series, heatmap: { values, limit, tex: textTex('Correlation, off the diagonal') } },
  ];
  return {
    kind: 'plots',
    description: 'Correlations of the CMB-only band powers',
    columns: 1,
    plots,
    size: [780, 660],
    stamps: stampsFor(notices),
  };
}

/** The fitted foregrounds in each spectrum of one type. A negative one is dashed. */
export function foregroundFigure(report: LiteReport, type: string): PlotsFigure {
  const { data, foregrounds, powers } = report;
  const names = spectraOfType(report, type);
  const columns = Math.min(3, names.length);
  const top =
    2 * extent(data.filter(({ spectrum }) => spectrum.startsWith(type)).map(({ bin }) => Math.abs(powers[bin])))[1];
  const plots = names.map((name, k): Plot => {
    const rows = range(0, data.length).filter((i) => data[i].spectrum === name);
    const x = rows.map((i) => data[i].ell);
    const lines = foregrounds.flatMap(({ label, values }, colour): Series[] => {
      const picked = rows.map((i) => values[i]);
      return picked.some(Boolean)
        ? [
            {
              kind: 'line',
              name: label,
              tex: textTex(label.slice(0, 40)),
              colour,
              dash: sum(picked) < 0 ? 'dashed' : 'solid',
              x,
              y: picked.map(Math.abs),
            },
          ]
        : [];
    });
    return {
      x: { ...(k + columns >= names.length ? ELL_AXIS : { name: 'ℓ' }), range: extent(data.map(({ ell }) => ell)) },
      y: {
        name: type,
        tex: k % columns ? undefined : `|D_\\ell^{${type}}|\\ [\\mu\\mathrm{K}^2]`,
        log: true,
        range: [top / 2e5, top],
      },
      corner: textTex(name.slice(3)),
      series: [
        {
          kind: 'line',
          name: 'CMB',
          tex: textTex('CMB'),
          colour: 'ink',
          x,
          y: rows.map((i) => Math.abs(powers[data[i].bin])),
        },
        ...lines,
      ],
    };
  });
  return {
    kind: 'plots',
    description: `Fitted foregrounds in ${type}`,
    columns,
    plots,
    stamps: stampsFor(report.notices),
  };
}

/** Each bin's shift from a pinned result, and the change of its error, in the pinned σ. */
export function shiftsFrom(report: LiteReport, baseline: LiteReport) {
  return report.bins.flatMap(({ type, ell }, i) => {
    const j = baseline.bins.findIndex((other) => other.type === type && Math.abs(other.ell / ell - 1) < 0.004);
    return j < 0
      ? []
      : {
          type,
          ell,
          shift: (report.powers[i] - baseline.powers[j]) / baseline.sigma[j],
          ratio: report.sigma[i] / baseline.sigma[j],
        };
  });
}

export function shiftFigure(report: LiteReport, baseline: LiteReport): PlotsFigure {
  const shifts = shiftsFrom(report, baseline);
  const limit =
    1.15 *
    Math.max(0.2, ...shifts.map(({ shift, ratio }) => Math.max(Math.abs(shift), Math.min(5, Math.abs(ratio - 1)))));
  return stacked(report, 'Change of the CMB-only band powers from the baseline', (type) => {
    const ofType = shifts.filter((bin) => bin.type === type);
    const x = ofType.map(({ ell }) => ell);
    return {
      y: { name: 'change / σ', tex: `\\Delta/\\sigma^\\mathrm{baseline}`, range: [-limit, limit] },
      corner: type,
      series: [
        ZERO_LINE,
        { kind: 'line', tex: textTex('Change of the error'), colour: 1, x, y: ofType.map(({ ratio }) => ratio - 1) },
        {
          kind: 'points',
          name: `${type} shifts`,
          tex: textTex('Shift of the band power'),
          colour: 0,
          weight: 1.2,
          x,
          y: ofType.map(({ shift }) => shift),
        },
      ],
    };
  });
}
