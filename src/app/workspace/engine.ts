// The page's session: it sends each request to the worker that holds what it is about. The page keeps the files, so a
// worker that dies is simply started again.
import { loadingOf, type RunInput } from '../../api/inputs';
import { Latest } from '../../api/latest';
import type { Progress } from '../../api/notices';
import { InputError } from '../../api/notices';
import { posteriorsOf } from '../../api/posteriors';
import { dropsIn, type Kind, parseRequest, type Request, RUN_REQUESTS } from '../../api/requests';
import type { Made } from '../../api/results';
import type { Ask, Result, RunOptions } from '../../api/session';
import { pathsOf } from '../../api/workspace';
import type { DroppedFile } from '../../workers/blobs';
import type { FigureApi } from '../../workers/figure.worker';
import { type Client, type Connection, connect } from '../../workers/jobs';
import type { SessionMethods } from '../../workers/session.worker';
import { useStore, workspaceNow } from './store';

/** The reason that a job is aborted with when the user cancels it, as opposed to its result no longer being wanted. */
export const BY_USER = Symbol('cancelled by the user');

export const dropFiles = new Map<string, DroppedFile[]>();
/** Chains and fits that were made in this page, or are being made. */
export const dropsMade = new Map<string, Promise<Made>>();

let figures: Connection<FigureApi> | undefined;

export function figureWorker(): Client<FigureApi> {
  if (!figures || figures.closed)
    figures = connect(new Worker(new URL('../../workers/figure.worker.ts', import.meta.url), { type: 'module' }));
  return figures.call;
}

function spawnSession(forRun: boolean): Connection<SessionMethods> {
  const connection = connect<SessionMethods>(
    new Worker(new URL('../../workers/session.worker.ts', import.meta.url), { type: 'module' }),
  );
  connection.call.start({}, document.baseURI, forRun).catch(() => {});
  return connection;
}

let data: { connection: Connection<SessionMethods>; attached: Map<string, Promise<void>> } | undefined;

function dataConnection() {
  if (!data || data.connection.closed) data = { connection: spawnSession(false), attached: new Map() };
  return data;
}

export const dataWorker = () => dataConnection().connection.call;

export const isMissing = (drop: string) =>
  !workspaceNow().drops[drop]?.example && !dropFiles.has(drop) && !dropsMade.has(drop);

export async function filesOf(drop: string, options: RunOptions = {}): Promise<DroppedFile[]> {
  const [example, made] = [workspaceNow().drops[drop]?.example, dropsMade.get(drop)];
  if (example && !dropFiles.has(drop))
    dropFiles.set(drop, (await ask({ kind: 'example', id: example }, options)).files);
  if (made && !dropFiles.has(drop)) dropFiles.set(drop, await dataWorker().savedFiles(options, await made));
  const files = dropFiles.get(drop);
  if (files) return files;
  const [path] = workspaceNow()
    .items.filter((item) => item.drop === drop)
    .flatMap(pathsOf);
  throw new InputError(`${path} was not saved with the workspace. Drop its folder here to carry on.`);
}

const heldBy = async (drop: string, options?: RunOptions) => dropsMade.get(drop) ?? filesOf(drop, options);

async function dataWorkerWith(drops: readonly string[]): Promise<Client<SessionMethods>> {
  const { connection, attached } = dataConnection();
  for (const drop of drops) {
    const attaching = attached.get(drop) ?? heldBy(drop).then((held) => connection.call.attach({}, drop, held));
    attached.set(drop, attaching);
    await attaching.catch((error: unknown) => {
      attached.delete(drop);
      throw error;
    });
  }
  return connection.call;
}

/** The worker of one run. */
interface Holder {
  loading: string;
  connection: Connection<SessionMethods>;
  loaded: Promise<unknown>;
  listeners: Set<(progress: Progress) => void>;
}

const holders = new Map<string, Holder>();
const holderKey = ({ drop, source }: Pick<RunInput, 'drop' | 'source'>) => JSON.stringify([drop, pathsOf({ source })]);
let spare: Connection<SessionMethods> | undefined;

function startHolder(run: RunInput, loading: string): Holder {
  const connection = spare && !spare.closed ? spare : spawnSession(true);
  spare = undefined;
  const listeners: Holder['listeners'] = new Set();
  const options = { onProgress: (progress: Progress) => listeners.forEach((listener) => listener(progress)) };
  const loaded = heldBy(run.drop, options)
    .then((held) => connection.call.attach(options, run.drop, held))
    .then(() => connection.call.run(options, { kind: 'load', run }));
  loaded.catch((error: Error) => connection.close(error));
  return { loading, connection, loaded, listeners };
}

/** The worker that holds a run, once it has loaded. Only the user's own cancelling stops a load that others may be waiting for. */
async function runWorker(run: RunInput, { signal, onProgress }: RunOptions): Promise<Client<SessionMethods>> {
  const loading = JSON.stringify(loadingOf(run));
  let holder = holders.get(holderKey(run));
  if (!holder || holder.connection.closed || holder.loading !== loading) {
    holder?.connection.close();
    holder = startHolder(run, loading);
    holders.set(holderKey(run), holder);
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

/** Files leave a worker as blobs. */
export type Answer<K extends Kind> =
  Result<K> extends { files: unknown } ? Omit<Result<K>, 'files'> & { files: DroppedFile[] } : Result<K>;

/** So that coming back to a tab costs nothing. */
const answers = new Latest<unknown>(60);
/** These change from one asking to the next, or are too large to keep. */
const NEVER_KEPT: Kind[] = ['sample', 'sampled', 'draw', 'chainFiles', 'liteFiles', 'example'];

export async function ask<K extends Kind>(
  request: Request<K> & { kind: K },
  options: RunOptions = {},
): Promise<Answer<K>> {
  const { kind } = request;
  if (kind === 'posteriors')
    return (await posteriorsOf(request as Request<'posteriors'>, ((part) => ask(part, options)) as Ask)) as Answer<K>;
  const send = async () => {
    const parsed = parseRequest<Kind>(request as Request);
    const worker =
      kind in RUN_REQUESTS && 'run' in parsed
        ? await runWorker(parsed.run, options)
        : await dataWorkerWith(dropsIn(parsed));
    return worker.run(options, request as Request);
  };
  return (await (NEVER_KEPT.includes(kind) ? send() : answers.get(request, send))) as Answer<K>;
}

/** Starts what a first figure will need, so that it loads while the files are read. */
export function warmUp(): void {
  if (!figures)
    figureWorker()
      .warm({})
      .catch(() => {});
  if (holders.size === 0) spare ??= spawnSession(true);
  void import('../components/plotly');
}

// A removed run's worker ends, which frees its rows. Files stay for as long as an undo could want them.
useStore.subscribe(({ workspace, past, future }, before) => {
  if (workspace.items === before.workspace.items) return;
  const wanted = new Set(workspace.items.map(holderKey));
  for (const [key, { connection }] of holders) {
    if (wanted.has(key)) continue;
    connection.close();
    holders.delete(key);
  }
  for (const drop of Object.keys(before.workspace.drops))
    if (!workspace.drops[drop] && data?.attached.delete(drop)) data.connection.call.detach({}, drop).catch(() => {});
  const forgotten = [before.workspace, ...before.past, ...before.future].flatMap(({ drops }) => Object.keys(drops));
  for (const drop of new Set(forgotten))
    if (![workspace, ...past, ...future].some(({ drops }) => drops[drop]))
      for (const held of [dropFiles, dropsMade]) held.delete(drop);
});
