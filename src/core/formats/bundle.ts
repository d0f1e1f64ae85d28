import { Zip, ZipDeflate } from 'fflate';
import type { Checkpoint } from '../job';
import type { OutputFile } from './chains/write';
import { prettyJson } from './documents';
import { baseName, type FileSet, folderOf, memoryFile, moved, readText, type SourceFile } from './files';
import { parseWorkspace, pathsOf, type Workspace } from './workspace';

/** An output file, readable as if it had been dropped. Its size is unknown. */
export function asSource(root: string, { suffix, text }: OutputFile): SourceFile {
  return {
    path: root + suffix,
    size: 0,
    *chunks() {
      for (const piece of text()) yield new TextEncoder().encode(piece);
    },
  };
}

/** No part of an entry's path can lead out of the folder that it is unpacked into. */
const safePath = (path: string) =>
  path
    .split(/[\\/]/)
    .filter((part) => part && part !== '.')
    .map((part) => (part === '..' ? '_' : part.replaceAll(':', '_')))
    .join('/');

/** The archive's bytes, in pieces. */
export async function zipFiles(
  files: readonly SourceFile[],
  checkpoint: Checkpoint,
): Promise<Uint8Array<ArrayBuffer>[]> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece as Uint8Array<ArrayBuffer>);
  });
  for (const [k, file] of files.entries()) {
    const entry = new ZipDeflate(safePath(file.path), { level: 1 });
    zip.add(entry);
    for await (const chunk of file.chunks()) {
      entry.push(chunk);
      await checkpoint('Packing', k / files.length);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  return pieces;
}

/** A saved workspace: its document, and a folder for each drop that is saved with it. */
export function bundleFiles(workspace: Workspace, drops: ReadonlyMap<string, readonly SourceFile[]>): SourceFile[] {
  return [
    memoryFile('workspace.json', prettyJson(workspace)),
    ...[...drops].flatMap(([id, files]) => files.map((file) => moved(file, `drops/${id}/${file.path}`))),
  ];
}

/** The files of a drop, under the paths that its items know, wherever in `files` they now lie. Empty if they are not there. */
export function locateDrop(workspace: Workspace, id: string, files: readonly SourceFile[]): SourceFile[] {
  const wanted = workspace.items.filter(({ drop }) => drop === id).flatMap(pathsOf);
  const available = new Set(files.map(({ path }) => path));
  for (const { path } of files.filter((file) => wanted.length && baseName(file.path) === baseName(wanted[0]))) {
    // What differs between the two paths is a leading part of each.
    let [now, then] = [folderOf(path), folderOf(wanted[0])];
    while (now && then && baseName(now.slice(0, -1)) === baseName(then.slice(0, -1)))
      [now, then] = [folderOf(now.slice(0, -1)), folderOf(then.slice(0, -1))];
    if (wanted.every((own) => own.startsWith(then) && available.has(now + own.slice(then.length)))) {
      return files
        .filter((file) => file.path.startsWith(now))
        .map((file) => moved(file, then + file.path.slice(now.length)));
    }
  }
  return [];
}

/** A workspace, and the files of each of its drops that came with it or beside it. */
export async function readBundle(
  set: FileSet,
  path: string,
): Promise<{ workspace: Workspace; drops: Map<string, SourceFile[]> }> {
  const workspace = parseWorkspace(path, await readText(set.require(path)));
  const inside = `${folderOf(path)}drops/`;
  const beside = set.files.filter((file) => !file.path.startsWith(inside));
  const drops = Object.keys(workspace.drops).map((id) => {
    const own = set.files.filter((file) => file.path.startsWith(`${inside}${id}/`));
    return [id, locateDrop(workspace, id, own.length ? own : beside)] as const;
  });
  return { workspace, drops: new Map(drops.filter(([, files]) => files.length)) };
}
