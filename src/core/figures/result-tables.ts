import type { ParameterDiagnostics } from '../chains/diagnostics';
import { texOf } from '../chains/labels';
import { count } from '../errors';
import type { Agreement, LiteReport, MockStudy } from '../lite/reports';
import { eigenmodes } from '../normal/eigenmodes';
import type { NormalFit } from '../normal/fit';
import type { Panel } from '../normal/panel-distance';
import type { Tension } from '../normal/tension';
import { correlationOf, deviations, dot, row, sum } from '../numerics/matrix';
import { meanAndError, roundTo } from './quoting';
import { type Cell, parameterCell, significant, type TextTable } from './tables';

const fixed = (value: number, places: number) => value.toFixed(places).replace(/^-(?=[0.]*$)/, '');

/** Table 1 of Chu et al. (2003). */
export function correlationTable({ map, mean, covariance, kept }: NormalFit, notes: string[]): TextTable {
  const names = map.normal.map(parameterCell);
  const [correlation, sds] = [correlationOf(covariance), deviations(covariance)];
  const rounded = (value: number, sd: number) => {
    const { digits, power } = roundTo(sd / 10, value);
    return `${digits[0]}${power ? `e${power}` : ''}`;
  };
  const cut =
    kept < 0.995
      ? [
          `The mean and rms are those of the Gaussian before the prior’s cuts, which keep ${Math.round(100 * kept)}% of it.`,
        ]
      : [];
  return {
    header: ['', ...names],
    rows: [
      ...names.map((name, i): Cell[] => [name, ...Array.from(row(correlation, i), (value) => fixed(value, 3))]),
      ['rms', ...Array.from(sds, (sd) => rounded(sd, sd))],
      ['mean', ...Array.from(mean, (value, k) => rounded(value, sds[k]))],
    ],
    notes: [...notes, ...cut],
  };
}

/** Table 2 of Chu et al. (2003). */
export function eigenmodeTable(fit: NormalFit, notes: string[]): TextTable {
  const centred = Array.from(deviations(fit.covariance)).some((sd, k) => Math.abs(fit.mean[k]) < 0.1 * sd);
  return {
    header: ['Mode', ...fit.map.normal.map(parameterCell), { text: 'error', tex: '\\lambda^{-1/2}' }],
    rows: eigenmodes(fit).map(({ vector, error }, k) => [
      `${k + 1}`,
      ...vector.map((value) => fixed(value, 3)),
      significant(error, 2),
    ]),
    notes: [
      ...notes,
      ...(centred ? ['These are fractional errors, which mean little for a parameter whose mean is near zero.'] : []),
    ],
  };
}

export function bandTable({ bins, powers, sigma }: LiteReport, notes: string[]): TextTable {
  const rows = bins.map(({ type, ell }, i) => [
    type,
    ell.toFixed(1),
    significant(powers[i], 8),
    significant(sigma[i], 6),
  ]);
  return {
    header: [
      'Spectrum',
      { text: 'ell', tex: '\\ell' },
      { text: 'D_ell', tex: 'D_\\ell\\ [\\mu\\mathrm{K}^2]' },
      { text: 'sigma', tex: '\\sigma' },
    ],
    rows,
    notes,
  };
}

export function nuisanceTable({ nuisance }: LiteReport, notes: string[]): TextTable {
  const rows = nuisance.map(({ name, value, sd, prior }) => [
    name,
    meanAndError(value, sd),
    prior ? meanAndError(prior.centre, prior.sd) : 'none',
  ]);
  return { header: ['Parameter', 'Fit', 'Prior'], rows, notes };
}

const MODEL_TEX: Partial<Record<string, string>> = {
  lcdm: '\\Lambda\\text{CDM}',
  'lcdm+neff': '{+}N_\\mathrm{eff}',
  'lcdm+alens': '{+}A_L',
};

/** Table 1 of Balkenhol (2024). */
export function agreementTable(results: readonly Agreement[], notes: string[]): TextTable {
  const parameters = [
    ...new Map(results.flatMap((result) => result.parameters.map((parameter) => [parameter.name, parameter]))).values(),
  ];
  const header = results.flatMap(({ model, title }): Cell[] => [
    { text: `${title}: shift / σ`, tex: `${MODEL_TEX[model]}\\ \\Delta\\mu/\\sigma` },
    { text: 'width ratio − 1', tex: '\\sigma^\\mathrm{lite}/\\sigma - 1' },
  ]);
  const rows = parameters.map((parameter): Cell[] => [
    { text: parameter.name, tex: texOf(parameter) },
    ...results.flatMap(({ parameters: result, shifts, widths }) => {
      const k = result.findIndex(({ name }) => name === parameter.name);
      return k < 0 ? ['', ''] : [fixed(shifts[k], 3), fixed(widths[k], 3)];
    }),
  ]);
  return { header: ['Parameter', ...header], rows, notes };
}

