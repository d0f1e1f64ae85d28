import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type ChainInfo, ChainSession } from '../../core/analyses/chain-session';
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
import { constraintsTable } from '../../core/figures/tables';
import { unpack } from '../../core/formats/archives';
import { locateDrop, readBundle } from '../../core/formats/bundle';
import { FileSet } from '../../core/formats/files';
import { type Item, pathsOf, type Workspace } from '../../core/formats/workspace';
import { once } from '../../core/numerics/once';
import { filesAt } from '../disk';
import { sourcesAt } from '../inputs';
import { Plan } from '../plan';
import { reserve, type WriteOptions } from '../reservation';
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

type FilesOf = (drop: string) => FileSet;
type OpenRun = () => Promise<{ item: Item; session: ChainSession; info: ChainInfo }>;

function planFit(open: OpenRun, stem: string, plan: Plan): void {
  const fitted = once(async () => {
    const { item, session, info } = await open();
    const choice = fitSettingsOf(item.fit, info.parameters);
    return { item, session, info, choice, comparison: await session.comparison(item.settings, choice, checkpoint) };
  });
  plan.figure(`${stem}_fit`, async () => {
    const { item, info, comparison } = await fitted();
    const { names, levels } = fitViewWanted(item.fit, comparison.report.fit);
    const stamps = fitStamps(comparison.report.verdict, info.notices);
    return fitFigure(item, await comparison.view(names, levels, checkpoint), stamps);
  });
  for (const [name, tabulate] of Object.entries({ correlations: correlationTable, eigenmodes: eigenmodeTable })) {
    plan.table(`${stem}_fit_${name}`, async () => {
      const { fit, verdict } = (await fitted()).comparison.report;
      return tabulate(fit, [verdict.sentence]);
    });
  }
  plan.fit(`${stem}_fit`, async () => {
    const { item, session, choice } = await fitted();
    return session.savedFit(item.name, item.settings, choice, checkpoint);
  });
}

async function posteriorsOf({ figure }: Workspace, runs: readonly OpenRun[]): Promise<Figure | undefined> {
  const visible = await Promise.all(runs.map((open) => open()));
  const chosen = keysToPlot(
    figure.keys,
    visible.map(({ info }) => info.parameters),
  );
  const { keys, levels } = densitiesWanted(figure, chosen);
  if (keys.length === 0) return undefined;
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
  return exploreFigure(figure, keys, shown, scatter);
}

function planRuns(workspace: Workspace, filesOf: FilesOf, stemOf: (item: Item) => string, plan: Plan): void {
  const visible: OpenRun[] = [];
  for (const item of workspace.items) {
    const { source } = item;
    if (source.kind === 'data') continue;
    const open = once(async () => {
      const session = await ChainSession.open(filesOf(item.drop), source, item.read, theories, checkpoint);
      const info = await session.describe(item.settings, checkpoint);
      showNotices(info.notices);
      return { item, session, info };
    });
    plan.table(`${stemOf(item)}_constraints`, async () => {
      const { session, info } = await open();
      return constraintsTable(await session.constraints(item.settings, checkpoint), warningsIn(info.notices));
    });
    if (item.visible) visible.push(open);
    const fitted = Object.keys(item.fit).length > 0 || (workspace.screen === 'fit' && workspace.selected === item.id);
    if (fitted && source.kind === 'chain') planFit(open, stemOf(item), plan);
  }
  if (visible.length) plan.figure('posteriors', () => posteriorsOf(workspace, visible));
}

function planData(workspace: Workspace, session: DataSession, stemOf: (item: Item) => string, plan: Plan): void {
  for (const item of workspace.items.filter(({ multiFrequency }) => multiFrequency)) {
    const built = once(async () => {
      const lite = await session.lite(item, item.lite, checkpoint);
      const report = lite.report();
      showNotices(report.notices);
      return { report, spectra: await liteSpectra(lite, theories, checkpoint), notes: warningsIn(report.notices) };
    });
    const stem = stemOf(item);
    plan.figure(`${stem}_lite`, () => built().then(({ report, spectra }) => liteFigure(report, spectra)));
    plan.figure(`${stem}_lite_errors`, () => built().then(({ report }) => errorRatioFigure(report)));
    plan.table(`${stem}_lite`, () => built().then(({ report, notes }) => bandTable(report, notes)));
    plan.table(`${stem}_nuisance`, () => built().then(({ report, notes }) => nuisanceTable(report, notes)));
  }
  const request = sampleRequest(workspace);
  if (request.items.length === 0) return;
  const best = once(() => session.bestFit(request, checkpoint));
  plan.figure('best_fit', async () => {
    const { bands, spectra, notices } = await best();
    showNotices(notices);
    return bands.length ? bandPowerFigure(bands, spectra, stampsFor(notices)) : undefined;
  });
  plan.table('best_fit', async () => chi2Table((await best()).chi2));
}

export async function run(
  path: string,
  { out, data = dirname(path), force }: WriteOptions & { out: string; data?: string },
): Promise<void> {
  const { workspace, filesOf } = await openWorkspace(path, data);
  // Some systems do not tell names apart by case.
  const stems = workspace.items.map(({ name }) => fileName(name).toLowerCase());
  const stemOf = (item: Item) => {
    const index = workspace.items.indexOf(item);
    return fileName(item.name) + (stems.indexOf(stems[index]) < index ? `_${index + 1}` : '');
  };
  const plan = new Plan(out);
  planRuns(workspace, filesOf, stemOf, plan);
  planData(workspace, new DataSession(filesOf, theories), stemOf, plan);
  if (plan.destinations.length === 0) throw new InputError(`${path}: the workspace is empty`);
  const write = await reserve(plan.destinations, { force });
  const outputs = await plan.carryOut();
  await write(outputs);
  print(outputs.map(([own]) => own).join('\n'));
}
