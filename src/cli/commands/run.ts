import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ChainSession } from '../../core/analyses/chain-session';
import { DataSession } from '../../core/analyses/data-session';
import { exampleFiles } from '../../core/analyses/examples/examples';
import { liteSpectra } from '../../core/analyses/validation';
import {
  densitiesWanted,
  exploreFigure,
  fileName,
  fitFigure,
  fitSettingsOf,
  fitStamps,
  fitViewWanted,
  keysToPlot,
  sampleRequest,
  warningsIn,
} from '../../core/analyses/views';
import { fileError, InputError } from '../../core/errors';
import { bandPowerFigure } from '../../core/figures/band-plots';
import type { Figure } from '../../core/figures/figure';
import { errorRatioFigure, liteFigure } from '../../core/figures/lite-plots';
import {
  bandTable,
  chi2Table,
  correlationTable,
  eigenmodeTable,
  nuisanceTable,
} from '../../core/figures/result-tables';
import { stampsFor } from '../../core/figures/stamps';
import { constraintsTable, TABLE_FORMATS, type TextTable } from '../../core/figures/tables';
import { unpack } from '../../core/formats/archives';
import { locateDrop, readBundle } from '../../core/formats/bundle';
import { FileSet } from '../../core/formats/files';
import { fitJson } from '../../core/formats/fit-file';
import { type Item, pathsOf, type Workspace } from '../../core/formats/workspace';
import { filesAt } from '../disk';
import { figureOutput } from '../figures';
import { sourcesAt } from '../inputs';
import { type Output, writeAll } from '../output';
import { theories } from '../runtime';
import { checkpoint, print, showNotices } from '../terminal';

/** Each drop's files: from the saved file, made again, or found in the folder of data. */
async function openWorkspace(path: string, folder: string) {
  const { set, sources } = await sourcesAt(path, ['workspace'], 'workspace');
  const { workspace, drops } = await readBundle(set, sources[0].path);
  const sets = new Map<string, FileSet>();
  for (const [id, { example }] of Object.entries(workspace.drops)) {
    const item = workspace.items.find(({ drop }) => drop === id);
    if (!item) continue;
    let files = example ? await exampleFiles(example, theories, checkpoint) : drops.get(id);
    files ??= existsSync(folder) ? locateDrop(workspace, id, (await unpack(new FileSet(filesAt(folder)))).files) : [];
    if (files.length === 0)
      throw fileError(
        path,
        `was saved without its data, and ${pathsOf(item)[0]} is not in ${folder}. Name its folder with --data.`,
      );
    sets.set(id, new FileSet(files));
  }
  return { workspace, filesOf: (drop: string) => sets.get(drop) ?? new FileSet([]) };
}

class Results {
  readonly outputs: Output[] = [];

  constructor(private readonly folder: string) {}

  text(name: string, content: string): void {
    this.outputs.push([join(this.folder, name), () => [content]]);
  }

  async figure(name: string, figure: Figure): Promise<void> {
    for (const extension of ['svg', 'pdf'])
      this.outputs.push(await figureOutput(join(this.folder, `${name}.${extension}`), figure));
  }

  table(name: string, table: TextTable): void {
    this.text(`${name}.tex`, `${TABLE_FORMATS.latex(table)}\n`);
    this.text(`${name}.csv`, `${TABLE_FORMATS.csv(table)}\n`);
  }
}

async function redoRuns(
  workspace: Workspace,
  filesOf: (drop: string) => FileSet,
  stemOf: (item: Item) => string,
  results: Results,
): Promise<void> {
  const visible = [];
  for (const item of workspace.items) {
    if (item.source.kind === 'data') continue;
    const session = await ChainSession.open(filesOf(item.drop), item.source, item.read, theories, checkpoint);
    const info = await session.describe(item.settings, checkpoint);
    showNotices(info.notices);
    results.table(
      `${stemOf(item)}_constraints`,
      constraintsTable(await session.constraints(item.settings, checkpoint), warningsIn(info.notices)),
    );
    if (item.visible) visible.push({ item, session, info });
    const fitted = Object.keys(item.fit).length > 0 || (workspace.screen === 'fit' && workspace.selected === item.id);
    if (!fitted || item.source.kind === 'fit') continue;
    const choice = fitSettingsOf(item.fit, info.parameters);
    const comparison = await session.comparison(item.settings, choice, checkpoint);
    const { fit, verdict } = comparison.report;
    const { names, levels } = fitViewWanted(item.fit, fit);
    await results.figure(
      `${stemOf(item)}_fit`,
      fitFigure(item, await comparison.view(names, levels, checkpoint), fitStamps(verdict, info.notices)),
    );
    results.table(`${stemOf(item)}_fit_correlations`, correlationTable(fit, [verdict.sentence]));
    results.table(`${stemOf(item)}_fit_eigenmodes`, eigenmodeTable(fit, [verdict.sentence]));
    results.text(
      `${stemOf(item)}_fit.json`,
      fitJson(await session.savedFit(item.name, item.settings, choice, checkpoint)),
    );
  }
  const { figure } = workspace;
  const { keys, levels } = densitiesWanted(
    figure,
    keysToPlot(
      figure.keys,
      visible.map(({ info }) => info.parameters),
    ),
  );
  if (keys.length === 0) return;
  const shown = [];
  for (const { item, session, info } of visible)
    shown.push({
      item,
      notices: info.notices,
      densities: await session.densities(item.settings, keys, levels, checkpoint),
    });
  const scatter =
    figure.layout === 'pair' && figure.colourBy
      ? await visible[0].session.scatter(visible[0].item.settings, [...keys, figure.colourBy])
      : undefined;
  await results.figure('posteriors', exploreFigure(figure, keys, shown, scatter));
}

async function redoData(
  workspace: Workspace,
  session: DataSession,
  stemOf: (item: Item) => string,
  results: Results,
): Promise<void> {
  for (const item of workspace.items.filter(({ multiFrequency }) => multiFrequency)) {
    const lite = await session.lite(item, item.lite, checkpoint);
    const report = lite.report();
    showNotices(report.notices);
    await results.figure(`${stemOf(item)}_lite`, liteFigure(report, await liteSpectra(lite, theories, checkpoint)));
    await results.figure(`${stemOf(item)}_lite_errors`, errorRatioFigure(report));
    results.table(`${stemOf(item)}_lite`, bandTable(report, warningsIn(report.notices)));
    results.table(`${stemOf(item)}_nuisance`, nuisanceTable(report, warningsIn(report.notices)));
  }
  const request = sampleRequest(workspace);
  if (request.items.length === 0) return;
  const best = await session.bestFit(request, checkpoint);
  showNotices(best.notices);
  if (best.bands.length)
    await results.figure('best_fit', bandPowerFigure(best.bands, best.spectra, stampsFor(best.notices)));
  results.table('best_fit', chi2Table(best.chi2));
}

export async function run(path: string, { out, data = dirname(path) }: { out: string; data?: string }): Promise<void> {
  const { workspace, filesOf } = await openWorkspace(path, data);
  const stems = workspace.items.map(({ name }) => fileName(name));
  const stemOf = (item: Item) => {
    const index = workspace.items.indexOf(item);
    return stems.indexOf(stems[index]) < index ? `${stems[index]}_${index + 1}` : stems[index];
  };
  const results = new Results(out);
  await redoRuns(workspace, filesOf, stemOf, results);
  await redoData(workspace, new DataSession(filesOf, theories), stemOf, results);
  if (results.outputs.length === 0) throw new InputError(`${path}: the workspace is empty`);
  writeAll(results.outputs);
  print(results.outputs.map(([own]) => own).join('\n'));
}