export function diagnosticsTable(tests: readonly ParameterDiagnostics[]): TextTable {
  const whole = (value: number) => Math.round(value).toLocaleString('en-US');
  const markov = tests.some(({ stationary }) => stationary);
  const rows = tests.map(({ name, effectiveSize, limitError, limitSpread, rafteryLewis: need, stationary }) => [
    name,
    whole(effectiveSize),
    limitError ? `${limitError.toFixed(2)} σ` : '',
    ...(markov
      ? [
          limitSpread ? `${limitSpread.toFixed(2)} σ` : '',
          need ? `needs ${whole(need.needed)} steps, has ${whole(need.steps)}` : 'too short to test',
          `${stationary?.passed} of ${stationary?.tested} chains stationary`,
        ]
      : []),
  ]);
  return {
    header: [
      'Parameter',
      'Effective samples',
      'Error of the 95% limits',
      ...(markov ? ['Their scatter between chains', 'Raftery–Lewis', 'Heidelberger–Welch'] : []),
    ],
    rows,
    notes: markov
      ? [
          'Raftery–Lewis is for one chain alone to place its 2.5% point to ±0.5%. Heidelberger–Welch rejects one good chain in twenty.',
        ]
      : [],
  };
}

export function chi2Table(parts: readonly { name: string; chi2: number; points: number }[]): TextTable {
  const all = [
    ...parts,
    { name: 'Total', chi2: sum(parts.map(({ chi2 }) => chi2)), points: sum(parts.map(({ points }) => points)) },
  ];
  return {
    header: ['Data', { text: 'χ²', tex: '\\chi^2' }, 'Points'],
    rows: all.map(({ name, chi2, points }) => [name, chi2.toFixed(4), `${points}`]),
  };
}

/** The rms shift over the mocks, and the data's own, for each centring of the calibration prior. */
export function mockTable({ parameters, shifts, negLogLike }: MockStudy): TextTable {
  const rms = (values: Float64Array) => Math.sqrt(dot(values, values) / values.length);
  const rows = parameters.map((parameter, k) => [
    parameterCell(parameter),
    ...[shifts.unity, shifts.fitted].flatMap(({ mocks, data }) => [fixed(rms(mocks[k]), 3), fixed(data[k], 3)]),
  ]);
  const below = negLogLike.mocks.filter((value) => value < negLogLike.data).length;
  return {
    header: ['Shift / σ', 'Prior on 1: rms', 'data', 'Prior on the fit: rms', 'data'],
    rows,
    notes: [
      `${below} of ${negLogLike.mocks.length} simulated mocks have a lower minimum of −ln L than the data’s ${negLogLike.data.toFixed(1)}.`,
    ],
  };
}

export function panelTable(
  panels: readonly (Panel & { inside: number[] })[],
  paperLevels: boolean,
  notes: string[],
): TextTable {
  const rows = panels.map(({ x, y, inside, distance, noise, poor }) => [
    [...new Set([x, y])].map((name) => name.replace(/^\w+--/, '')).join(', '),
    ...inside.map((share) => `${(100 * share).toFixed(1)}%`),
    distance.toFixed(3),
    noise.toFixed(3),
    poor ? 'poor' : 'good',
  ]);
  const levels = paperLevels ? ['inner', 'outer'] : ['68%', '95%'];
  return {
    header: ['Panel', ...levels.map((level) => `Chain inside the fit’s ${level}`), 'Distance', 'Noise', 'Verdict'],
    rows,
    notes,
  };
}

/** `failed` are the names of the fits that failed their checks. */
export function describeTension(tension: Tension & { names: string[]; failed: string[] }): string {
  const { names, failed, shared, chi2, degrees, sigma } = tension;
  const doubt = failed.length ? ` Do not rely on that: the fit of ${failed.join(' and of ')} failed its checks.` : '';
  return `${names.join(' and ')} differ by ${sigma.toFixed(2)}σ in ${shared.join(', ')} (χ² = ${chi2.toFixed(2)} in ${count(degrees, 'direction')}).${doubt}`;
}
