import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder of real data and reference values. Tests that need it are skipped without it. */
export const DATA = process.env.NORMALITE_DATA;
export const dataPath = (path) => join(DATA ?? 'NORMALITE_DATA', path);
export const dataJson = (path) => JSON.parse(readFileSync(dataPath(path), 'utf8'));

export const EXPERIMENTS_2002 = [
  'cobe_dmr',
  'boomerang98',
  'maxima',
  'dasi',
  'cbi_mosaic_2002',
  'vsa_2004/VSAF.dataset',
].map((name) => `bandpowers/${name}`);

/** The largest of `measure` over a list. NaN anywhere gives NaN, which fails any comparison. */
export const worst = (items, measure) => Math.max(...Array.from(items, (item, i) => Math.abs(measure(item, i))));
