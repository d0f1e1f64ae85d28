import { fileError } from '../../errors';
import { BAO_QUANTITIES, type Bao } from '../../likelihoods/bao';
import { baseName, type FileSet, readText, type SourceFile, splitLines } from '../files';
import { parseNumber } from '../text/decimal';
import { assertBinCount, readCovariance } from '../text/matrices';

export const BAO_FILE = /_mean(\.\w+)?$/i;

/** Cobaya's layout: NAME_mean.txt has rows of redshift, value and quantity, and NAME_cov.txt their covariance. */
export async function readBao(file: SourceFile, set: FileSet): Promise<Bao> {
  const { path } = file;
  const points = splitLines(await readText(file)).flatMap((line, index) => {
    const fields = line
      .replace(/#.*/, '')
      .split(/[\s,;"]+/)
      .filter(Boolean);
    const [z, value] = fields.map(parseNumber);
    // A title or a header.
    if (z === undefined && value === undefined && !/_over_/i.test(line.replace(/#.*/, ''))) return [];
    if (fields.length !== 3 || !z || !value || !(z > 0 && z + value < Infinity))
      throw fileError(path, 'expected a redshift, a value and a quantity', index + 1);
    const quantity = BAO_QUANTITIES.find((name) => name.toLowerCase() === fields[2].toLowerCase());
    if (!quantity)
      throw fileError(
        path,
        `the quantity “${fields[2]}” is not supported; ${BAO_QUANTITIES.join(', ')} are`,
        index + 1,
      );
    return { z, value, quantity };
  });
  if (points.length === 0) throw fileError(path, 'holds no measurement');
  assertBinCount(path, points.length);
  const covariance = await readCovariance(
    set.requireBeside(path, baseName(path).replace(BAO_FILE, '_cov$1')),
    points.length,
  );
  return { name: baseName(path).replace(BAO_FILE, ''), points, covariance };
}
