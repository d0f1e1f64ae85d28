import { notice } from '../notices/notice';
import { clip } from './clip';
import {
  type Box,
  compose,
  fractionOf,
  type Label,
  type Panel,
  type Scale,
  type Scene,
  type Style,
  type Transform,
} from './scene';
import type { Theme } from './theme';
import type { Typesetter } from './typeset';

export interface TextOptions {
  size: number;
  /** Which point of the text is at x and y: from 0 (left, top) to 1 (right, bottom). Heights are a digit's, so that baselines align. */
  align?: [horizontal: number, vertical: number];
  /** Degrees, anticlockwise. */
  angle?: number;
  colour?: string;
  /** The text shrinks to this width. */
  fit?: number;
}

export const LAYERS = { under: 0, data: 100, frame: 1000, over: 1100 } as const;
const DIGIT_HEIGHT = 0.68;
/** Points nearer than this to the last one drawn add nothing that can be seen. */
const RESOLUTION = 0.35;

/** A path may stray this far from its points. */
const STRAY = 0.04;

/** Drops points while the area cut off stays within STRAY times the chord. */
function simplified(points: readonly number[]): number[] {
  const kept = points.slice(0, 2);
  for (let p = 2, from = 0, area = 0; p < points.length; p += 2) {
    const [dx, dy] = [points[p + 2] - points[from], points[p + 3] - points[from + 1]];
    area += Math.abs((points[p] - points[from]) * dy - (points[p + 1] - points[from + 1]) * dx) / 2;
    const onwards = (points[p] - points[from]) ** 2 + (points[p + 1] - points[from + 1]) ** 2 < dx * dx + dy * dy;
    if (onwards && area * area <= STRAY * STRAY * (dx * dx + dy * dy)) continue;
    kept.push(points[p], points[p + 1]);
    [from, area] = [p, 0];
  }
  return kept;
}

/** Collects paths by style, so that a whole triangle is a handful of plotly shapes. */
export class Canvas {
  private readonly paths = new Map<string, { style: Style; points: number[] }>();
  private readonly labels: Label[] = [];
  readonly panels: Panel[] = [];

  constructor(
    readonly theme: Theme,
    readonly typeset: Typesetter,
  ) {}

  path(style: Style, points: readonly number[]): void {
    if (points.length < 4) return;
    const key = JSON.stringify(style);
    const styled = this.paths.get(key) ?? { style, points: [] };
    this.paths.set(key, styled);
    for (const value of points) styled.points.push(value);
    if (!Number.isNaN(points[points.length - 1])) styled.points.push(Number.NaN, Number.NaN);
  }

  /** Draws x, y pairs given in a panel's own units, cut to the panel. */
  plot(style: Style, panel: Box & { x: Scale; y: Scale }, pairs: ArrayLike<number>): void {
    const points: number[] = [];
    for (let p = 0, lastX = Infinity, lastY = Infinity; p < pairs.length; p += 2) {
      const x = panel.left + panel.width * fractionOf(panel.x, pairs[p]);
      const y = panel.top + panel.height * (1 - fractionOf(panel.y, pairs[p + 1]));
      if (Math.abs(x - lastX) + Math.abs(y - lastY) < RESOLUTION && p < pairs.length - 2) continue;
      if (!Number.isFinite(x + y) && style.fill) continue;
      points.push(x, y);
      [lastX, lastY] = [x, y];
    }
    this.path(style, clip(simplified(points), panel, Boolean(style.fill)));
  }

  rectangle(style: Style, { left, top, width, height }: Box): void {
    this.path(style, [left, top, left + width, top, left + width, top + height, left, top + height, left, top]);
  }

  dot(style: Style, x: number, y: number, radius: number): void {
    const corners = radius > 1.6 ? 10 : 6;
    const points: number[] = [];
    for (let k = 0; k < corners; k++)
      points.push(
        x + radius * Math.cos((2 * Math.PI * k) / corners),
        y + radius * Math.sin((2 * Math.PI * k) / corners),
      );
    this.path(style, points);
  }

  widthOf(tex: string, size: number): number {
    return this.typeset(tex).width * size;
  }

  text(
    tex: string,
    x: number,
    y: number,
    { size: wanted, align = [0, 1], angle = 0, colour = this.theme.ink, fit = Infinity }: TextOptions,
  ): void {
    const { glyphs, width } = this.typeset(tex);
    const size = Math.min(wanted, fit / width);
    const [cos, sin] = [size * Math.cos((angle * Math.PI) / 180), size * Math.sin((angle * Math.PI) / 180)];
    const place: Transform = compose(
      [cos, -sin, sin, cos, x, y],
      [1, 0, 0, 1, -align[0] * width, (1 - align[1]) * DIGIT_HEIGHT],
    );
    this.labels.push({
      tex,
      colour,
      glyphs: glyphs.map((glyph) => ({ ...glyph, transform: compose(place, glyph.transform) })),
    });
  }

  finish(width: number, height: number, description: string): Scene {
    const shapes = [...this.paths.values()].map(({ style, points }) => ({
      ...style,
      points: Float64Array.from(points),
    }));
    return {
      width,
      height,
      description,
      background: this.theme.background,
      shapes: shapes.sort((a, b) => a.layer - b.layer),
      labels: this.labels,
      panels: this.panels,
      notices: [...new Set(this.labels.map(({ tex }) => tex))]
        .filter((tex) => this.typeset(tex).failed)
        .map((tex) => notice('label-as-text', { tex })),
    };
  }
}
