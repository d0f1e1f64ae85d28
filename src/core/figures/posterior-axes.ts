import type { Densities } from '../chains/analysis';
import { isSafeTex, texOf, textTex } from '../chains/labels';
import { periodOf } from '../chains/periodic';
import { keyOf } from '../chains/quantities';
import { extent } from '../numerics/matrix';
import type { Scale } from './scene';
import type { Colour, Dash } from './theme';

/** One run in a figure of posteriors. */
export interface Layer {
  name: string;
  colour: Colour;
  filled: boolean;
  dash: Dash;
  densities: Densities;
}

/** What the user has set for one parameter. Values are in the units of the first run that has it. */
export interface AxisSettings {
  lower?: number | null;
  upper?: number | null;
  label?: string;
  log?: boolean;
  /** A true value, drawn as a line. */
  marker?: number | null;
}

export interface Source {
  index: number;
  /** To the axis's unit. */
  factor: number;
  /** Whole turns of a periodic parameter, to where the first layer has it. */
  shift: number;
}

export const onAxis = ({ factor, shift }: Source, value: number) => factor * value + shift;

export interface PosteriorAxis extends Scale {
  key: string;
  tex: string;
  marker?: number;
  /** For each layer: its own axis, and what brings its values to this one's. Nothing if it lacks the parameter. */
  sources: (Source | undefined)[];
}

/** The axes that some layer has, in the order of `keys`. */
export function posteriorAxes(
  layers: readonly Layer[],
  keys: readonly string[],
  settings: Readonly<Record<string, AxisSettings>>,
): PosteriorAxis[] {
  return keys.flatMap((key) => {
    const found = layers.map(({ densities: { axes } }) => {
      const index = axes.findIndex(({ parameter }) => keyOf(parameter) === key);
      return index < 0 ? undefined : { index, ...axes[index] };
    });
    const leading = found.find(Boolean);
    if (!leading) return [];
    const first = leading.parameter;
    const sources = found.map((parameter) => {
      if (!parameter) return undefined;
      const factor = (parameter.parameter.quantity?.scale ?? 1) / (first.quantity?.scale ?? 1);
      const period = factor * periodOf(parameter.parameter);
      const shift =
        period && period * Math.round((leading.constraint.mean - factor * parameter.constraint.mean) / period);
      return { ...parameter, factor, shift };
    });
    const stored = [key, first.name].find((candidate) => Object.hasOwn(settings, candidate));
    const { lower, upper, label, log, marker } = (stored !== undefined && settings[stored]) || {};
    const natural = extent(sources.flatMap((source) => source?.range.map((edge) => onAxis(source, edge)) ?? []));
    const margin = 0.03 * (natural[1] - natural[0]);
    const marked = typeof marker === 'number' ? extent([...natural, marker - margin, marker + margin]) : natural;
    const wanted: [number, number] = [lower ?? marked[0], upper ?? marked[1]];
    const range = wanted[0] < wanted[1] ? wanted : natural;
    const logarithmic = Boolean(log) && range[1] > 0;
    if (logarithmic && range[0] <= 0) range[0] = range[1] / 1000;
    const tex = label ? (isSafeTex(label) ? label : textTex(label)) : texOf(first);
    return { key, name: first.name, tex, range, log: logarithmic, marker: marker ?? undefined, sources };
  });
}
