import type { Notice } from '../notices/notice';

/** A figure as paths, in points with y downwards. plotly, SVG and PDF all draw this one description. */
export interface Scene {
  width: number;
  height: number;
  /** What the figure shows, for readers who cannot see it. */
  description: string;
  sources?: string[];
  background: string;
  /** In drawing order. */
  shapes: Shape[];
  /** Drawn over the shapes. */
  labels: Label[];
  panels: Panel[];
  notices: Notice[];
}

export interface Style {
  /** What the paths are, such as a run's 68% contours. */
  role: string;
  /** Higher layers are drawn later. */
  layer: number;
  fill?: string;
  stroke?: string;
  width?: number;
  dash?: readonly number[];
  opacity?: number;
}

export interface Shape extends Style {
  /** x, y pairs, with a pair of NaN after each path. */
  points: Float64Array;
}

export type Transform = [a: number, b: number, c: number, d: number, e: number, f: number];

/** An outline in font units with y upwards, or a character that the fonts lack. */
export type Glyph = { transform: Transform } & ({ outline: string } | { character: string });

export interface Label {
  tex: string;
  colour: string;
  glyphs: Glyph[];
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Scale {
  /** The parameter's key, if the axis is one. */
  key?: string;
  name: string;
  range: [number, number];
  log?: boolean;
}

export interface Panel extends Box {
  x: Scale;
  y?: Scale;
}

/** From 0 at the start of the range to 1 at its end. */
export function fractionOf({ range: [low, high], log }: Scale, value: number): number {
  // On a log axis, what is not positive lies far off the low end.
  return log ? Math.log(Math.max(value, 1e-9 * low) / low) / Math.log(high / low) : (value - low) / (high - low);
}

export function valueAt({ range: [low, high], log }: Scale, fraction: number): number {
  return log ? low * (high / low) ** fraction : low + fraction * (high - low);
}

export function compose([a, b, c, d, e, f]: Transform, [g, h, i, j, k, l]: Transform): Transform {
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

/** SVG path data, which PDF reads too. */
export function pathData({ points, fill }: Shape): string {
  const pieces: string[] = [];
  for (let p = 0, command = 'M'; p < points.length; p += 2) {
    const gap = Number.isNaN(points[p]);
    pieces.push(
      gap
        ? fill
          ? 'Z'
          : ''
        : `${command}${Math.round(100 * points[p]) / 100} ${Math.round(100 * points[p + 1]) / 100}`,
    );
    command = gap ? 'M' : 'L';
  }
  return pieces.join('');
}
