import { extent, type Matrix, range, sum } from '../numerics/matrix';
import { chooseTicks, drawFrame, labelBottom, labelLeft, titleWithPower, widestLabel } from './axes';
import { type Canvas, LAYERS } from './canvas';
import { COLOUR_STEPS, colourBar, drawStamps, type LegendEntry, legendRows } from './legend';
import { type Box, fractionOf, type Scale, type Scene, type Style } from './scene';
import { type Colour, colourIn, DASHES, type Dash, ramp } from './theme';

type Values = ArrayLike<number>;

export type Series = {
  name?: string /** For the legend. */;
  tex?: string;
  colour: Colour;
  dash?: Dash;
  weight?: number;
  opacity?: number;
} & (
  | { kind: 'line' | 'area'; x: Values; y: Values }
  | { kind: 'points'; x: Values; y: Values; error?: Values }
  | { kind: 'rule'; x?: number; y?: number }
);

export interface PlotAxis {
  /** For the pointer's readout. */
  name: string;
  /** The title. An axis without one shares its neighbour's, and shows no labels. */
  tex?: string;
  range?: [number, number];
  log?: boolean;
  /** No ticks: the scale is arbitrary. */
  bare?: boolean;
}

/** Cells that fill the panel, the first row at the bottom, coloured from −limit to limit. */
export interface Heatmap {
  values: Matrix;
  limit: number;
  /** Colour from 0 instead. */
  positive?: boolean;
  tex: string;
}

export interface Plot {
  x: PlotAxis;
  y: PlotAxis;
  series: Series[];
  heatmap?: Heatmap;
  /** Written inside the top right corner. */
  corner?: string;
  /** Relative to the other rows. */
  height?: number;
}

/** Ordinary plots, in rows. */
export interface PlotsFigure {
  kind: 'plots';
  description: string;
  columns: number;
  plots: Plot[];
  size?: [width: number, height: number];
  stamps?: string[];
}

function scaleFor({ name, range: given, log }: PlotAxis, series: readonly Series[], axis: 'x' | 'y'): Scale {
  if (given && given[0] < given[1]) return { name, range: given, log };
  const values = series.flatMap((line) => {
    if (line.kind === 'rule') return line[axis] ?? [];
    const errors = line.kind === 'points' && axis === 'y' && !log ? line.error : undefined;
    return Array.from(line[axis]).flatMap((value, i) => [value - (errors?.[i] ?? 0), value + (errors?.[i] ?? 0)]);
  });
  const [low, high] = extent(
    values
      .filter((value) => Number.isFinite(value) && (!log || value > 0))
      .map((value) => (log ? Math.log(value) : value)),
  );
  if (!(low <= high)) return { name, range: [1, 10], log };
  const margin = (axis === 'y' ? 0.07 : 0.015) * (high - low) || 0.1 * Math.abs(low) || 1;
  return { name, range: log ? [Math.exp(low - margin), Math.exp(high + margin)] : [low - margin, high + margin], log };
}

function styleOf(canvas: Canvas, series: Series, place: number): Style {
  const { kind, name = kind, colour: givenColour, dash = 'solid', weight = 1, opacity } = series;
  const colour = colourIn(canvas.theme, givenColour);
  const common = { role: name, layer: LAYERS.data + place, opacity };
  return kind === 'area'
    ? { ...common, fill: colour, opacity: opacity ?? 0.3 }
    : { ...common, stroke: colour, width: (kind === 'line' ? 1.4 : 0.9) * weight, dash: DASHES[dash] };
}

const markerStyle = ({ role, layer, opacity, stroke }: Style): Style => ({
  role: `${role} markers`,
  layer,
  opacity,
  fill: stroke,
});

function drawSeries(canvas: Canvas, panel: Box & { x: Scale; y: Scale }, series: Series, place: number): void {
  const style = styleOf(canvas, series, place);
  if (series.kind === 'rule') {
    const [[left, right], [bottom, top]] = [panel.x.range, panel.y.range];
    canvas.plot(
      style,
      panel,
      series.x === undefined ? [left, series.y ?? 0, right, series.y ?? 0] : [series.x, bottom, series.x, top],
    );
  } else if (series.kind === 'points') {
    for (let i = 0; i < series.x.length; i++) {
      const [x, y, error] = [series.x[i], series.y[i], series.error?.[i]];
      const [u, v] = [fractionOf(panel.x, x), fractionOf(panel.y, y)];
      if (error) canvas.plot(style, panel, [x, y - error, x, y + error]);
      if (u >= 0 && u <= 1 && v >= 0 && v <= 1)
        canvas.dot(
          markerStyle(style),
          panel.left + u * panel.width,
          panel.top + (1 - v) * panel.height,
          1.9 * (series.weight ?? 1),
        );
    }
  } else {
    const pairs = Array.from(series.x).flatMap((x, i) => [x, series.y[i]]);
    canvas.plot(style, panel, series.kind === 'area' ? [pairs[0], 0, ...pairs, pairs[pairs.length - 2], 0] : pairs);
  }
}

