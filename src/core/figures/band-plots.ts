import { textTex } from '../chains/labels';
import type { BandResiduals } from '../inference/best-fit-report';
import { extent, range, vector } from '../numerics/matrix';
import type { Spectra } from '../theory/theory';
import { FIRST_MULTIPOLE, SPECTRUM_TYPES } from '../theory/theory';
import type { Plot, PlotsFigure, Series } from './plots';
import { shortName } from './posterior-panels';

export const powerTex = (type: string) => `D_\\ell^{${type}}\\ [\\mu\\mathrm{K}^2]`;
export const ELL_AXIS = { name: 'ℓ', tex: '\\ell' };
export const ZERO_LINE: Series = { kind: 'rule', y: 0, colour: 'faint' };

export const typesIn = (bins: readonly { type: string }[]) =>
  SPECTRUM_TYPES.filter((type) => bins.some((bin) => bin.type === type));

export function spectrumLine(values: Float64Array, rest: Partial<Series> = {}): Series {
  return {
    colour: 'ink',
    name: 'model',
    ...rest,
    kind: 'line',
    x: vector(values.length, (k) => k + FIRST_MULTIPOLE),
    y: values,
  };
}

/** A range that holds the model and the bulk of the data, so that a few noisy bins do not flatten the rest. */
export function powerRange(curve: ArrayLike<number>, values: readonly number[]): [number, number] {
  const [low, high] = extent([...Array.from(curve), 0]);
  const span = high - low;
  const [least, most] = extent([
    low,
    high,
    ...values.filter((value) => value > low - 0.15 * span && value < high + 0.4 * span),
  ]);
  return [least - 0.05 * span, most + 0.08 * span];
}

/** Band powers over the best-fitting spectrum, with residuals in σ beneath. A pair of panels for each type of spectrum. */
export function bandPowerFigure(
  bands: readonly BandResiduals[],
  spectra: Spectra | undefined,
  stamps: string[],
  modelName = 'Best fit',
): PlotsFigure {
  const types = typesIn(bands.flatMap(({ bins }) => bins));
  const ells = bands.flatMap(({ bins }) => bins.map(({ ell }) => ell));
  const [first, last] = extent(ells);
  const xRange: [number, number] = [first < 100 ? -0.012 * last : 0.8 * first, 1.04 * last];
  const weight = ells.length > 200 ? 0.65 : 1;
  const plots = types.flatMap((type): Plot[] => {
    const chosen = bands.map((set, colour) => ({
      ...set,
      colour,
      rows: range(0, set.bins.length).filter((i) => set.bins[i].type === type),
    }));
    const points = (value: (set: BandResiduals, i: number) => number, error: boolean) =>
      chosen
        .filter(({ rows }) => rows.length)
        .map(
          (set): Series => ({
            kind: 'points',
            name: `${set.name} ${error ? 'band powers' : 'residuals'}`,
            tex: textTex(shortName(set.name)),
            colour: set.colour,
            weight,
            x: set.rows.map((i) => set.bins[i].ell),
            y: set.rows.map((i) => value(set, i)),
            error: error ? set.rows.map((i) => set.errors[i]) : undefined,
          }),
        );
    const curve = spectra?.[type]?.subarray(0, Math.ceil(xRange[1]));
    const visible = curve?.subarray(Math.max(0, Math.floor(xRange[0])));
    return [
      {
        x: { name: 'ℓ', range: xRange },
        y: {
          name: type,
          tex: powerTex(type),
          range:
            visible &&
            powerRange(
              visible,
              chosen.flatMap(({ data, rows }) => rows.map((i) => data[i])),
            ),
        },
        series: [
          ZERO_LINE,
          ...(curve ? [spectrumLine(curve, { tex: textTex(modelName), weight: 0.8 })] : []),
          ...points(({ data }, i) => data[i], true),
        ],
        height: types.length > 1 ? 2.2 : 3,
      },
      {
        x: { ...(type === types.at(-1) ? ELL_AXIS : { name: 'ℓ' }), range: xRange },
        y: { name: 'residual / σ', tex: '\\Delta/\\sigma', range: [-4.5, 4.5] },
        series: [ZERO_LINE, ...points(({ data, model, errors }, i) => (data[i] - model[i]) / errors[i], false)],
      },
    ];
  });
  return {
    kind: 'plots',
    description: `Band powers of ${bands.map(({ name }) => name).join(', ')}, with the best fit and residuals`,
    columns: 1,
    plots,
    size: [880, types.length > 1 ? 720 : 600],
    stamps,
  };
}
