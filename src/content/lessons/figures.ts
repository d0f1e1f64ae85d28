// The figures of the Learn screen. Each is made by the same code that the other screens run, on simulated data.

import { Analysis } from '../../core/chains/analysis';
import { chainOf, independentRows, parameter } from '../../core/chains/chain';
import { STANDARD_LEVELS } from '../../core/chains/contours';
import { textTex } from '../../core/chains/labels';
import { bandPowerFigure, ELL_AXIS, powerTex, spectrumLine } from '../../core/figures/band-plots';
import type { Figure } from '../../core/figures/figure';
import { fitFigure } from '../../core/figures/fit-figure';
import type { Plot, Series } from '../../core/figures/plots';
import { advance } from '../../core/inference/samplers/walker';
import type { Checkpoint } from '../../core/job';
import { binsOf } from '../../core/likelihoods/bandpowers/band-powers';
import { bandPowersOf } from '../../core/likelihoods/bandpowers/experiment';
import { logLike } from '../../core/likelihoods/bandpowers/log-like';
import type { LiteReport } from '../../core/lite/reports';
import { Comparison } from '../../core/normal/comparison';
import { cholesky, colour, whiten } from '../../core/numerics/cholesky';
import { deviations, dot, fromRows, range, sum, vector } from '../../core/numerics/matrix';
import { Random } from '../../core/numerics/random';
import type { Theories, Values } from '../../core/theory/theory';
import { CHU2003 } from '../chu2003/model';
import { simulatedExperiments } from '../examples/examples';
import { TRUTH } from '../examples/experiments';

export interface LessonView {
  figures: Figure[];
  readouts: [label: string, value: string][];
}

export const SIMULATED = ['Simulated data'];

export async function spectrumLesson(values: Values, theories: Theories): Promise<LessonView> {
  const theory = await theories(CHU2003.id);
  const [spectra, truth] = [values, TRUTH].map((setting) => theory.spectra(theory.point(setting)));
  const sets = (await simulatedExperiments(theories, true)).map(bandPowersOf);
  const fits = sets.map((set) => logLike(set, spectra, {}));
  const bands = sets.map((set, k) => ({
    name: set.name.replace('simulated_', ''),
    bins: binsOf(set).map(({ block, ell }) => ({ spectrum: block.name, type: block.type, ell })),
    data: set.noise.data,
    errors: deviations(set.noise.covariance),
    model: fits[k].model,
  }));
  const figure = bandPowerFigure(bands, spectra, SIMULATED, 'Your model');
  const [main] = figure.plots;
  main.y.range = [-300, 8500];
  main.series.unshift(
    spectrumLine(truth.TT as Float64Array, {
      colour: 'muted',
      dash: 'dashed',
      weight: 0.6,
      name: 'truth',
      tex: textTex('Truth'),
    }),
  );
  return {
    figures: [figure],
    readouts: [
      ['χ²', sum(fits.map(({ chi2 }) => chi2)).toFixed(1)],
      ['Band powers', `${sum(bands.map(({ bins }) => bins.length))}`],
    ],
  };
}

const LONG_WALK = 6000;

/** A walk on a correlated Gaussian, with steps of covariance `scale` times the target's. */
export function metropolisLesson(scale: number, steps: number): LessonView {
  const factor = cholesky(
    fromRows([
      [1, 0.7],
      [0.7, 1],
    ]),
  );
  const target = { logDensity: (x: Float64Array) => -dot(whiten(factor, x), whiten(factor, x)) / 2 };
  const walk = (a: number, length: number, start: Float64Array) =>
    advance(
      target,
      { x: start, random: Random.seeded(7).state },
      { factor, scales: [a], localShare: 1 },
      undefined,
      length,
      1,
    );
  const measure = (a: number) => {
    const [{ accepted, distance, tried }] = walk(a, LONG_WALK, new Float64Array(2)).local;
    return { acceptance: accepted / tried, distance: distance / tried };
  };
  const { rows } = walk(scale, steps, Float64Array.of(-3, 2));
  const [x, y] = [2, 3].map((k) => vector(rows.length / 4 + 1, (i) => (i ? rows[4 * i - 4 + k] : [-3, 2][k - 2])));
  const ellipse = (chi2: number): Series => {
    const points = range(0, 97).map((k) =>
      colour(factor, Float64Array.of(Math.cos((k * Math.PI) / 48), Math.sin((k * Math.PI) / 48))),
    );
    return {
      kind: 'line',
      colour: 'ink',
      weight: 0.7,
      tex: textTex('68% and 95% of the target'),
      x: points.map(([u]) => u * Math.sqrt(chi2)),
      y: points.map(([, v]) => v * Math.sqrt(chi2)),
    };
  };
  const scales = range(0, 21).map((k) => 10 ** (k / 4 - 3));
  const curve = scales.map(measure);
  const plots: Plot[] = [
    {
      x: { name: 'x', tex: 'x', range: [-4, 4] },
      y: { name: 'y', tex: 'y', range: [-4, 4] },
      series: [
        { kind: 'line', name: 'walk', colour: 0, weight: 0.5, opacity: 0.7, x, y },
        { kind: 'points', colour: 0, x, y },
        ellipse(2.28),
        ellipse(5.99),
      ],
    },
    {
      x: { name: 'a', tex: '\\text{Step scale }a', log: true },
      y: { name: 'value', tex: '', range: [0, 1.05] },
      series: [
        {
          kind: 'line',
          tex: textTex('Acceptance rate'),
          colour: 1,
          x: scales,
          y: curve.map(({ acceptance }) => acceptance),
        },
        {
          kind: 'line',
          tex: textTex('Mean step distance'),
          colour: 2,
          x: scales,
          y: curve.map(({ distance }) => distance),
        },
        { kind: 'rule', x: scale, colour: 'muted', dash: 'dashed' },
      ],
    },
  ];
  const measured = measure(scale);
  return {
    figures: [
      {
        kind: 'plots',
        description: 'A Metropolis walk, and its acceptance rate and step distance against the step scale',
        columns: 2,
        plots,
        size: [880, 450],
      },
    ],
    readouts: [
      ['Acceptance rate', `${Math.round(100 * measured.acceptance)}%`],
      ['Mean step distance', measured.distance.toFixed(2)],
    ],
  };
}

