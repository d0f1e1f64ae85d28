import { useState } from 'react';
import type { Figure } from '../../api/figures';
import { COLUMN_WIDTHS, type Columns } from '../../api/figures';
import { figureWorker } from '../workspace/engine';
import { download, task } from '../workspace/tasks';
import { useStanding } from './Result';

const DOTS_PER_POINT = 600 / 72;

async function rasterised(svg: string, columns: Columns): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode();
  const width = Math.round(COLUMN_WIDTHS[columns] * DOTS_PER_POINT);
  const canvas = new OffscreenCanvas(width, Math.round((width * image.naturalHeight) / image.naturalWidth));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: 'image/png' });
}

export function FigureExport({ figure, name }: { figure: Figure; name: string }) {
  const [columns, setColumns] = useState<Columns>('two');
  const { old } = useStanding();
  const save = (format: 'svg' | 'pdf' | 'png') =>
    task('Exporting the figure', async (options) => {
      const content = await figureWorker()[format === 'pdf' ? 'pdf' : 'svg'](options, figure, columns);
      download(`${name}.${format}`, format === 'png' ? await rasterised(content as string, columns) : content);
    });
  return (
    <div className="toolbar figure-export">
      <select
        aria-label="Width of the exported figure"
        value={columns}
        onChange={({ target }) => setColumns(target.value as Columns)}
      >
        <option value="two">Two columns</option>
        <option value="one">One column</option>
      </select>
      {(['svg', 'pdf', 'png'] as const).map((format) => (
        <button
          type="button"
          key={format}
          disabled={old}
          aria-label={`Export as ${format.toUpperCase()}`}
          onClick={() => void save(format)}
        >
          {format.toUpperCase()}
        </button>
      ))}
    </div>
  );
}
