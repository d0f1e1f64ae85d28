import type { RunInfo } from '../api/answers/runs';
import type { ChainFormat, ReadOptions, Source } from '../api/files';
import { RunInput } from '../api/inputs';
import { fileError, InputError } from '../api/notices';
import type { RunSettings } from '../api/parameters';
import { open } from './disk';
import { ask, session } from './session';
import { showNotices } from './terminal';

/** The options of every command that reads a chain. */
export interface ChainOptions extends Pick<ReadOptions, 'axes' | 'group'> {
  burnIn?: number;
  format?: ChainFormat;
  weight?: string;
  logWeight?: string;
  logLike?: string;
  minusLogLike?: string;
  chi2?: string;
  chainColumn?: string;
  loadEvery?: number;
  loadOnly?: string[];
  thin?: number;
  leaveOut?: number[];
  derive?: [string, string][];
  bound?: [string, [number | null, number | null]][];
  cut?: string;
  reweight?: string;
  model?: string;
}

function readOptions({
  format,
  weight,
  logWeight,
  logLike,
  minusLogLike,
  chi2,
  chainColumn,
  axes,
  group,
  loadEvery,
  loadOnly,
}: ChainOptions): ReadOptions {
  const role = <T>(column: string | undefined, rest: T) =>
    column === 'none' ? null : column === undefined ? undefined : { column, ...rest };
  return {
    format,
    axes,
    group,
    every: loadEvery,
    only: loadOnly,
    weight: role(logWeight ?? weight, { log: Boolean(logWeight) }),
    likelihood: role(chi2 ?? minusLogLike ?? logLike, {
      kind: chi2 ? 'chi2' : minusLogLike ? 'minus-log' : 'log',
    } as const),
    chain: role(chainColumn, {}),
  };
}

function runSettings({ burnIn, thin, leaveOut, derive = [], bound = [], cut, reweight }: ChainOptions): RunSettings {
  const edits = Object.fromEntries(bound.map(([name, [lower, upper]]) => [name, { lower, upper }]));
  return {
    burnIn,
    thin,
    leftOut: leaveOut,
    cut,
    logWeight: reweight,
    edits,
    derived: derive.map(([name, formula]) => ({ name, formula })),
  };
}

export async function sourcesAt<Kind extends Source['kind']>(path: string, kinds: readonly Kind[], wanted: string) {
  const { set, sources, runs, notices } = await open(path);
  showNotices(notices);
  const chosen = sources.filter((source): source is Extract<Source, { kind: Kind }> =>
    (kinds as readonly string[]).includes(source.kind),
  );
  const held = { chain: 'a chain', data: 'band powers or distances', fit: 'a fit', workspace: 'a workspace' }[
    sources[0].kind
  ];
  if (chosen.length === 0) throw fileError(path, `holds ${held}, but no ${wanted}`);
  return { set, drop: session.attach(set), runs, sources: chosen };
}

/** The shortest path that picks this source and none of the others. */
function pathOf(source: Source, all: readonly Source[]): string {
  if (source.kind !== 'chain') return source.path;
  const isShared = all.some((other) => other !== source && other.kind === 'chain' && other.root === source.root);
  return source.paths.length > 1 && source.format !== 'montepython' && /[^/]$/.test(source.root) && !isShared
    ? source.root
    : source.paths[0];
}

export function theOne<T extends Source>(path: string, sources: readonly T[]): T {
  const names = sources.map((source) => pathOf(source, sources));
  const what = { chain: 'runs', data: 'data sets', fit: 'fits', workspace: 'workspaces' }[sources[0].kind];
  if (sources.length > 1) throw fileError(path, `holds ${sources.length} ${what}; name one: ${names.join(', ')}`);
  return sources[0];
}

/** The chains at a path, not yet read. A fit counts as one only where there is no chain, and stands for draws from it. */
export async function findRuns(path: string, onlyOne: boolean) {
  const { drop, sources, runs } = await sourcesAt(path, ['chain', 'fit'], 'chain');
  const chains = sources.filter(({ kind }) => kind === 'chain');
  const candidates = chains.length ? chains : sources;
  const inputs = chains.length
    ? runs.flatMap(({ files }) => files)
    : candidates.flatMap((candidate) => (candidate.kind === 'fit' ? candidate.path : []));
  return { path, drop, inputs, sources: onlyOne ? [theOne(path, candidates)] : candidates };
}

type Found = Awaited<ReturnType<typeof findRuns>>;

function assertApplied(options: ChainOptions, runs: readonly { run: RunInput; info: RunInfo }[]): void {
  const chains = runs.flatMap(({ run: { source }, info }) => (source.kind === 'chain' ? { source, info } : []));
  const stray = options.bound?.find(
    ([name]) => !chains.some(({ info }) => info.original.some((parameter) => parameter.name === name)),
  );
  if (stray && chains.length) throw new InputError(`There is no parameter “${stray[0]}” to bound`);
  const { weight, logWeight, logLike, minusLogLike, chi2, chainColumn, group, axes } = options;
  if ((weight ?? logWeight ?? logLike ?? minusLogLike ?? chi2 ?? chainColumn) && !chains.some(({ info }) => info.roles))
    throw new InputError('Columns are chosen only in a plain table or an array. A sampler’s own format fixes them.');
  if (group && !chains.some(({ info }) => info.groups)) throw new InputError('--group applies only to an HDF5 file');
  if (axes && !chains.some(({ source }) => source.axes))
    throw new InputError('--axes applies only to a three-dimensional array');
}

export async function loadRuns(found: readonly Found[], options: ChainOptions) {
  const runs = [];
  for (const { drop, sources } of found) {
    for (const source of sources) {
      // Beside chains, a fit is drawn as it is.
      const isSpared =
        source.kind === 'fit' && found.some((other) => other.sources.some(({ kind }) => kind === 'chain'));
      const given = isSpared ? {} : options;
      const run = RunInput.parse({
        drop,
        source,
        read: readOptions(given),
        settings: runSettings(given),
        model: given.model,
      });
      const info = await ask({ kind: 'describe', run });
      showNotices(info.notices);
      runs.push({ run, info });
    }
  }
  assertApplied(options, runs);
  return runs;
}
