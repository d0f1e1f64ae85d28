import { group } from 'd3-array';
import type { Notice } from '../../notices/notice';
import { faultNotice } from '../../notices/notice';
import { DamagedFile } from '../archives';
import { baseName, type FileSet, folderOf, type SourceFile } from '../files';
import { CERTAINTY, type Claim } from './claim';
import { claimFile } from './claims';
import { assertHdf5Run } from './hdf5';
import type { ChainSource } from './source';
import { COMPANION, isWorkingFile } from './working-files';

export interface FoundRun {
  source: ChainSource;
  certainty: number;
  /** Its chains, and the other views of them that are not read. */
  views: string[];
  /** Those, and its settings, results and working files. */
  files: string[];
}

export interface FoundChains {
  runs: FoundRun[];
  /** By path, why a file that belongs to no run cannot be read. */
  faults: Map<string, Notice>;
}

type Claimed = Claim & { path: string };

/** Past this an HDF5 file is taken for a chain, rather than read twice. */
const MOST_BYTES_INSPECTED = 1e8;

function nameOf({ root, name: given }: Claim, paths: readonly string[]): string {
  const name = (given && paths.length === 1 ? given : baseName(root.replace(/\/$/, ''))).replace(/[-_.]+$/, '');
  return (/^\d*$/.test(name) && baseName(folderOf(paths[0]).slice(0, -1))) || name || 'chain';
}

function runsOf(claims: readonly Claimed[]): FoundRun[] {
  return [...group(claims, ({ key }) => key).values()].map((ofRun) => {
    const best = ofRun.reduce((a, b) => (b.rank < a.rank ? b : a));
    const paths = [
      ...new Set(ofRun.filter(({ rank }) => rank === best.rank).map(({ path, instead }) => instead ?? path)),
    ];
    const { root, format, question, axes } = ofRun.find((other) => other.rank === best.rank && other.question) ?? best;
    const views = [...new Set([...paths, ...ofRun.map(({ path }) => path)])];
    return {
      source: { kind: 'chain', name: nameOf(best, paths), root, paths, format, question, axes },
      certainty: Math.max(...ofRun.map(({ certainty }) => certainty)),
      views,
      files: [...new Set([...views, best.needs?.path ?? paths[0]])],
    };
  });
}

/** The run with the longest root, so that a post-processed run keeps its own files. */
const ownerOf = (runs: readonly FoundRun[], path: string) =>
  runs
    .filter(({ source }) => isWorkingFile(source, path) && !source.paths.includes(path))
    .sort((a, b) => b.source.root.length - a.source.root.length)
    .at(0);

/** Whether a file is named as one of the run's chains, or is an array in its archive. */
export const isPartOf = ({ root }: Pick<ChainSource, 'root'>, path: string) =>
  path.startsWith(root) && (/\.npz$/i.test(root) || /^[._-]*\d+\./.test(path.slice(root.length)));

function withoutWorkingFiles(claims: readonly Claimed[]): Claimed[] {
  const runs = runsOf(claims).filter(({ certainty }) => certainty === CERTAINTY.sure);
  return claims.filter(({ path, signed }) => {
    const owner = ownerOf(runs, path);
    // In a folder that its sampler keeps for them, even a chain's own header does not count.
    return !owner || (signed && folderOf(path) === folderOf(owner.source.paths[0]));
  });
}

/** Sorts files into runs. */
export async function recogniseChains(files: readonly SourceFile[], set: FileSet): Promise<FoundChains> {
  const faults = new Map<string, Notice>();
  const damaged: string[] = [];
  const attempt = <T>(path: string, task: Promise<T>) =>
    task.catch((error: unknown) => {
      faults.set(path, faultNotice(error));
      if (error instanceof DamagedFile) damaged.push(path);
      return undefined;
    });
  let claims: Claimed[] = [];
  for (const file of files) {
    const claimed = await attempt(file.path, claimFile(file, set));
    if (claimed) claims.push({ ...claimed, path: file.path });
  }
  claims = withoutWorkingFiles(claims);
  // HDF5 holds anything. On its own, its reader will say what is wrong.
  for (const { path, format } of claims.length > 1 ? claims : []) {
    const file = set.require(path);
    if (format === 'hdf5' && file.size < MOST_BYTES_INSPECTED) await attempt(path, assertHdf5Run(file));
  }
  claims = claims.filter(({ path }) => !faults.has(path));

  const runs = runsOf(claims);
  // A run is not read without a part of it that is damaged: its reader will refuse it.
  for (const path of damaged) runs.find(({ source }) => isPartOf(source, path))?.source.paths.push(path);
  const claimed = new Set(claims.map(({ path }) => path));
  for (const { path } of files.filter((file) => !claimed.has(file.path))) {
    const owner = ownerOf(runs, path);
    owner?.files.push(path);
    if (owner && !COMPANION.test(path)) faults.delete(path);
  }
  return { runs, faults };
}
