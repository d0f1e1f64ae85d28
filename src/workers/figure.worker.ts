// Lays out and typesets figures.

import { type Figure, sceneOf } from '../core/figures/figure';
import { toPdf } from '../core/figures/pdf';
import { pathData } from '../core/figures/scene';
import { type Columns, labelLayer, toSvg } from '../core/figures/svg';
import type { ThemeName } from '../core/figures/theme';
import { loadTypesetter } from '../core/figures/typeset';
import { type Job, serve } from './jobs';

const api = {
  warm: async () => void (await loadTypesetter())('x'),
  async scene(_: Job, figure: Figure, theme: ThemeName) {
    const scene = await sceneOf(figure, theme);
    const shapes = scene.shapes.map((shape) => ({ ...shape, points: undefined, path: pathData(shape) }));
    return { ...scene, shapes, labels: labelLayer(scene) };
  },
  /** Outlines for formulas in the page itself. */
  async formulas(_: Job, texts: string[]) {
    const typeset = await loadTypesetter();
    return texts.map(typeset);
  },
  svg: async (_: Job, figure: Figure, columns: Columns) => toSvg(await sceneOf(figure, 'light'), columns),
  pdf: async (_: Job, figure: Figure, columns: Columns) => toPdf(await sceneOf(figure, 'light'), columns),
};

export type FigureApi = typeof api;
/** A scene whose paths are already SVG's, and whose labels are one picture. */
export type ScreenScene = Awaited<ReturnType<FigureApi['scene']>>;
serve(api);
