import type { Densities } from '../chains/analysis';
import { isSafeTex, texOf, textTex } from '../chains/labels';
import { periodOf } from '../chains/periodic';
import { keyOf } from '../chains/quantities';
import { type Notice, notice } from '../notices/notice';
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

/** What the user has set for one parameter. */
export interface AxisSettings {
  lower?: number | null;
  upper?: number | null;
  label?: string;
  log?: boolean;
  /** A true value, drawn as a line. */
  marker?: number | null;
  /** The unit of these, as a multiple of the quantity's usual one. Without it they are in the axis's own. */
  unit?: number;
}

/** A label names its unit, so it holds in no other. */
function inUnit(settings: AxisSettings, unit: number): AxisSettings {
  const factor = (settings.unit ?? unit) / unit;
  if (factor === 1) return { ...settings, unit };
  const [lower, upper, marker] = [settings.lower, settings.upper, settings.marker].map(
    (value) => value && value * factor,
  );
  return { lower, upper, marker, log: settings.log, unit };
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
  /** In this axis's unit, which is that of the first layer that has it. */
  settings: AxisSettings;
  /** Of settings that cannot be followed. */
  notices: Notice[];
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
    const inForce = inUnit(stored === undefined ? {} : settings[stored], first.quantity?.scale ?? 1);
    const { lower, upper, label, log, marker } = inForce;
    const natural = extent(sources.flatMap((source) => source?.range.map((edge) => onAxis(source, edge)) ?? []));
    const margin = 0.03 * (natural[1] - natural[0]);
    const marked = typeof marker === 'number' ? extent([...natural, marker - margin, marker + margin]) : natural;
    // One end alone may lie past the other's usual place, which then moves along.
    const width = marked[1] - marked[0];
    const from = lower ?? (typeof upper === 'number' && upper <= marked[0] ? upper - width : marked[0]);
    const to = upper ?? (from >= marked[1] ? from + width : marked[1]);
    const range: [number, number] = from < to ? [from, to] : natural;
    const logarithmic = Boolean(log) && range[1] > 0;
    if (logarithmic && range[0] <= 0) range[0] = range[1] / 1000;
    const tex = label ? (isSafeTex(label) ? label : textTex(label)) : texOf(first);
    const { name } = first;
    const notices = [
      ...(from < to ? [] : [notice('empty-range', { name })]),
      ...(log && !logarithmic ? [notice('not-logarithmic', { name })] : []),
    ];
    return {
      key,
      name,
      tex,
      range,
      log: logarithmic,
      marker: marker ?? undefined,
      sources,
      settings: inForce,
      notices,
    };
  });
}
