import { fileError } from '../core/errors';
import { type Figure, sceneOf } from '../core/figures/figure';
import { toPdf } from '../core/figures/pdf';
import { type Columns, toSvg } from '../core/figures/svg';
import type { Output } from './output';

export function assertFigurePath(path: string): void {
  if (!/\.(svg|pdf)$/i.test(path)) throw fileError(path, 'a figure’s name must end in .svg or .pdf');
}

export async function figureOutput(path: string, figure: Figure, columns: Columns = 'two'): Promise<Output> {
  const scene = await sceneOf(figure, 'light');
  const content = /\.pdf$/i.test(path) ? await toPdf(scene, columns) : toSvg(scene, columns);
  return [path, () => [content]];
}
