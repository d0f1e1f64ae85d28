// Holds one run's rows for as long as the run is in the workspace.
import { ChainSession } from '../core/analyses/chain-session';
import type { FitSettings } from '../core/analyses/fitting';
import { fitViewWanted } from '../core/analyses/views';
import type { ContourLevels } from '../core/chains/contours';
import type { RunSettings } from '../core/chains/run';
import { unpack } from '../core/formats/archives';
import { asSource } from '../core/formats/bundle';
import { FileSet } from '../core/formats/files';
import { fitJson } from '../core/formats/fit-file';
import { fitPython } from '../core/formats/python';
import type { Item } from '../core/formats/workspace';
import { blobFile, type DroppedFile, theoriesAt, toDropped } from './blobs';
import { type Job, serve } from './jobs';

let session: ChainSession;

const api = {
  async load({ checkpoint }: Job, base: string, files: DroppedFile[], { source, read }: Pick<Item, 'source' | 'read'>) {
    if (source.kind === 'data') throw new Error('A data set has no rows');
    session = await ChainSession.open(
      await unpack(new FileSet(files.map(blobFile))),
      source,
      read,
      theoriesAt(() => base),
      checkpoint,
    );
  },
  describe: ({ checkpoint }: Job, settings: RunSettings) => session.describe(settings, checkpoint),
  constraints: ({ checkpoint }: Job, settings: RunSettings) => session.constraints(settings, checkpoint),
  convergence: ({ checkpoint }: Job, settings: RunSettings) => session.convergence(settings, checkpoint),
  diagnostics: ({ checkpoint }: Job, settings: RunSettings) => session.diagnostics(settings, checkpoint),
  traces: (_: Job, settings: RunSettings, keys: string[]) => session.traces(settings, keys),
  densities: ({ checkpoint }: Job, settings: RunSettings, keys: string[], levels?: ContourLevels) =>
    session.densities(settings, keys, levels, checkpoint),
  scatter: (_: Job, settings: RunSettings, keys: string[]) => session.scatter(settings, keys),

  async fit({ checkpoint }: Job, settings: RunSettings, fit: FitSettings, choice: Item['fit']) {
    const comparison = await session.comparison(settings, fit, checkpoint);
    const { names, levels } = fitViewWanted(choice, comparison.report.fit);
    return { report: comparison.report, view: await comparison.view(names, levels, checkpoint) };
  },
  pair: async ({ checkpoint }: Job, settings: RunSettings, fit: FitSettings, i: number, j: number) =>
    (await session.comparison(settings, fit, checkpoint)).pair(i, j),

  /** A fit that was loaded is itself; a chain is fitted. */
  async fitFiles({ checkpoint }: Job, name: string, settings: RunSettings, fit: FitSettings) {
    const saved = session.saved ?? (await session.savedFit(name, settings, fit, checkpoint));
    return { saved, json: fitJson(saved), python: fitPython(saved) };
  },
  chainFiles: async (_: Job, root: string, settings: RunSettings, axes?: Parameters<ChainSession['files']>[1]) =>
    toDropped((await session.files(settings, axes)).map((file) => asSource(root, file))),
};

export type ChainApi = typeof api;
serve(api);
