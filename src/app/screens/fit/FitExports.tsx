import { fileName } from '../../../api/choices';
import type { Item } from '../../../api/workspace';
import { fitOf } from '../../../api/workspace';
import { Section } from '../../components/fields';
import { ask } from '../../workspace/engine';
import { addMade } from '../../workspace/intake';
import { go } from '../../workspace/store';
import { download, task } from '../../workspace/tasks';

export function FitExports({ item }: { item: Item }) {
  const stem = item.source.kind === 'fit' ? fileName(item.name) : `${fileName(item.name)}_fit`;
  const withFiles = (use: (files: { json: string; python: string }) => void) => () =>
    void task('Exporting the fit', async (options) => use(await ask({ kind: 'fitFiles', ...fitOf(item) }, options)));
  const keep = () =>
    void task('Keeping the fit', async (options) => {
      const { saved } = await ask({ kind: 'fit', ...fitOf(item) }, options);
      go('explore', addMade(saved, stem));
    });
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
