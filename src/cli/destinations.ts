// For each kind of output: which files are in its way, and whether normalite wrote them.
import { readdirSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import {
  CERTAINTY,
  COMPANION,
  decode,
  FileSet,
  hasWrittenForm,
  isLiteFile,
  LITE_DESCRIPTION,
  LITE_MARK,
  memoryFile,
  PROPERTIES,
  readBytes,
  recognise,
  recogniseChains,
  stemOf,
  unpack,
} from '../api/files';
import { InputError } from '../api/notices';
import { range } from '../api/parameters';
import { diskFile, filesAt, slashed, statOf } from './disk';
import { exists, type Output } from './output';
import { sealed, sealIn } from './seal';

export interface Obstacle {
  path: string;
  /** Why only --force may go past it. Nothing if it is normalite's own, or a figure or table like the new one. */
  objection?: string;
  /** It cannot stay beside the new files, even if none takes its name. */
  remove?: boolean;
}

export interface Destination {
  /** Files that it will write. */
  paths: string[];
  /** `written` is all that the command is known to write. */
  survey(written: readonly string[]): Promise<Obstacle[]>;
  finish?: (outputs: readonly Output[]) => Output[];
}

const HEAD_BYTES = 1 << 18;
const NOT_OURS = 'would be replaced, and is not as normalite wrote it';

/** Nothing if it is no file that can be read. */
async function headOf(path: string): Promise<string | undefined> {
  const file = diskFile(path);
  return file && readBytes(file, HEAD_BYTES).then(decode, () => undefined);
}

const namesIn = (folder: string) => (statOf(folder)?.isDirectory() ? readdirSync(folder) : []);

/** A CSV file is a table of results unless it holds samples or data. */
async function isResultsTable(head: string, path: string): Promise<boolean> {
  const { sources, runs } = await recognise(new FileSet([memoryFile(path, head)]));
  return (
    !head.includes('\0') &&
    sources.length === runs.length &&
    runs.every(({ certainty }) => certainty === CERTAINTY.unlikely)
  );
}

const KINDS = {
  svg: ['an SVG figure', (head) => /^\s*(<[?!][^>]*>\s*)*<svg[\s>]/.test(head)],
  pdf: ['a PDF figure', (head) => head.startsWith('%PDF-')],
  tex: ['a LaTeX table', (head) => head.includes('\\begin{tabular') && !head.includes('\\documentclass')],
  csv: ['a table of results', isResultsTable],
  fit: ['a fit that normalite wrote', (head) => /^\s*\{\s*"format"\s*:\s*"normalite-fit"/.test(head)],
  python: [
    'a module as normalite wrote it',
    (head, path) => sealIn(head, path, '')?.('') ?? /^# Normal fit of .*, made by normalite\./.test(head),
  ],
} satisfies Record<string, [name: string, isOne: (head: string, path: string) => boolean | Promise<boolean>]>;

export type FileKind = keyof typeof KINDS;

/** One file, which may replace another of its kind. */
export function fileAt(path: string, kind: FileKind): Destination {
  const [name, isOne] = KINDS[kind];
  const survey = async (): Promise<Obstacle[]> => {
    if (COMPANION.test(slashed(path)))
      return [{ path, objection: 'has the name of a sampler’s own file, and would be read with its run' }];
    if (!exists(path)) return [];
    const head = await headOf(path);
    const isAlike = head !== undefined && (head === '' || (await isOne(head, path)));
    return [{ path, objection: isAlike ? undefined : `would be replaced, and is not ${name}` }];
  };
  // A module invites editing.
  return { paths: [path], survey, finish: kind === 'python' ? (outputs) => sealed(outputs, path, '') : undefined };
}

/** GetDist reads all of these as one run, whatever wrote them. */
const GETDIST_FILE = /^(([._]\d+)?\.txt|\.paramnames|\.ranges|\.properties\.ini)$/i;
/** Formats that take their names from ROOT.paramnames. */
const NAMED_BY_ROOT = ['cosmomc', 'polychord', 'multinest', 'dead-birth', 'equal-weights', 'nested-fit'];

/** The names of the files beside a root that would be read with a new run there, by us or by GetDist. */
async function namesAtRoot(folder: string, root: string): Promise<string[]> {
  const lower = root.toLowerCase();
  const names = namesIn(folder).filter((name) => name.toLowerCase().startsWith(lower));
  const files = names.flatMap((name) => {
    const file = diskFile(`${folder}/${name}`);
    return file ? { ...file, path: name } : [];
  });
  const set = await unpack(new FileSet([...files, memoryFile(`${root}.paramnames`, '')]));
  const { runs } = await recogniseChains(set.files, set);
  const views = runs
    .filter(
      ({ source }) =>
        NAMED_BY_ROOT.includes(source.format) && [lower, `${lower}-`, `${lower}_`].includes(source.root.toLowerCase()),
    )
    .flatMap((run) => run.views);
  const unzipped = (name: string) => name.replace(/\.gz$/i, '');
  return names.filter((name) => GETDIST_FILE.test(unzipped(name).slice(root.length)) || views.includes(unzipped(name)));
}

/** A chain in GetDist's format. It replaces the whole of the run that was there. */
export function chainAt(root: string, chains = 1): Destination {
  if (/(^|\/)\.{0,2}$/.test(root.replaceAll(sep, '/')))
    throw new InputError(`“${root}” is a folder. A chain needs a name for its files, as in ${join(root, 'run')}`);
  const [folder, first] = [dirname(`${root}_1.txt`), basename(`${root}_1.txt`)];
  const stem = first.slice(0, -'_1.txt'.length);
  const survey = async (written: readonly string[]) => {
    const names = await namesAtRoot(folder, stem);
    const suffixes = names.filter((name) => name.startsWith(stem)).map((name) => name.slice(stem.length));
    const heads = new Map<string, string | undefined>();
    for (const suffix of suffixes) heads.set(suffix, await headOf(root + suffix));
    const isOurs =
      sealIn(heads.get(PROPERTIES) ?? '', root, PROPERTIES) ?? ((suffix: string) => hasWrittenForm(suffix, heads));
    const claimants = written
      .filter((path) => path.startsWith(root) && /^_\d+\.txt$/.test(path.slice(root.length)))
      .flatMap((path) => ['', '.gz'].map((packed) => `${stemOf(path)}.paramnames${packed}`))
      .filter(exists)
      .map((path) => ({ path, objection: 'is of another run, which would take one of the new chains for its own' }));
    const inTheWay = names.map((name): Obstacle => {
      const path = root.slice(0, root.length - stem.length) + name;
      const remove = name.startsWith(stem);
      if (remove && isOurs(name.slice(stem.length))) return { path, remove };
      return {
        path,
        remove,
        objection: 'would be replaced or read with the new run, and is not as normalite wrote it',
      };
    });
    return [...inTheWay, ...claimants];
  };
  return {
    paths: [...range(1, chains + 1).map((number) => `${root}_${number}.txt`), root + PROPERTIES],
    survey,
    finish: (outputs) => sealed(outputs, root, PROPERTIES),
  };
}

export const LITE_FIGURES = ['band_powers.svg', 'error_ratios.svg', 'mocks.svg'] as const;

/** A lite likelihood's folder. Figures of the one that was there go with it. */
export function liteAt(folder: string): Destination {
  if (folder === '') throw new InputError('The output needs a name');
  const prefix = `${folder}/`;
  const survey = async () => {
    const names = [...namesIn(folder), ...namesIn(`${prefix}windows`).map((name) => `windows/${name}`)];
    const description = (await headOf(prefix + LITE_DESCRIPTION)) ?? '';
    const seal = sealIn(description, prefix, LITE_DESCRIPTION);
    const isOurs = async (name: string) => {
      if (seal ?? !description.startsWith(`# ${LITE_MARK}`)) return Boolean(seal?.(name));
      // Without a seal, a description is trusted for the files that it names.
      if (name.endsWith('.svg'))
        return Boolean((await headOf(prefix + name))?.includes('stroke-linejoin="round">\n<title>'));
      return (
        name === LITE_DESCRIPTION || description.includes(name.replace(/^windows\/(\w\w)_(\w+?)_window.*/, '$1 $2'))
      );
    };
    const obstacles: Obstacle[] = [];
    for (const name of names.filter((name) => isLiteFile(name) || (LITE_FIGURES as readonly string[]).includes(name))) {
      if (await isOurs(name)) obstacles.push({ path: prefix + name, remove: true });
      else if (isLiteFile(name)) obstacles.push({ path: prefix + name, objection: NOT_OURS });
    }
    // Every data set in a folder is used together.
    const { sources } = await recognise(
      await unpack(new FileSet(names.length ? filesAt(prefix + LITE_DESCRIPTION) : [])),
    );
    for (const source of sources) {
      const path = source.kind === 'data' ? source.path : undefined;
      if (path && basename(path) !== LITE_DESCRIPTION)
        obstacles.push({ path, objection: 'is another data set, which would be used together with the new one' });
    }
    return obstacles;
  };
  return {
    paths: [prefix + LITE_DESCRIPTION, `${prefix}windows/window`],
    survey,
    finish: (outputs) => sealed(outputs, prefix, LITE_DESCRIPTION),
  };
}
