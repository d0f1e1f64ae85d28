// Every kind of data set: how its files are known, and how they are read.
import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import { bandPowerSet, experimentSet } from '../likelihoods/bandpowers/data-set';
import type { Experiment } from '../likelihoods/bandpowers/experiment';
import { baoSet } from '../likelihoods/bao';
import type { DataSet } from '../likelihoods/data-set';
import { BAO_FILE, readBao } from './bandpowers/bao';
import { readCbi } from './bandpowers/cbi';
import { readDataset } from './bandpowers/dataset';
import { readNewdat } from './bandpowers/newdat';
import { isBandTableHeader, readBandTable } from './bandpowers/plain';
import { PLIK_LITE_FILE, PLIK_VARIANTS, readPlikLite } from './bandpowers/planck';
import { isIndex, readCandl, readVariants } from './candl/read';
import type { DataFormat, DataSource } from './data-format';
import { baseName, type FileSet, folderOf, headOf, type SourceFile, splitLines, stemOf } from './files';

const experimentIn =
  (read: (file: SourceFile, set: FileSet) => Promise<Experiment>): DataFormat['read'] =>
  async ({ file, set }) =>
    experimentSet(await read(file, set));

const byName =
  (pattern: RegExp, name?: string): DataFormat['recognise'] =>
  ({ file }) =>
    pattern.test(file.path) ? { name } : undefined;

const plikLite: DataFormat = {
  id: 'plik-lite',
  ownsFolder: true,
  recognise({ file, set }) {
    if (!PLIK_LITE_FILE.test(file.path)) return undefined;
    return {
      name: 'Planck lite',
      variants: set.files.some(({ path }) => path.includes('low_ell')) ? PLIK_VARIANTS : [],
    };
  },
  read: async ({ file, set, variant }) => bandPowerSet(await readPlikLite(file, set, variant)),
};

const candl: DataFormat = {
  id: 'candl',
  ownsFolder: true,
  async recognise({ file }) {
    const { path } = file;
    if (!isIndex(path))
      return /\.ya?ml$/i.test(path) && /^\uFEFF?spectra_info\s*:/m.test(await headOf(file, 1 << 18)) ? {} : undefined;
    const name = baseName(stemOf(path)).replace(/_?index$/i, '') || baseName(folderOf(path).slice(0, -1));
    return { name, variants: [...(await readVariants(file)).keys()] };
  },
  read: async ({ file, set, variant, checkpoint }) => bandPowerSet(await readCandl(file, set, variant, checkpoint)),
};

const bao: DataFormat = {
  id: 'bao',
  ownsFolder: true,
  recognise: ({ file: { path }, head }) =>
    BAO_FILE.test(path) && /_over_r[sd]/i.test(head) ? { name: baseName(path).replace(BAO_FILE, '') } : undefined,
  read: async ({ file, set }) => baoSet(await readBao(file, set)),
};

const bandTable: DataFormat = {
  id: 'band-table',
  ownsFolder: false,
  recognise: ({ file, head }) =>
    file.size < 1 << 20 && isBandTableHeader(splitLines(head).slice(0, 40)) ? {} : undefined,
  read: experimentIn(readBandTable),
};

/** The first that recognises a file takes it. */
export const DATA_FORMATS: DataFormat[] = [
  { id: 'dataset', ownsFolder: true, recognise: byName(/\.dataset$/i), read: experimentIn(readDataset) },
  { id: 'newdat', ownsFolder: true, recognise: byName(/\.newdat$/i), read: experimentIn(readNewdat) },
  { id: 'cbi', ownsFolder: true, recognise: byName(/_qb\.dat$/i, 'CBI'), read: experimentIn(readCbi) },
  plikLite,
  candl,
  bao,
  bandTable,
];

export function formatOf({ format, path }: DataSource): DataFormat {
  const found = DATA_FORMATS.find(({ id }) => id === format);
  if (!found) throw new InputError(`${path}: there is no format “${format}”`);
  return found;
}

export async function readData(
  set: FileSet,
  source: DataSource,
  variant: string | undefined,
  checkpoint: Checkpoint,
): Promise<DataSet> {
  if (variant !== undefined && variant !== 'default' && !source.variants.includes(variant))
    throw new InputError(
      `${source.name} has no variant “${variant}”${source.variants.length ? `; it has ${source.variants.join(', ')}` : ''}`,
    );
  await checkpoint('Reading');
  return formatOf(source).read({ file: set.require(source.path), set, variant, checkpoint });
}
