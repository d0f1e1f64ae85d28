import { fileName } from '../../../core/analyses/views';
import { posteriorAxes } from '../../../core/figures/posterior-axes';
import type { PosteriorFigure } from '../../../core/figures/posteriors';
import { colourIn, THEMES } from '../../../core/figures/theme';
import { getDistScript } from '../../../core/formats/getdist-script';
import type { Item } from '../../../core/formats/workspace';
import { Section } from '../../components/fields';
import { chainWorker, dataWorker } from '../../workspace/engine';
import { workspaceNow } from '../../workspace/store';
import { download, task } from '../../workspace/tasks';

function exportChain(item: Item): Promise<void> {
  return task('Exporting the chain', async (options) => {
    const files = await (await chainWorker(item, options)).chainFiles(options, fileName(item.name), item.settings);
    download(`${fileName(item.name)}.zip`, await dataWorker().zip(options, files));
  });
}

/** The runs go with the script, cut down to the figure's parameters and brought to its names and units. */
function exportScript(figure: PosteriorFigure, runIds: readonly string[]): Promise<void> {
  return task('Exporting the script', async (options) => {
    const {
      items,
      figure: { levels },
    } = workspaceNow();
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
        blob: new Blob([getDistScript({ layout: figure.layout, titles: Boolean(figure.titles), levels, runs, axes })]),
      },
    ];
    for (const [k, id] of runIds.entries()) {
      const item = items.find((own) => own.id === id) as Item;
      const own = axes.flatMap(({ key, name, tex, sources }) =>
        sources[k] ? { key, name, label: tex, factor: sources[k].factor } : [],
      );
      if (own.length)
        files.push(...(await (await chainWorker(item, options)).chainFiles(options, runs[k].root, item.settings, own)));
    }
    download('getdist-figure.zip', await dataWorker().zip(options, files));
  });
}

export function Exports({ item, figure, runIds }: { item: Item; figure?: PosteriorFigure; runIds: string[] }) {
  return (
    <Section title="Export" open={false}>
      <button type="button" onClick={() => void exportChain(item)}>
        This chain, in GetDist’s format
      </button>
      <button type="button" disabled={!figure} onClick={() => figure && void exportScript(figure, runIds)}>
        This figure, as a GetDist script
      </button>
    </Section>
  );
}
