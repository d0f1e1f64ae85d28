// Finds a workspace's files again, by what they hold.
import { greatest, group } from 'd3-array';
import { baseName, type FileSet, folderOf, moved, parentOf, readBytes, type SourceFile } from '../core/formats/files';
import type { Input } from './inputs';
import { type Fingerprint, pathsOf, type Workspace } from './workspace';

const BYTES_DIGESTED = 1 << 18;
/** A data set's description may be word for word another's, so the tables beside it count too. */
const MOST_NEIGHBOURS = 24;

async function fingerprintOf(file: SourceFile, most = BYTES_DIGESTED): Promise<Fingerprint> {
  const head = (await readBytes(file, Math.max(1, most))).subarray(0, most);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', head), 0, 16);
  return {
    path: file.path,
    bytes: head.length,
    digest: Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join(''),
  };
}

export async function fingerprintsOf(set: FileSet, sources: readonly Input['source'][]): Promise<Fingerprint[]> {
  const tables = group(
    set.files.filter(({ path }) => /\.(txt|dat)$/i.test(path)),
    ({ path }) => folderOf(path),
  );
  const files = sources.flatMap((source) => [
    ...pathsOf({ source }).map((path) => set.require(path)),
    ...(source.kind === 'data' ? (tables.get(folderOf(source.path)) ?? []).slice(0, MOST_NEIGHBOURS) : []),
  ]);
  const outcomes = await Promise.allSettled([...new Set(files)].map((file) => fingerprintOf(file)));
  return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
}

/** Files that lay under `before` may now lie under `now`. `agreeing` folders below those have kept their names. */
interface Placement {
  drop: string;
  /** The file that is taken for the drop's first. */
  first: string;
  before: string;
  now: string;
  agreeing: number;
}

const above = (folder: string) => (folder.slice(0, -1).includes('/') ? parentOf(folder) : '');

function placementsOf(workspace: Workspace, drop: string, files: ReadonlyMap<string, SourceFile>): Placement[] {
  const wanted = workspace.items.filter((item) => item.drop === drop).flatMap(pathsOf);
  return [...files.keys()]
    .filter((path) => wanted.length > 0 && baseName(path) === baseName(wanted[0]))
    .map((first) => {
      let [now, before, agreeing] = [folderOf(first), folderOf(wanted[0]), 0];
      for (; now && before && baseName(now.slice(0, -1)) === baseName(before.slice(0, -1)); agreeing++)
        [now, before] = [above(now), above(before)];
      return { drop, first, before, now, agreeing };
    })
    .filter(({ before, now }) =>
      wanted.every((path) => path.startsWith(before) && files.has(now + path.slice(before.length))),
    );
}

async function holdsSame(
  { before, now }: Placement,
  recorded: readonly Fingerprint[],
  files: ReadonlyMap<string, SourceFile>,
) {
  for (const { path, bytes, digest } of recorded.filter((print) => print.path.startsWith(before))) {
    const file = files.get(now + path.slice(before.length));
    if (file && (await fingerprintOf(file, bytes).catch(() => undefined))?.digest !== digest) return false;
  }
  return true;
}

/** With no fingerprints, a placement is trusted only if its path tells it from every rival. */
function isUnrivalled(placement: Placement, all: readonly Placement[]): boolean {
  const isSameFile = (other: Placement) =>
    placement.agreeing > 0 && other.first === placement.first && other.before === placement.before;
  const rivals = all.filter(
    (other) =>
      (other.drop === placement.drop || other.first === placement.first) && other !== placement && !isSameFile(other),
  );
  return rivals.every(({ agreeing }) => agreeing < placement.agreeing);
}

/** An earlier drop whose files are among some new ones, at the same paths but for the folders above. */
export type Reappearance = Pick<Placement, 'drop' | 'before' | 'now'>;

export async function reappearances(workspace: Workspace, given: readonly SourceFile[]): Promise<Reappearance[]> {
  const files = new Map(given.map((file) => [file.path, file]));
  const found: Reappearance[] = [];
  for (const [drop, { files: recorded, result }] of Object.entries(workspace.drops)) {
    if (!recorded || result) continue;
    const fitting: Placement[] = [];
    for (const placement of placementsOf(workspace, drop, files))
      if (!(placement.before && placement.now) && (await holdsSame(placement, recorded, files)))
        fitting.push(placement);
    if (fitting.length === 1) found.push(fitting[0]);
  }
  return found;
}

/** For each of these drops that is among the files: its own, under the paths that its items know. */
export async function locateDrops(
  workspace: Workspace,
  drops: readonly string[],
  given: readonly SourceFile[],
): Promise<Map<string, SourceFile[]>> {
  const files = new Map(given.map((file) => [file.path, file]));
  const all = Object.keys(workspace.drops).flatMap((drop) => placementsOf(workspace, drop, files));
  const found = new Map<string, SourceFile[]>();
  for (const drop of drops) {
    const recorded = workspace.drops[drop].files;
    const fitting: Placement[] = [];
    for (const placement of all.filter((candidate) => candidate.drop === drop))
      if (recorded ? await holdsSame(placement, recorded, files) : isUnrivalled(placement, all))
        fitting.push(placement);
    const best = greatest(fitting, ({ agreeing }) => agreeing);
    if (best)
      found.set(
        drop,
        given
          .filter(({ path }) => path.startsWith(best.now))
          .map((file) => moved(file, best.before + file.path.slice(best.now.length))),
      );
  }
  return found;
}
