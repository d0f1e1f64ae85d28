import type { Layout, Shape } from 'plotly.js';
import Plotly from 'plotly.js/lib/core';
import type { ScreenScene } from '../../workers/figure.worker';

/** As a layout shape, all the paths of a style are one element. A trace would make one for each, and be several times slower. */
function shapeOf(
  { role, path, fill, stroke, width = 1, dash, opacity }: ScreenScene['shapes'][number],
  scale: number,
): Partial<Shape> {
  const dashes = (dash?.map((length) => `${length * scale}px`).join() ?? 'solid') as 'solid';
  return {
    type: 'path',
    name: role,
    path,
    layer: 'below',
    fillcolor: fill,
    opacity,
    line: { color: stroke ?? fill, width: stroke ? width * scale : 0, dash: dashes },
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
    shapes: shapes.map((shape) => ({ ...shapeOf(shape, scale), fillrule: 'nonzero' })),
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
  return Plotly.react(element, [], layout, { staticPlot: true });
}

export const erase = (element: HTMLElement) => Plotly.purge(element);
