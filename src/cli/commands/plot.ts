import { densitiesWanted, exploreFigure, keysToPlot, type ShownRun } from '../../core/analyses/views';
import { indexOf } from '../../core/chains/chain';
import { keyOf } from '../../core/chains/quantities';
import { count, InputError, info as note } from '../../core/errors';
import type { LAYOUTS } from '../../core/figures/posteriors';
import type { Columns } from '../../core/figures/svg';
import { figureAt, figureOutput } from '../figures';
import { type ChainOptions, findRuns, loadRuns } from '../inputs';
import { reserve, type WriteOptions } from '../reservation';
import { checkpoint, showNotices, tell } from '../terminal';

export interface PlotOptions extends ChainOptions, WriteOptions {
  params?: string[];
  fit?: string;
  layout: keyof typeof LAYOUTS;
  titles?: boolean;
  columns: Columns;
  out: string;
}

export async function plot(paths: string[], options: PlotOptions): Promise<void> {
  const found = [];
  for (const path of paths) found.push(await findRuns(path, false));
  const write = await reserve(
    [figureAt(options.out)],
    options,
    found.flatMap(({ inputs }) => inputs),
  );
  const [fit] = options.fit ? await loadRuns([await findRuns(options.fit, true)], {}) : [];
  const chains = await loadRuns(found, options);
  const runs = fit ? [fit, ...chains] : chains;
  const everything = [...chains, ...runs].flatMap(({ info }) => info.parameters);
  const keyFor = (name: string) => {
    const own =
      everything.find(
        (other) => keyOf(other) === name && other.name !== name && !everything.some((any) => any.name === name),
      ) ?? everything[indexOf({ parameters: everything }, name)];
    if (everything.every((other) => keyOf(other) !== keyOf(own) || other.fixed))
      throw new InputError(`${name} is fixed, so it cannot be plotted`);
    return keyOf(own);
  };
  const chosen = options.params?.map(keyFor) ?? fit?.session.saved?.fit.map.parameters.map(keyOf);
  const settings = { layout: options.layout, titles: Boolean(options.titles), levels: [0.68, 0.95], axes: {} };
  const { keys, levels } = densitiesWanted(
    settings,
    keysToPlot(
      chosen && [...new Set(chosen)],
      runs.map(({ info }) => info.parameters),
    ),
  );
  const others = new Set(everything.filter(({ fixed }) => !fixed).map(keyOf)).size - keys.length;
  if (!chosen && others > 0)
    showNotices([note(`${count(others, 'other parameter')} not shown. Choose with --params.`)]);
  const shown: ShownRun[] = [];
  for (const [k, run] of runs.entries()) {
    // A fit is shading under the chains' lines.
    const style = fit
      ? { filled: k === 0, colour: k === 1 ? ('ink' as const) : Math.max(0, k - 1) }
      : { filled: k < 3, colour: k };
    const densities = await run.session.densities(run.settings, keys, levels, checkpoint);
    shown.push({
      item: { name: run === fit ? 'Normal fit' : run.name, dash: 'solid', ...style },
      densities,
      notices: run.info.notices,
    });
  }
  await write([await figureOutput(options.out, exploreFigure(settings, keys, shown), options.columns)]);
  tell(`Wrote ${options.out}`);
}
