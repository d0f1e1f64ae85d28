import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { readBundle } from '../../api/bundle';
import { fileName } from '../../api/choices';
import {
  bandPowerFigure,
  bandTable,
  chi2Table,
  constraintsTable,
  correlationTable,
  eigenmodeTable,
  errorRatioFigure,
  liteFigure,
  nuisanceTable,
  stampsFor,
  withNotes,
} from '../../api/figures';
import { FileSet, unpack } from '../../api/files';
import { locateDrops } from '../../api/locating';
import { fileError, InputError, warningsIn } from '../../api/notices';
import { once } from '../../api/parameters';
import {
  exploreRequest,
  fitOf,
  type Item,
  isRun,
  liteOf,
  pathsOf,
  posteriorOf,
  runOf,
  shownIn,
  type Workspace,
} from '../../api/workspace';
import { filesAt } from '../disk';
import { sourcesAt } from '../inputs';
import { Plan } from '../plan';
import { reserve, type WriteOptions } from '../reservation';
import { ask, session } from '../session';
import { print, printJson, showNotices } from '../terminal';

/** Gives the session each drop's files: from the saved file, made again, or found in the folder of data. */
async function openWorkspace(path: string, folder: string): Promise<Workspace> {
  const { set, sources } = await sourcesAt(path, ['workspace'], 'workspace');
  const { workspace, drops } = await readBundle(set, sources[0].path);
  const inFolder = once(async () => (existsSync(folder) ? (await unpack(new FileSet(filesAt(folder)))).files : []));
  for (const [drop, { example }] of Object.entries(workspace.drops)) {
    const item = workspace.items.find((candidate) => candidate.drop === drop);
    if (!item) continue;
    const files = example
      ? (await ask({ kind: 'example', id: example })).files
      : (drops.get(drop) ?? (await locateDrops(workspace, [drop], await inFolder())).get(drop));
    if (!files)
      throw fileError(
        path,
        `was saved without its data, and no file in ${folder} can be told to be its ${pathsOf(item)[0]}. Name the folder with --data.`,
      );
    session.attach(new FileSet(files), drop);
  }
  return workspace;
}

function planFit(item: Item, stem: string, plan: Plan): void {
  const request = fitOf(item);
  plan.figure(stem, async () => (await ask({ kind: 'fitFigure', ...request, colour: item.colour })).figure);
  for (const [name, tabulate] of Object.entries({ correlations: correlationTable, eigenmodes: eigenmodeTable })) {
    plan.table(`${stem}_${name}`, async () => {
      const { fit, verdict, provenance } = (await ask({ kind: 'fit', ...request })).saved;
      return tabulate(fit, [verdict.sentence, ...warningsIn(provenance.notices)]);
    });
  }
  plan.fit(stem, async () => (await ask({ kind: 'fitFiles', ...request })).json);
}

function planRuns(workspace: Workspace, stemOf: (item: Item) => string, plan: Plan): void {
  for (const item of workspace.items.filter(isRun)) {
    const run = runOf(item);
    plan.table(`${stemOf(item)}_constraints`, async () => {
      const { notices } = await ask({ kind: 'describe', run });
      showNotices(notices);
      const { grade, headline } = await ask({ kind: 'convergence', run });
      const notes = [...(grade === 'good' ? [] : [`${headline}.`]), ...warningsIn(notices)];
      return constraintsTable(await ask({ kind: 'constraints', run }), notes);
    });
    const isFitted = Object.keys(item.fit).length > 0 || (workspace.screen === 'fit' && workspace.selected === item.id);
    if (isFitted && item.source.kind === 'chain') planFit(item, `${stemOf(item)}_fit`, plan);
  }
  if (shownIn(workspace).length === 0) return;
  plan.figure('posteriors', async () => {
    const { figure } = await ask(exploreRequest(workspace));
    return figure?.keys.length ? figure : undefined;
  });
}

function planLite(item: Item, stem: string, plan: Plan): void {
  const lite = liteOf(item);
  const report = once(async () => {
    const result = await ask({ kind: 'lite', lite });
    showNotices(result.notices);
    return result;
  });
  plan.figure(`${stem}_lite`, async () => liteFigure(await report(), await ask({ kind: 'liteSpectra', lite })));
  plan.figure(`${stem}_lite_errors`, async () => errorRatioFigure(await report()));
  for (const [name, tabulate] of Object.entries({ lite: bandTable, nuisance: nuisanceTable }))
    plan.table(`${stem}_${name}`, () => report().then((result) => tabulate(result, warningsIn(result.notices))));
}

function planBestFit(workspace: Workspace, plan: Plan): void {
  const posterior = posteriorOf(workspace);
  if (posterior.data.length === 0) return;
  const best = () => ask({ kind: 'bestFit', ...posterior });
  plan.figure('best_fit', async () => {
    const { bands, spectra, notices } = await best();
    showNotices(notices);
    return bands.length ? bandPowerFigure(bands, spectra, stampsFor(notices)) : undefined;
  });
  plan.table('best_fit', () => best().then(({ chi2, notices }) => withNotes(chi2Table(chi2), warningsIn(notices))));
}

export interface RunCommandOptions extends WriteOptions {
  out: string;
  data?: string;
  json?: boolean;
}

export async function run(path: string, { out, data = dirname(path), force, json }: RunCommandOptions): Promise<void> {
  const workspace = await openWorkspace(path, data);
  // Some systems do not tell names apart by case.
  const stems = workspace.items.map(({ name }) => fileName(name).toLowerCase());
  const stemOf = (item: Item) => {
    const index = workspace.items.indexOf(item);
    return fileName(item.name) + (stems.indexOf(stems[index]) < index ? `_${index + 1}` : '');
  };
  const plan = new Plan(out);
  planRuns(workspace, stemOf, plan);
  for (const item of workspace.items.filter(({ multiFrequency }) => multiFrequency)) planLite(item, stemOf(item), plan);
  planBestFit(workspace, plan);
  if (plan.destinations.length === 0) throw new InputError(`${path}: the workspace is empty`);
  const write = await reserve(plan.destinations, { force });
  const files = await write(await plan.carryOut());
  if (json) printJson({ files });
  else print(files.join('\n'));
}
