import { quantiles } from '../chains/quantiles';
import { InputError } from '../errors';
import {
  chooseTicks,
  drawFrame,
  labelBottom,
  labelCount,
  labelLeft,
  type Ticks,
  titleWithPower,
  widestLabel,
} from './axes';
import { type Canvas, LAYERS } from './canvas';
import { colourBar, drawStamps, legendColumn, legendRows } from './legend';
import { type AxisSettings, type Layer, type PosteriorAxis, posteriorAxes } from './posterior-axes';
import { PanelPainter, type Scatter } from './posterior-panels';
import { quoteLimit } from './quoting';
import type { Box, Scale, Scene } from './scene';
import { ramp, VIRIDIS } from './theme';

export const LAYOUTS = { triangle: 'Triangle', pair: 'One 2D panel', grid: '1D grid' } as const;

/** A figure of marginal posteriors. */
export interface PosteriorFigure {
  kind: 'posteriors';
  layout: keyof typeof LAYOUTS;
  layers: Layer[];
  /** Parameters, by key. One panel shows the first two. */
  keys: string[];
  axes?: Record<string, AxisSettings>;
  /** Quote the first layer's 68% limits over each curve. */
  titles?: boolean;
  /** Panels to mark as poorly fitted, by their keys. */
  flagged?: [string, string][];
  scatter?: Scatter;
  /** Where its runs came from, for the file's metadata. */
  sources?: string[];
  /** Said in the figure itself: that the data are simulated, or that a fit is poor. */
  stamps?: string[];
}

function titleOf({ layers }: PosteriorFigure, { sources, tex }: PosteriorAxis): string {
  const place = sources.findIndex(Boolean);
  const { constraint } = layers[place].densities.axes[sources[place]?.index ?? 0];
  const [limit] = constraint.limits;
  const quoted = quoteLimit(constraint, limit);
  return limit.type === 'unconstrained' ? tex : `${tex} ${quoted.relation}${quoted.tex}`;
}

function flag(canvas: Canvas, { flagged = [] }: PosteriorFigure, box: Box, x: string, y: string): void {
  if (!flagged.some(([a, b]) => (a === x && b === y) || (a === y && b === x))) return;
  const [right, side] = [box.left + box.width, Math.min(16, 0.22 * box.width)];
  canvas.path({ role: 'poor panel', layer: LAYERS.frame - 1, fill: canvas.theme.alert }, [
    right - side,
    box.top,
    right,
    box.top,
    right,
    box.top + side,
  ]);
}

const describe = ({ layers }: PosteriorFigure, kind: string, axes: readonly PosteriorAxis[]) =>
  `${kind} of ${axes.map(({ name }) => name).join(', ')} for ${layers.map(({ name, filled }) => `${name} (${filled ? 'shading' : 'lines'})`).join(' and ')}`;

function triangle(canvas: Canvas, figure: PosteriorFigure, axes: PosteriorAxis[]): Scene {
  const n = axes.length;
  const side = n <= 6 ? 600 / n : Math.max(56, 100 - 5.5 * (n - 6));
  const size = n <= 2 ? 15 : n <= 4 ? 14 : n <= 7 ? 12.5 : 11.5;
  const titleSize = 1.35 * size;
  const most = side > 150 ? 6 : 4;
  const across = axes.map((axis) =>
    chooseTicks(axis, side, (tex) => canvas.widthOf(tex, size), 0.7 * size, -1.5, most),
  );
  const up = axes.map((axis) => chooseTicks(axis, side, () => 0.75 * size, 0.6 * size, -1.5, most));
  // Where labels side by side would not tell the scale, they all stand upright.
  const upright = across.some((ticks) => labelCount(ticks) < 2);
  const bottomTicks: Ticks[] = upright ? up : across;
  const left = n > 1 ? widestLabel(canvas, up.slice(1), size) + size + 1.6 * titleSize : 12;
  const width = left + n * side + 10;
  const painter = new PanelPainter(canvas, figure.layers, n > 12 ? 0.8 : n < 4 ? 1.3 : 1);
  const legend = painter.legend();
  const top = (n > 1 ? 0 : legendRows(canvas, legend, left, 6, side, size)) + (figure.titles ? 1.9 * size : 0) + 8;
  const bottom = top + n * side;
  const below = 0.45 * size + (upright ? widestLabel(canvas, up, size) : 0.7 * size) + 0.8 * titleSize;

  axes.forEach((y, j) => {
    axes.slice(0, j + 1).forEach((x, i) => {
      const box = { left: left + i * side, top: top + j * side, width: side, height: side };
      if (i === j) painter.curves(box, x);
      else painter.contours(box, x, y);
      drawFrame(canvas, box, bottomTicks[i], i === j ? undefined : up[j]);
      flag(canvas, figure, box, x.key, y.key);
      if (i === j && figure.titles)
        canvas.text(titleOf(figure, x), box.left + side / 2, box.top - 0.7 * size, {
          size,
          align: [0.5, 1],
          fit: side - 4,
        });
      if (i === 0 && j > 0) {
        labelLeft(canvas, box, up[j], size);
        canvas.text(titleWithPower(y.tex, up[j]), 1.15 * titleSize, box.top + side / 2, {
          size: titleSize,
          align: [0.5, 1],
          angle: 90,
          fit: side - 6,
        });
      }
      if (j === n - 1) {
        labelBottom(canvas, box, bottomTicks[i], size, upright);
        canvas.text(titleWithPower(x.tex, bottomTicks[i]), box.left + side / 2, bottom + below, {
          size: titleSize,
          align: [0.5, 0],
          fit: side - 6,
        });
      }
    });
  });
  const legendSize = Math.max(size, width / 52);
  if (n > 1)
    legendColumn(
      canvas,
      legend,
      width - 10,
      top,
      (n - Math.ceil((legend.length * 1.5 * legendSize) / side)) * side - 16,
      legendSize,
    );
  const end = bottom + below + 1.25 * titleSize;
  return canvas.finish(
    width,
    end + drawStamps(canvas, figure.stamps, width, end, 0.85 * legendSize),
    describe(figure, 'Triangle plot', axes),
  );
}

