import { fileName } from '../../../api/choices';
import { colourIn, posteriorAxes, THEMES } from '../../../api/figures';
import { getDistScript } from '../../../api/files';
import { InputError } from '../../../api/notices';
import type { Item } from '../../../api/workspace';
import { exploreRequest, runOf, shownIn } from '../../../api/workspace';
import { Section } from '../../components/fields';
import { ask, dataWorker } from '../../workspace/engine';
import { workspaceNow } from '../../workspace/store';
import { download, task } from '../../workspace/tasks';

function exportChain(item: Item): Promise<void> {
  return task('Exporting the chain', async (options) => {
    const { files } = await ask({ kind: 'chainFiles', run: runOf(item), root: fileName(item.name) }, options);
    download(`${fileName(item.name)}.zip`, await dataWorker().zip(options, files));
  });
}

/** The runs go with the script, cut down to the figure's parameters and brought to its names and units. */
function exportScript(): Promise<void> {
  return task('Exporting the script', async (options) => {
    const workspace = workspaceNow();
    const { levels } = workspace.figure;
    const { figure, runs: drawn } = await ask(exploreRequest(workspace), options);
    if (!figure) throw new InputError('There is no figure. Tick a chain.');
    const axes = posteriorAxes(figure.layers, figure.keys, figure.axes ?? {}).map((axis, k) => ({
      ...axis,
      name: /^\w+$/.test(axis.key) ? axis.key : `p_${k + 1}`,
    }));
    const runs = figure.layers.map(({ name, colour, filled, dash }, k) => ({
      name,
      filled,
      dash,
      root: `run${k + 1}`,
      colour: colourIn(THEMES.light, colour),
    }));
    const files = [
      {
        path: 'figure.py',
        blob: new Blob([
          getDistScript({
            layout: figure.layout,
            titles: Boolean(figure.titles),
            levels,
            runs,
            axes,
            stamps: figure.stamps ?? [],
          }),
        ]),
      },
    ];
    for (const [k, { place }] of drawn.entries()) {
      const present = axes.flatMap(({ key, name, tex, sources }) =>
        sources[k] ? { key, name, label: tex, factor: sources[k].factor } : [],
      );
      const request = {
        kind: 'chainFiles',
        run: runOf(shownIn(workspace)[place]),
        root: runs[k].root,
        axes: present,
      } as const;
      if (present.length) files.push(...(await ask(request, options)).files);
    }
    download('getdist-figure.zip', await dataWorker().zip(options, files));
  });
}

export function Exports({ item }: { item: Item }) {
  return (
    <Section title="Export" open={false}>
      <button type="button" onClick={() => void exportChain(item)}>
        This chain, in GetDist’s format
      </button>
      <button type="button" onClick={() => void exportScript()}>
        This figure, as a GetDist script
      </button>
    </Section>
  );
}
