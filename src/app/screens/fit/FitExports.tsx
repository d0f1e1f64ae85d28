import type { FitSettings } from '../../../core/analyses/fitting';
import { fileName } from '../../../core/analyses/views';
import type { Item } from '../../../core/formats/workspace';
import type { JobOptions } from '../../../workers/jobs';
import { Section } from '../../components/fields';
import { chainWorker } from '../../workspace/engine';
import { addFiles } from '../../workspace/intake';
import { download, task } from '../../workspace/tasks';

export function FitExports({ item, settings }: { item: Item; settings: FitSettings }) {
  const stem = item.source.kind === 'fit' ? fileName(item.name) : `${fileName(item.name)}_fit`;
  const withFiles = (use: (files: { json: string; python: string }, options: JobOptions) => unknown) => () =>
    void task('Exporting the fit', async (options) =>
      use(await (await chainWorker(item, options)).fitFiles(options, item.name, item.settings, settings), options),
    );
  const keep = withFiles(({ json }, options) =>
    addFiles([{ path: `${stem}.json`, blob: new Blob([json]) }], options, { origin: { result: true } }),
  );
  return (
    <Section title="Use the fit">
      <div className="buttons">
        <button type="button" onClick={withFiles(({ json }) => download(`${stem}.json`, json))}>
          Save as JSON
        </button>
        <button type="button" onClick={withFiles(({ python }) => download(`${stem.replace(/\W/g, '_')}.py`, python))}>
          Save for NumPy
        </button>
      </div>
      {item.source.kind === 'chain' && (
        <button type="button" onClick={keep}>
          Add to the workspace
        </button>
      )}
      <p className="hint">
        In the workspace a fit is drawn as a chain, which can be overlaid and exported, and is a likelihood on the
        Sample screen.
      </p>
    </Section>
  );
}
