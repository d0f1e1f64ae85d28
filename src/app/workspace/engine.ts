// The page's side of the workers. The page keeps the files, so a worker that dies is simply started again.
import { InputError } from '../../core/errors';
import { type Item, pathsOf } from '../../core/formats/workspace';
import type { Progress } from '../../core/job';
import type { DroppedFile } from '../../workers/blobs';
import type { ChainApi } from '../../workers/chain.worker';
import type { DataApi } from '../../workers/data.worker';
import type { FigureApi } from '../../workers/figure.worker';
import { type Client, type Connection, connect, type JobOptions } from '../../workers/jobs';
import { useStore, workspaceNow } from './store';

/** The reason that a job is aborted with when the user cancels it, as opposed to its result no longer being wanted. */
export const BY_USER = 'cancelled by the user';

export const dropFiles = new Map<string, DroppedFile[]>();

let figures: Connection<FigureApi> | undefined;
let data: { connection: Connection<DataApi>; attached: Map<string, Promise<void>> } | undefined;

export function figureWorker(): Client<FigureApi> {
  if (!figures || figures.closed)
    figures = connect(new Worker(new URL('../../workers/figure.worker.ts', import.meta.url), { type: 'module' }));
  return figures.call;
}

function dataConnection() {
  if (!data || data.connection.closed) {
    data = {
      connection: connect(new Worker(new URL('../../workers/data.worker.ts', import.meta.url), { type: 'module' })),
      attached: new Map(),
    };
    data.connection.call.start({}, document.baseURI).catch(() => {});
  }
  return data;
}

export const dataWorker = () => dataConnection().connection.call;

export async function filesOf(drop: string, options: JobOptions = {}): Promise<DroppedFile[]> {
  const example = workspaceNow().drops[drop]?.example;
  if (example && !dropFiles.has(drop)) dropFiles.set(drop, await dataWorker().example(options, example));
  const files = dropFiles.get(drop);
  if (files) return files;
  const [path] = workspaceNow()
    .items.filter((item) => item.drop === drop)
    .flatMap(pathsOf);
  throw new InputError(`${path} was not saved with the workspace. Drop its folder here to carry on.`);
}

/** The data worker, once it has these items' files. */
export async function dataWorkerWith(items: readonly Pick<Item, 'drop'>[]): Promise<Client<DataApi>> {
  const { connection, attached } = dataConnection();
  for (const { drop } of items) {
    const attaching = attached.get(drop) ?? filesOf(drop).then((files) => connection.call.attach({}, drop, files));
    attached.set(drop, attaching);
    await attaching.catch((error: unknown) => {
      attached.delete(drop);
      throw error;
    });
  }
  return connection.call;
}

interface Holder {
  key: string;
  connection: Connection<ChainApi>;
  loaded: Promise<void>;
  listeners: Set<(progress: Progress) => void>;
}

const holders = new Map<string, Holder>();
const spawnChainWorker = () =>
  connect<ChainApi>(new Worker(new URL('../../workers/chain.worker.ts', import.meta.url), { type: 'module' }));
let spare: Connection<ChainApi> | undefined;

/** What tells one loading of a run from another. */
export const runKey = ({ drop, source, read }: Item) => JSON.stringify([drop, source, read]);

function startHolder(item: Item): Holder {
  const connection = spare && !spare.closed ? spare : spawnChainWorker();
  spare = undefined;
  const listeners: Holder['listeners'] = new Set();
  const onProgress = (progress: Progress) => listeners.forEach((listener) => listener(progress));
  const loaded = filesOf(item.drop, { onProgress }).then((files) =>
    connection.call.load({ onProgress }, document.baseURI, files, item),
  );
  loaded.catch((error: Error) => connection.close(error));
  return { key: runKey(item), connection, loaded, listeners };
}

/** The worker that holds a run, once it has loaded. Only the user's own cancelling stops a load that others may be waiting for. */
export async function chainWorker(item: Item, { signal, onProgress }: JobOptions): Promise<Client<ChainApi>> {
  let holder = holders.get(item.id);
  if (!holder || holder.connection.closed || holder.key !== runKey(item)) {
    holder?.connection.close();
    holder = startHolder(item);
    holders.set(item.id, holder);
  }
  const { connection, loaded, listeners } = holder;
  const stop = () => signal?.reason === BY_USER && connection.close();
  signal?.addEventListener('abort', stop);
  if (onProgress) listeners.add(onProgress);
  try {
    await loaded;
  } finally {
    signal?.removeEventListener('abort', stop);
    if (onProgress) listeners.delete(onProgress);
  }
  return connection.call;
}

/** Starts what a first figure will need, so that it loads while the files are read. */
export function warmUp(): void {
  if (!figures)
    figureWorker()
      .warm({})
      .catch(() => {});
  if (holders.size === 0) spare ??= spawnChainWorker();
  void import('../components/plotly');
}

// A removed run's worker ends, which frees its rows. Files stay for as long as an undo could want them.
useStore.subscribe(({ workspace, past, future }, before) => {
  if (workspace.items === before.workspace.items) return;
  for (const [id, { connection }] of holders) {
    if (workspace.items.some((item) => item.id === id)) continue;
    connection.close();
    holders.delete(id);
  }
  const gone = Object.keys(before.workspace.drops).filter((drop) => !workspace.drops[drop]);
  if (data && gone.filter((drop) => data?.attached.delete(drop)).length)
    data.connection.call.detach({}, gone).catch(() => {});
  const forgotten = [...before.past, ...before.future].flatMap(({ drops }) => Object.keys(drops));
  for (const drop of new Set(forgotten))
    if (![workspace, ...past, ...future].some(({ drops }) => drops[drop])) dropFiles.delete(drop);
});
