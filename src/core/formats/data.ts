import { InputError } from '../errors';
import type { Checkpoint } from '../job';
import type { BandPowers } from '../likelihoods/band-powers';
import type { Bao } from '../likelihoods/bao';
import type { Experiment } from '../likelihoods/experiment';
import type { MultiFrequency } from '../lite/problem';
import { readBao } from './bandpowers/bao';
import { readCbi } from './bandpowers/cbi';
import { readDataset } from './bandpowers/dataset';
import { readNewdat } from './bandpowers/newdat';
import { readBandTable } from './bandpowers/plain';
import { readPlikLite } from './bandpowers/planck';
import { readCandl } from './candl/read';
import type { FileSet } from './files';
import type { DataSource } from './recognise';

export type Data = BandPowers | Bao | Experiment;

export async function readData(
  set: FileSet,
  { format, path }: DataSource,
  variant: string | undefined,
  checkpoint: Checkpoint,
): Promise<Data> {
  const file = set.require(path);
  await checkpoint('Reading');
  if (format === 'candl') return readCandl(file, set, variant, checkpoint);
  if (format === 'plik-lite') return readPlikLite(file, set, variant);
  return { dataset: readDataset, newdat: readNewdat, cbi: readCbi, 'band-table': readBandTable, bao: readBao }[format](
    file,
    set,
  );
}

/** Whether some type of spectrum is measured by more than one pair of bands. */
export const isMultiFrequency = (data: Data): data is BandPowers =>
  data.kind === 'bandpowers' &&
  new Set(data.blocks.map(({ name }) => name)).size > new Set(data.blocks.map(({ type }) => type)).size;

export async function readMultiFrequency(
  set: FileSet,
  source: DataSource,
  checkpoint: Checkpoint,
): Promise<MultiFrequency> {
  const read = (variant?: string) => readCandl(set.require(source.path), set, variant, checkpoint);
  const full =
    source.format === 'candl' ? await read(source.variants.includes('multifreq') ? 'multifreq' : undefined) : undefined;
  if (!full || !isMultiFrequency(full))
    throw new InputError(
      `${source.path}: a lite likelihood is made from a candl data set with several frequency bands`,
    );
  return {
    full,
    reconstruction: source.variants.includes('reconstruction') ? await read('reconstruction') : undefined,
  };
}
