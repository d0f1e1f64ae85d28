import { fileName } from '../../../api/choices';
import { fitName, unusedName } from '../../../api/naming';
import { sourceOf } from '../../../api/results';
import type { Item } from '../../../api/workspace';
import { fitOf, runOf } from '../../../api/workspace';
import { Section } from '../../components/fields';
import { ask, dropsMade } from '../../workspace/engine';
import { itemsFor } from '../../workspace/placing';
import { change, go, itemMadeFrom, newId, workspaceNow } from '../../workspace/store';
import { download, task } from '../../workspace/tasks';

/** The same fit is added only once. */
function keepFit(item: Item): Promise<void> {
  return task('Keeping the fit', async (options) => {
    const { saved } = await ask({ kind: 'fit', ...fitOf(item) }, options);
    const madeFrom = JSON.stringify([runOf(item), saved.provenance.steps.at(-1)]);
    const earlier = itemMadeFrom(workspaceNow(), madeFrom);
    if (earlier) return go('explore', earlier.id);
    const [drop, name] = [
      newId(),
      unusedName(
        fitName(item),
        workspaceNow().items.map((other) => other.name),
      ),
    ];
    dropsMade.set(drop, Promise.resolve(saved));
    return change(({ items, drops }) => {
      const [kept] = itemsFor([{ name, source: { ...sourceOf(saved), name } }], drop, items);
      return {
        items: [...items, kept],
        drops: { ...drops, [drop]: { result: true, madeFrom } },
        screen: 'explore',
        selected: kept.id,
      };
    });
  });
}

export function FitExports({ item }: { item: Item }) {
  const stem = item.source.kind === 'fit' ? fileName(item.name) : fileName(fitName(item));
  const withFiles = (use: (files: { json: string; python: string }) => void) => () =>
    void task('Exporting the fit', async (options) => use(await ask({ kind: 'fitFiles', ...fitOf(item) }, options)));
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
        <button type="button" onClick={() => void keepFit(item)}>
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
