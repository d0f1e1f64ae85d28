import { transposeRegion } from '../chains/contours';
import { textTex } from '../chains/labels';
import { type Canvas, LAYERS } from './canvas';
import { COLOUR_STEPS, type LegendEntry } from './legend';
import { type Layer, onAxis, type PosteriorAxis } from './posterior-axes';
import { type Box, fractionOf, type Scale, type Style } from './scene';
import { colourIn, DASHES, mix, ramp, VIRIDIS } from './theme';

const DENSITY_SCALE: Scale = { name: 'density', range: [0, 1.1] };
const MAX_NAME = 44;

export const shortName = (name: string) =>
  name.length > MAX_NAME ? `${name.slice(0, 20)}...${name.slice(23 - MAX_NAME)}` : name;

/** Rows of the first layer, to be coloured by a third parameter. */
export interface Scatter {
  x: Float64Array;
  y: Float64Array;
  values: Float64Array;
  tex: string;
}

/** The least width and height at which a contour is drawn. */
const LEAST_SIZE = 2;

/** The ring or, if it is too small to see, the same enlarged about its centre. */
function atLeastSeen(ring: Float64Array, panel: Box & { x: Scale; y: Scale }): Float64Array {
  const sides = [panel.x, panel.y].map((scale, k) => {
    let [low, high] = [Infinity, -Infinity];
    for (let p = k; p < ring.length; p += 2) [low, high] = [Math.min(low, ring[p]), Math.max(high, ring[p])];
    return {
      centre: (low + high) / 2,
      size: (fractionOf(scale, high) - fractionOf(scale, low)) * (k ? panel.height : panel.width),
    };
  });
  if (!sides.every(({ size }) => size > 0 && size < LEAST_SIZE)) return ring;
  return ring.map((value, p) => sides[p % 2].centre + ((value - sides[p % 2].centre) * LEAST_SIZE) / sides[p % 2].size);
}

/** Draws layers into panels. `weight` scales the lines. */
export class PanelPainter {
  constructor(
    private readonly canvas: Canvas,
    private readonly layers: readonly Layer[],
    private readonly weight: number,
  ) {}

  private stylesOf(place: number) {
    const { name, colour: layerColour, filled, dash } = this.layers[place];
    const { theme } = this.canvas;
    const colour = colourIn(theme, layerColour);
    // Lines go over every fill, so that no run hides another's contours.
    const layer = LAYERS.data + (filled ? 0 : 400) + 8 * place;
    const opacity = this.layers.slice(0, place).some((other) => other.filled) ? 0.72 : 1;
    const line = (role: string, width: number): Style => ({
      role: `${name} ${role}`,
      layer: layer + 6,
      stroke: colour,
      width: width * this.weight,
      dash: DASHES[dash],
    });
    return {
      /** Level 0 is the innermost. */
      fill: (level: number): Style => ({
        role: `${name} shading ${level}`,
        layer: layer + 4 - level,
        fill: mix(theme.background, colour, 0.78 * 0.42 ** level),
        opacity,
      }),
      area: { role: `${name} area`, layer, fill: colour, opacity: 0.24 },
      contour: (level: number) => line(`contour ${level}`, filled ? 0.55 : level ? 0.85 : 1.15),
      curve: { ...line('curve', filled ? 1.4 : 1.15), layer: layer + 7 },
    };
  }

  legend(): LegendEntry[] {
    return this.layers.map(({ name, filled }, place) => {
      const styles = this.stylesOf(place);
      return { tex: textTex(shortName(name)), styles: [filled ? styles.fill(0) : styles.curve] };
    });
  }

  private markers(panel: Box & { x: Scale; y: Scale }, x?: number, y?: number): void {
    const style = {
      role: 'marker',
      layer: LAYERS.frame - 1,
      stroke: this.canvas.theme.muted,
      width: 0.8 * this.weight,
      dash: [3, 2.5],
    };
    if (x !== undefined) this.canvas.plot(style, panel, [x, panel.y.range[0], x, panel.y.range[1]]);
    if (y !== undefined) this.canvas.plot(style, panel, [panel.x.range[0], y, panel.x.range[1], y]);
  }

  curves(box: Box, x: PosteriorAxis): void {
    const panel = { ...box, x, y: DENSITY_SCALE };
    this.layers.forEach(({ densities, filled }, place) => {
      const source = x.sources[place];
      if (!source) return;
      const pairs = Array.from(densities.axes[source.index].profile, (value, p) =>
        p % 2 ? value : onAxis(source, value),
      );
      const styles = this.stylesOf(place);
      if (filled) this.canvas.plot(styles.area, panel, [pairs[0], 0, ...pairs, pairs[pairs.length - 2], 0]);
      this.canvas.plot(styles.curve, panel, pairs);
    });
    this.markers(panel, x.marker);
    this.canvas.panels.push({ ...box, x: scaleOf(x) });
  }

  /** With `outlineFirst`, the first layer gets lines only, to go over its own points. */
  contours(box: Box, x: PosteriorAxis, y: PosteriorAxis, outlineFirst = false): void {
    const panel = { ...box, x, y };
    this.layers.forEach(({ densities, filled }, place) => {
      const { pairs } = densities;
      const [across, up] = [x.sources[place], y.sources[place]];
      if (!across || !up) return;
      const regions =
        across.index < up.index ? pairs[up.index][across.index] : pairs[across.index][up.index]?.map(transposeRegion);
      const styles = this.stylesOf(place);
      const outlined = outlineFirst && place === 0;
      regions?.forEach((region, level) => {
        for (const ring of region) {
          const placed = ring.map((value, p) => onAxis(p % 2 ? up : across, value));
          // Peaks that lie far apart may each be smaller than a line is wide.
          const points =
            densities.axes[across.index].divided || densities.axes[up.index].divided
              ? atLeastSeen(placed, panel)
              : placed;
          if (filled && !outlined) this.canvas.plot(styles.fill(level), panel, points);
          this.canvas.plot(
            outlined ? { ...styles.contour(level), stroke: this.canvas.theme.ink, width: 1 } : styles.contour(level),
            panel,
            points,
          );
        }
      });
    });
    this.markers(panel, x.marker, y.marker);
    this.canvas.panels.push({ ...box, x: scaleOf(x), y: scaleOf(y) });
  }

  points(box: Box, x: Scale, y: Scale, scatter: Scatter, colours: Scale): void {
    scatter.values.forEach((value, i) => {
      const [u, v] = [fractionOf(x, scatter.x[i]), fractionOf(y, scatter.y[i])];
      const step = Math.max(0, Math.min(COLOUR_STEPS - 1, Math.floor(COLOUR_STEPS * fractionOf(colours, value))));
      const style = { role: 'points', layer: LAYERS.under, fill: ramp(VIRIDIS, (step + 0.5) / COLOUR_STEPS) };
      if (Math.max(Math.abs(u - 0.5), Math.abs(v - 0.5)) < 0.495 && step >= 0)
        this.canvas.dot(style, box.left + u * box.width, box.top + (1 - v) * box.height, 2);
    });
  }
}

const scaleOf = ({ key, name, range: limits, log }: PosteriorAxis): Scale => ({ key, name, range: limits, log });
