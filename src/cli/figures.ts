import { type Columns, type Figure, sceneOf, toPdf, toSvg } from '../api/figures';
import { fileError } from '../api/notices';
import { type Destination, fileAt } from './destinations';
import type { Output } from './output';
import { showNotices } from './terminal';

export function figureAt(path: string): Destination {
  if (!/\.(svg|pdf)$/i.test(path)) throw fileError(path, 'a figure’s name must end in .svg or .pdf');
  return fileAt(path, /\.pdf$/i.test(path) ? 'pdf' : 'svg');
}

export async function figureOutput(path: string, figure: Figure, columns: Columns = 'two'): Promise<Output> {
  const scene = await sceneOf(figure, 'light');
  showNotices(scene.notices);
  const content = /\.pdf$/i.test(path) ? await toPdf(scene, columns) : toSvg(scene, columns);
  return [path, () => [content]];
}
