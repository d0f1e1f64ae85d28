import type { Data, Layout } from 'plotly.js';
import Plotly from 'plotly.js/lib/core';
import type { Scene, Shape } from '../../core/figures/scene';

/** A scene whose labels are already one SVG picture. */
export type ScreenScene = Omit<Scene, 'labels'> & { labels: string };

function traceOf({ role, points, fill, stroke, width = 1, dash, opacity }: Shape, scale: number): Data {
  const [x, y] = [0, 1].map((offset) => {
    const values = new Float64Array(points.length / 2);
    for (let i = 0; i < values.length; i++) values[i] = points[2 * i + offset];
    return values;
  });
  const line = {
    color: stroke ?? fill,
    width: stroke ? width * scale : 0,
    simplify: false,
    dash: (dash?.map((length) => `${length * scale}px`).join() ?? 'solid') as 'solid',
  };
  return {
    type: 'scatter',
    mode: 'lines',
    name: role,
    x,
    y,
    fill: fill ? 'toself' : 'none',
    fillcolor: fill,
    opacity,
    line,
    hoverinfo: 'skip',
  };
}

/** One pair of axes carries the whole figure, which draws several times faster than a subplot for each panel. */
export function draw(
  element: HTMLElement,
  { width, height, shapes, labels }: ScreenScene,
  scale: number,
): Promise<unknown> {
  const layout: Partial<Layout> = {
    width: width * scale,
    height: height * scale,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    paper_bgcolor: 'transparent',
    plot_bgcolor: 'transparent',
    xaxis: { visible: false, range: [0, width], fixedrange: true },
    yaxis: { visible: false, range: [height, 0], fixedrange: true },
    images: [
      {
        source: `data:image/svg+xml,${encodeURIComponent(labels)}`,
        xref: 'paper',
        yref: 'paper',
        x: 0,
        y: 1,
        sizex: 1,
        sizey: 1,
        sizing: 'stretch',
        layer: 'above',
      },
    ],
  };
  return Plotly.react(
    element,
    shapes.map((shape) => traceOf(shape, scale)),
    layout,
    { staticPlot: true },
  );
}

export const erase = (element: HTMLElement) => Plotly.purge(element);
