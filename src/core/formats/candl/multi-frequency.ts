import { InputError } from '../../errors';
import type { Checkpoint } from '../../job';
import { isMultiFrequency, type MultiFrequency } from '../../lite/problem';
import type { DataSource } from '../data-format';
import type { FileSet } from '../files';
import { readCandl } from './read';

export async function readMultiFrequency(
  set: FileSet,
  { path, format, variants }: DataSource,
  checkpoint: Checkpoint,
): Promise<MultiFrequency> {
  const read = (variant?: string) => readCandl(set.require(path), set, variant, checkpoint);
  const full = format === 'candl' ? await read(variants.includes('multifreq') ? 'multifreq' : undefined) : undefined;
  if (!full || !isMultiFrequency(full))
    throw new InputError(`${path}: a lite likelihood is made from a candl data set with several frequency bands`);
  return { full, reconstruction: variants.includes('reconstruction') ? await read('reconstruction') : undefined };
}