const BANANA_ROWS = 8000;

/** A weak-lensing banana, exactly Gaussian in Ω_m and σ8 (Ω_m / 0.3)^0.6, fitted with `exponent` in place of 0.6. */
export async function bananaLesson(exponent: number, checkpoint: Checkpoint): Promise<LessonView> {
  const random = Random.seeded(3);
  const matter = random
    .normals(new Float64Array(2 * BANANA_ROWS))
    .map((z) => 0.36 + 0.09 * z)
    .filter((value) => value > 0.1)
    .slice(0, BANANA_ROWS);
  const sigma8 = random
    .normals(new Float64Array(BANANA_ROWS))
    .map((z, i) => (0.8 + 0.025 * z) * (matter[i] / 0.3) ** -0.6);
  const parameters = [
    parameter('omegam', { label: '\\Omega_m', lower: 0.1 }),
    parameter('sigma8', { label: '\\sigma_8' }),
  ];
  const analysis = new Analysis(chainOf(independentRows(parameters, [matter, sigma8])));
  const formulas = ['omegam', exponent ? `sigma8 * (omegam / 0.3)^${exponent}` : 'sigma8'];
  const comparison = await Comparison.fit(analysis, { map: 'typed', parameters: [], formulas }, checkpoint);
  const { fit, distance, noise } = comparison.report;
  const figures: Figure[] = [];
  for (const shown of [fit.map.normal, fit.map.parameters]) {
    const view = await comparison.view(
      shown.map(({ name }) => name),
      STANDARD_LEVELS,
      checkpoint,
    );
    figures.push({ ...fitFigure({ name: 'Chain', colour: 0 }, view, SIMULATED), layout: 'pair' });
  }
  return {
    figures,
    readouts: [
      ['Panel distance', distance.toFixed(3)],
      ['Noise alone', noise.toFixed(3)],
    ],
  };
}

/** The TT auto spectra with each fitted foreground taken off by a share from 0 to 1. */
export function foregroundLesson(
  { data, foregrounds, bins, powers }: LiteReport,
  shares: Readonly<Record<string, number>>,
): LessonView {
  const cleaned = data.map(
    ({ value }, i) => value - sum(foregrounds.map(({ label, values }) => (shares[label] ?? 0) * values[i])),
  );
  const autos = [...new Set(data.map(({ spectrum }) => spectrum))].filter((name) => /^TT (\w+)x\1$/.test(name));
  const rowsOf = (name: string) => range(0, data.length).filter((i) => data[i].spectrum === name);
  const ofType = range(0, bins.length).filter((i) => bins[i].type === 'TT');
  const series: Series[] = [
    {
      kind: 'line',
      tex: textTex('CMB-only band powers'),
      colour: 'ink',
      weight: 0.7,
      x: ofType.map((i) => bins[i].ell),
      y: ofType.map((i) => powers[i]),
    },
    ...autos.map((name, k): Series => {
      const rows = rowsOf(name);
      return {
        kind: 'points',
        name,
        tex: textTex(`${name.split('x')[1]} GHz`),
        colour: k,
        weight: 1.3,
        x: rows.map((i) => data[i].ell + 14 * (k - 1)),
        y: rows.map((i) => cleaned[i]),
        error: rows.map((i) => data[i].error),
      };
    }),
  ];
  const last = autos.map((name) => cleaned[rowsOf(name).at(-1) as number]);
  const plots: Plot[] = [{ x: ELL_AXIS, y: { name: 'TT', tex: powerTex('TT'), log: true, range: [15, 4000] }, series }];
  return {
    figures: [
      {
        kind: 'plots',
        description: 'TT in three bands, with foregrounds taken off',
        columns: 1,
        plots,
        size: [880, 540],
        stamps: SIMULATED,
      },
    ],
    readouts: [['Spread of the bands in the last bin', `${(Math.max(...last) - Math.min(...last)).toFixed(1)} μK²`]],
  };
}