function pair(canvas: Canvas, figure: PosteriorFigure, [x, y]: PosteriorAxis[]): Scene {
  const [size, panelWidth, height] = [19, 580, 470];
  const across = chooseTicks(x, panelWidth, (tex) => canvas.widthOf(tex, size), 1.5 * size, 8, 7);
  const up = chooseTicks(y, height, () => size, 1.5 * size, 0, 7);
  const left = widestLabel(canvas, [up], size) + 2.7 * size;
  const painter = new PanelPainter(canvas, figure.layers, 1.7);
  const box = {
    left,
    top: legendRows(canvas, painter.legend(), left, 4, panelWidth, 0.9 * size) + 8,
    width: panelWidth,
    height,
  };
  const { scatter } = figure;
  if (scatter) {
    const values = scatter.values.filter(Number.isFinite);
    const colours: Scale = {
      name: '',
      range: quantiles({ values, weights: values.map(() => 1) }, [0.005, 0.995]) as [number, number],
    };
    painter.points(box, x, y, scatter, colours);
    colourBar(
      canvas,
      { ...box, left: left + panelWidth + 14, width: 16 },
      colours,
      scatter.tex,
      (share) => ramp(VIRIDIS, share),
      0.9 * size,
    );
  }
  painter.contours(box, x, y, Boolean(scatter));
  drawFrame(canvas, box, across, up, 1.4);
  flag(canvas, figure, box, x.key, y.key);
  labelBottom(canvas, box, across, size);
  labelLeft(canvas, box, up, size);
  canvas.text(titleWithPower(x.tex, across), left + panelWidth / 2, box.top + height + 2 * size, {
    size: 1.2 * size,
    align: [0.5, 0],
    fit: panelWidth,
  });
  canvas.text(titleWithPower(y.tex, up), 1.4 * size, box.top + height / 2, {
    size: 1.2 * size,
    align: [0.5, 1],
    angle: 90,
    fit: height,
  });
  const [width, end] = [left + panelWidth + (scatter ? 30 + 5.6 * size : 16), box.top + height + 3.6 * size];
  return canvas.finish(
    width,
    end + drawStamps(canvas, figure.stamps, width, end, 0.7 * size),
    describe(figure, 'Contours', [x, y]),
  );
}

function grid(canvas: Canvas, figure: PosteriorFigure, axes: PosteriorAxis[]): Scene {
  const columns = Math.min(axes.length, Math.ceil(Math.sqrt(1.3 * axes.length)));
  const panelWidth = Math.max(160, 720 / columns - 16);
  const [size, height] = [columns > 2 ? 13 : 17, 0.72 * panelWidth];
  const width = columns * (panelWidth + 16) + 8;
  const painter = new PanelPainter(canvas, figure.layers, columns > 2 ? 1.1 : 1.5);
  const top = legendRows(canvas, painter.legend(), 12, 4, width - 24, 1.1 * size) + 6;
  const above = figure.titles ? 1.9 * size : 0;
  const pitch = above + height + 3.9 * size;
  axes.forEach((axis, k) => {
    const box = {
      left: 12 + (k % columns) * (panelWidth + 16),
      top: top + above + Math.floor(k / columns) * pitch,
      width: panelWidth,
      height,
    };
    const ticks = chooseTicks(axis, panelWidth, (tex) => canvas.widthOf(tex, size), size, 4, 6);
    painter.curves(box, axis);
    drawFrame(canvas, box, ticks, undefined);
    flag(canvas, figure, box, axis.key, axis.key);
    labelBottom(canvas, box, ticks, size);
    canvas.text(titleWithPower(axis.tex, ticks), box.left + panelWidth / 2, box.top + height + 1.9 * size, {
      size: 1.2 * size,
      align: [0.5, 0],
      fit: panelWidth,
    });
    if (figure.titles)
      canvas.text(titleOf(figure, axis), box.left + panelWidth / 2, box.top - 0.7 * size, {
        size,
        align: [0.5, 1],
        fit: panelWidth,
      });
  });
  const end = top + Math.ceil(axes.length / columns) * pitch;
  return canvas.finish(
    width,
    end + drawStamps(canvas, figure.stamps, width, end, 0.9 * size),
    describe(figure, 'Marginal densities', axes),
  );
}

export function posteriorScene(canvas: Canvas, figure: PosteriorFigure): Scene {
  const axes = posteriorAxes(figure.layers, figure.keys, figure.axes ?? {});
  if (axes.length === 0) throw new InputError('Choose a parameter to plot');
  const scene = (axes.length === 1 ? grid : { triangle, pair, grid }[figure.layout])(canvas, figure, axes);
  return { ...scene, notices: [...scene.notices, ...axes.flatMap(({ notices }) => notices)] };
}
