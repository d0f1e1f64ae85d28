import { ChainSession } from '../core/analyses/chain-session';
import type { RunSettings } from '../core/chains/run';
import { fileError } from '../core/errors';
import type { ChainFormat, ReadOptions } from '../core/formats/chains/source';
import type { Source } from '../core/formats/recognise';
import { open } from './disk';
import { theories } from './runtime';
import { checkpoint, showNotices } from './terminal';

/** The options of every command that reads a chain. */
export interface ChainOptions extends Pick<ReadOptions, 'axes' | 'group'> {
  burnIn?: number;
  format?: ChainFormat;
  weight?: string;
  logWeight?: string;
  logLike?: string;
  chainColumn?: string;
  loadEvery?: number;
  loadOnly?: string[];
  thin?: number;
  derive?: [string, string][];
  bound?: [string, [number | null, number | null]][];
  cut?: string;
  reweight?: string;
}

function readOptions({
  format,
  weight,
  logWeight,
  logLike,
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
    likelihood: role(logLike, { kind: 'log' as const }),
    chain: role(chainColumn, {}),
  };
}

export function runSettings({ burnIn, thin, derive = [], bound = [], cut, reweight }: ChainOptions): RunSettings {
  const edits = Object.fromEntries(bound.map(([name, [lower, upper]]) => [name, { lower, upper }]));
  return {
    burnIn,
    thin,
    cut,
    logWeight: reweight,
    edits,
    derived: derive.map(([name, formula]) => ({ name, formula })),
  };
}

export async function sourcesAt<Kind extends Source['kind']>(path: string, kinds: readonly Kind[], wanted: string) {
  const { set, sources, notices } = await open(path);
  showNotices(notices);
  const chosen = sources.filter((source): source is Extract<Source, { kind: Kind }> =>
    (kinds as readonly string[]).includes(source.kind),
  );
  if (chosen.length === 0) throw fileError(path, `holds no ${wanted}`);
  return { set, sources: chosen };
}

export function theOne<T extends Source>(path: string, sources: readonly T[]): T {
  const names = sources.map((source) =>
    source.kind === 'chain' ? (source.paths.length > 1 ? source.root : source.paths[0]) : source.path,
  );
  if (sources.length > 1) throw fileError(path, `holds ${sources.length} of them; name one: ${names.join(', ')}`);
  return sources[0];
}

/** The chains at a path. A fit counts as one only where there is no chain, and stands for draws from it. */
export async function openRuns(path: string, options: ChainOptions, onlyOne: boolean) {
  const { set, sources } = await sourcesAt(path, ['chain', 'fit'], 'chain');
  const chains = sources.filter(({ kind }) => kind === 'chain');
  const candidates = chains.length ? chains : sources;
  const runs = [];
  for (const source of onlyOne ? [theOne(path, candidates)] : candidates) {
    const session = await ChainSession.open(set, source, readOptions(options), theories, checkpoint);
    const settings = runSettings(source.kind === 'fit' ? {} : options);
    const info = await session.describe(settings, checkpoint);
    const stray = options.bound?.find(
      ([name]) => source.kind === 'chain' && !info.original.some((own) => own.name === name),
    );
    if (stray && onlyOne) throw fileError(path, `has no parameter “${stray[0]}” to bound`);
    showNotices(info.notices);
    runs.push({ name: source.name, session, settings, info });
  }
  return runs;
}