function drawHeatmap(
  canvas: Canvas,
  box: Box,
  { values: { rows, cols, data }, limit, positive, tex }: Heatmap,
  size: number,
): void {
  const { palette, background } = canvas.theme;
  const colourAt = (share: number) =>
    ramp(positive ? [background, palette[0]] : [palette[0], background, palette[1]], share);
  const scale: Scale = { name: '', range: [positive ? 0 : -limit, limit] };
  const stepOf = (value: number) =>
    Math.max(0, Math.min(COLOUR_STEPS, Math.round(COLOUR_STEPS * fractionOf(scale, value))));
  const [width, height] = [box.width / cols, box.height / rows];
  for (const j of range(0, rows)) {
    // Neighbours of one colour are one rectangle.
    for (let i = 0, end = 1; i < cols; i = end++) {
      const step = stepOf(data[j * cols + i]);
      while (end < cols && stepOf(data[j * cols + end]) === step) end++;
      const cell = {
        left: box.left + i * width,
        top: box.top + (rows - 1 - j) * height,
        width: (end - i) * width,
        height,
      };
      if (step !== stepOf(0))
        canvas.rectangle({ role: 'cells', layer: LAYERS.under, fill: colourAt(step / COLOUR_STEPS) }, cell);
    }
  }
  colourBar(canvas, { ...box, left: box.left + box.width + 10, width: 12 }, scale, tex, colourAt, size);
}

function legendOf(canvas: Canvas, plots: readonly Plot[]): LegendEntry[] {
  const entries = new Map<string, LegendEntry>();
  for (const series of plots.flatMap((plot) => plot.series)) {
    const style = styleOf(canvas, series, 0);
    const marker = series.kind === 'points';
    if (series.tex && !entries.has(series.tex))
      entries.set(series.tex, { tex: series.tex, styles: [marker ? markerStyle(style) : style], marker });
  }
  return [...entries.values()];
}

export function plotsScene(
  canvas: Canvas,
  { plots, columns, description, stamps, size: [width, height] = [880, 620] }: PlotsFigure,
): Scene {
  const size = plots.length > 9 ? 12 : 14;
  const rows = range(0, Math.ceil(plots.length / columns)).map((j) => plots.slice(j * columns, (j + 1) * columns));
  const gaps = rows.map((row) => (row.some(({ x }) => x.tex !== undefined) ? 3.5 * size : 5));
  const weights = rows.map((row) => row[0].height ?? 1);
  const top = legendRows(canvas, legendOf(canvas, plots), 5 * size, 4, width - 6 * size, size) + 10;
  const heights = weights.map((weight) => ((height - top - sum(gaps)) * weight) / sum(weights));
  const scales = plots.map((plot) => ({
    x: scaleFor(plot.x, plot.series, 'x'),
    y: scaleFor(plot.y, plot.series, 'y'),
  }));
  const ups = plots.map((plot, k) =>
    plot.y.bare ? undefined : chooseTicks(scales[k].y, heights[Math.floor(k / columns)], () => size, 0.9 * size, 0, 6),
  );
  const lefts = range(0, columns).map((i) => {
    const titled = plots.flatMap((plot, k) => (k % columns === i && plot.y.tex !== undefined ? [ups[k]] : []));
    return titled.length ? widestLabel(canvas, titled, size) + 2.6 * size : 10;
  });
  const rights = range(0, columns).map((i) =>
    plots.some((plot, k) => k % columns === i && plot.heatmap) ? 22 + 6 * size : 8,
  );
  const panelWidth = (width - sum(lefts) - sum(rights) - 6) / columns;

  plots.forEach((plot, k) => {
    const [i, j] = [k % columns, Math.floor(k / columns)];
    const start = i * panelWidth + sum(lefts.slice(0, i)) + sum(rights.slice(0, i));
    const box = {
      left: start + lefts[i],
      top: top + sum(heights.slice(0, j)) + sum(gaps.slice(0, j)),
      width: panelWidth,
      height: heights[j],
    };
    const panel = { ...box, ...scales[k] };
    const across = chooseTicks(panel.x, panelWidth, (tex) => canvas.widthOf(tex, size), 1.3 * size, 7, 8);
    const up = ups[k];
    if (plot.heatmap) drawHeatmap(canvas, box, plot.heatmap, size);
    plot.series.forEach((series, place) => drawSeries(canvas, panel, series, place));
    drawFrame(canvas, box, across, up);
    if (plot.x.tex !== undefined) {
      labelBottom(canvas, box, across, size);
      canvas.text(titleWithPower(plot.x.tex, across), box.left + panelWidth / 2, box.top + box.height + 1.85 * size, {
        size: 1.1 * size,
        align: [0.5, 0],
        fit: panelWidth,
      });
    }
    if (plot.y.tex !== undefined) {
      if (up) labelLeft(canvas, box, up, size);
      canvas.text(up ? titleWithPower(plot.y.tex, up) : plot.y.tex, start + 1.4 * size, box.top + box.height / 2, {
        size: 1.1 * size,
        align: [0.5, 1],
        angle: 90,
        fit: box.height - 4,
      });
    }
    if (plot.corner)
      canvas.text(plot.corner, box.left + panelWidth - 0.8 * size, box.top + 0.8 * size, {
        size,
        align: [1, 0],
        fit: panelWidth - 1.6 * size,
      });
    canvas.panels.push({ ...box, x: panel.x, y: plot.y.bare ? undefined : panel.y });
  });
  return canvas.finish(width, height + drawStamps(canvas, stamps, width, height, 12), description);
}
