import { Canvas } from './canvas';
import { type PlotsFigure, plotsScene } from './plots';
import { type PosteriorFigure, posteriorScene } from './posteriors';
import type { Scene } from './scene';
import { THEMES, type ThemeName } from './theme';
import { loadTypesetter } from './typeset';

/** What a figure shows, as plain data. Its size is its own: a screen or a page only scales it. */
export type Figure = PosteriorFigure | PlotsFigure;

export async function sceneOf(figure: Figure, theme: ThemeName): Promise<Scene> {
  const canvas = new Canvas(THEMES[theme], await loadTypesetter());
  return figure.kind === 'plots'
    ? plotsScene(canvas, figure)
    : { ...posteriorScene(canvas, figure), sources: figure.sources };
}
