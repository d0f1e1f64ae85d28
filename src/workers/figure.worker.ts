// Lays out and typesets figures.

import type { ThemeName } from '../api/figures';
import { type Columns, type Figure, labelLayer, loadTypesetter, pathData, sceneOf, toPdf, toSvg } from '../api/figures';
import type { RunOptions } from '../api/session';
import { serve } from './jobs';

const api = {
  warm: async () => void (await loadTypesetter())('x'),
  async scene(_: RunOptions, figure: Figure, theme: ThemeName) {
    const scene = await sceneOf(figure, theme);
    const shapes = scene.shapes.map((shape) => ({ ...shape, points: undefined, path: pathData(shape) }));
    return { ...scene, shapes, labels: labelLayer(scene) };
  },
  /** Outlines for formulas in the page itself. */
  async formulas(_: RunOptions, texts: string[]) {
    const typeset = await loadTypesetter();
    return texts.map(typeset);
  },
  svg: async (_: RunOptions, figure: Figure, columns: Columns) => toSvg(await sceneOf(figure, 'light'), columns),
  pdf: async (_: RunOptions, figure: Figure, columns: Columns) => toPdf(await sceneOf(figure, 'light'), columns),
};

export type FigureApi = typeof api;
/** A scene whose paths are already SVG's, and whose labels are one picture. */
export type ScreenScene = Awaited<ReturnType<FigureApi['scene']>>;
serve(api);
