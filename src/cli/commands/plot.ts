import { resolve } from 'node:path';
import { keyNamed, usualStyle } from '../../api/choices';
import type { Columns } from '../../api/figures';
import type { FigureChoice } from '../../api/inputs';
import { distinctNames } from '../../api/naming';
import { InputError, notice } from '../../api/notices';
import { keyOf } from '../../api/parameters';
import { pathsOf } from '../../api/workspace';
import { figureAt, figureOutput } from '../figures';
import { type ChainOptions, findRuns, loadRuns } from '../inputs';
import { reserve, type WriteOptions } from '../reservation';
import { ask } from '../session';
import { printJson, showNotices, tell } from '../terminal';

export interface PlotOptions extends ChainOptions, WriteOptions {
  params?: string[];
  fit?: string;
  layout?: FigureChoice['layout'];
  titles?: boolean;
  columns: Columns;
  out: string;
  json?: boolean;
}

export async function plot(paths: string[], options: PlotOptions): Promise<void> {
  const { params, layout, titles, out } = options;
  const found = [];
  for (const path of paths) found.push(await findRuns(path, false));
  const write = await reserve(
    [figureAt(out)],
    options,
    found.flatMap(({ inputs }) => inputs),
  );
  const [fit] = options.fit ? await loadRuns([await findRuns(options.fit, true)], {}) : [];
  const chains = await loadRuns(found, options);
  const parameters = [...chains, ...(fit ? [fit] : [])].flatMap(({ info }) => info.parameters);
  const fitted =
    fit?.run.source.kind === 'fit' ? (await ask({ kind: 'fit', run: fit.run })).saved.fit.map.parameters : undefined;
  const keys = params?.map((name) => keyNamed(name, parameters)) ?? fitted?.map(keyOf);
  const names = distinctNames(chains.map(({ run }) => ({ name: run.source.name, path: resolve(pathsOf(run)[0]) })));
  // A fit is shading under the chains' lines.
  const layers = fit
    ? [
        { run: fit.run, name: 'Normal fit', ...usualStyle(0) },
        ...chains.map(({ run }, k) => ({ run, name: names[k], filled: false, colour: k === 0 ? ('ink' as const) : k })),
      ]
    : chains.map(({ run }, k) => ({ run, name: names[k] }));
  const { figure, faults } = await ask({ kind: 'posteriors', layers, figure: { keys, layout, titles } });
  if (!figure || faults.length) throw new InputError(faults.join('\n'));
  const others = new Set(parameters.filter(({ fixed }) => !fixed).map(keyOf)).size - figure.keys.length;
  if (!keys && others > 0) showNotices([notice('not-plotted', { others })]);
  const files = await write([await figureOutput(out, figure, options.columns)]);
  const runs = chains.map(({ info: { provenance, notices } }, k) => ({ name: names[k], provenance, notices }));
  if (options.json) printJson({ parameters: figure.keys, runs, files });
  tell(`Wrote ${out}`);
}
