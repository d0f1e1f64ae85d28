import { Zip, ZipDeflate } from 'fflate';
import { prettyJson } from '../core/formats/documents';
import { type FileSet, folderOf, memoryFile, moved, readText, type SourceFile } from '../core/formats/files';
import type { Checkpoint } from '../core/job';
import { locateDrops } from './locating';
import { parseWorkspace, type Workspace } from './workspace';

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

/** A workspace, and the files of each of its drops that came with it or beside it. */
export async function readBundle(
  set: FileSet,
  path: string,
): Promise<{ workspace: Workspace; drops: Map<string, SourceFile[]> }> {
  const workspace = parseWorkspace(path, await readText(set.require(path)));
  const inside = `${folderOf(path)}drops/`;
  const beside = set.files.filter((file) => !file.path.startsWith(inside));
  const drops = await locateDrops(workspace, Object.keys(workspace.drops), beside);
  for (const drop of Object.keys(workspace.drops)) {
    const folder = `${inside}${drop}/`;
    const saved = set.files.filter((file) => file.path.startsWith(folder));
    // They are this drop's, whatever has become of their contents.
    const alone = { ...workspace, drops: { [drop]: {} } };
    const located = await locateDrops(
      alone,
      [drop],
      saved.map((file) => moved(file, file.path.slice(folder.length))),
    );
    for (const [id, files] of located) drops.set(id, files);
  }
  return { workspace, drops };
}
