import { pythonString } from './python';

export interface ScriptedPlot {
  layout: 'triangle' | 'pair' | 'grid';
  runs: { root: string; name: string; colour: string; filled: boolean; dash: 'solid' | 'dashed' | 'dotted' }[];
  axes: { name: string; range: [number, number]; marker?: number }[];
  levels: number[];
  titles: boolean;
  /** Written under the figure. */
  stamps: string[];
}

const list = (items: readonly (string | number)[]) => `[${items.join(', ')}]`;

/** A script that draws the same figure with GetDist, from chains exported beside it. */
export function getDistScript({ layout, runs, axes, levels, titles, stamps }: ScriptedPlot): string {
  const entries = (pairs: [string, string | number][]) =>
    `{${pairs.map(([name, value]) => `${pythonString(name)}: ${value}`).join(', ')}}`;
  const limit = titles ? ', title_limit=1' : '';
  const calls = {
    triangle: `plotter.triangle_plot(runs, names, filled=filled, legend_labels=legend, contour_colors=colours, contour_ls=dashes, param_limits=limits, markers=markers${limit})`,
    pair: 'plotter.plot_2d(runs, names[:2], filled=filled, colors=colours, ls=dashes, lims=[*limits[names[0]], *limits[names[1]]])\nplotter.add_legend(legend)',
    grid: `plotter.plots_1d(runs, names, legend_labels=legend, colors=colours, ls=dashes, xlims=[limits[name] for name in names], markers=markers${limit})`,
  };
  const stamp = stamps.length
    ? `\nplotter.fig.text(1, 0, ${pythonString(stamps.join('. '))}, ha="right", va="top", color="grey", parse_math=False)`
    : '';
  return `# Draws a figure of normalite's with GetDist. The chains beside this script have their burn-in and cuts applied.
from pathlib import Path

from getdist import loadMCSamples, plots

here = Path(__file__).resolve().parent
runs = [loadMCSamples(str(here / root), settings={"contours": ${list(levels)}}, no_cache=True) for root in ${list(runs.map(({ root }) => pythonString(root)))}]
legend = ${list(runs.map(({ name }) => pythonString(name.replaceAll('$', '\\$'))))}
colours = ${list(runs.map(({ colour }) => pythonString(colour)))}
filled = ${list(runs.map(({ filled }) => (filled ? 'True' : 'False')))}
dashes = ${list(runs.map(({ dash }) => pythonString({ solid: '-', dashed: '--', dotted: ':' }[dash])))}
names = ${list(axes.map(({ name }) => pythonString(name)))}
limits = ${entries(axes.map(({ name, range }) => [name, list(range)]))}
markers = ${entries(axes.flatMap(({ name, marker }): [string, number][] => (marker === undefined ? [] : [[name, marker]])))}

plotter = plots.${layout === 'pair' ? 'get_single_plotter' : 'get_subplot_plotter'}()
plotter.settings.num_plot_contours = ${levels.length}
${calls[layout]}${stamp}
plotter.export(str(here / "figure.pdf"))
`;
}
