import { type ChainTable, type Parameter, parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { type BurnIn, noBurnIn, RAW_MCMC } from '../../chains/run';
import { count, fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { range } from '../../numerics/matrix';
import { baseName, type FileSet, readText, type SourceFile, splitLines, stemOf } from '../files';
import { migratedNotice, parseProvenance } from '../provenance-line';
import { parseNumber } from '../text/decimal';
import { isTrue, readIni, type Setting } from '../text/settings';
import type { RunOrigin } from './origin';
import { heldAmong } from './origin';
import { cool, numberChains, readSamplerOutput } from './rows';
import type { ChainReader } from './source';

export async function readParamnames(file: SourceFile): Promise<Parameter[]> {
  return splitLines(await readText(file)).flatMap((line) => {
    const match = /^\s*([^\s#]+)\s*(.*?)\s*(?:(?<!\\)#.*)?$/.exec(line);
    if (!match) return [];
    const label = match[2].replace(/(?<!\\)!/g, '\\').replace(/^\$(.*)\$$/, '$1');
    return parameter(match[1].replace(/\*$/, ''), { label, derived: match[1].endsWith('*') });
  });
}

async function readRanges(file: SourceFile) {
  const ranges = new Map<string, Pick<Parameter, 'lower' | 'upper' | 'periodic'>>();
  splitLines(await readText(file)).forEach((line, index) => {
    const [name, low, high, flag] = line.replace(/#.*/, '').trim().split(/\s+/);
    if (!name) return;
    const [lower, upper] = [low, high].map((word, side) => {
      const value = /^n(one)?$/i.test(word) ? (side ? Infinity : -Infinity) : parseNumber(word ?? '');
      if (value === undefined || Number.isNaN(value))
        throw fileError(file.path, 'expected a name, then two bounds or N', index + 1);
      return value;
    });
    ranges.set(name.replace(/\*$/, ''), { lower, upper, periodic: isTrue(flag) || flag?.toLowerCase() === 'periodic' });
  });
  return ranges;
}

/** MultiNest adds no separator to its root, so its callers end the root in one, which their own files lack. */
export const companionOf = (set: FileSet, root: string, suffix: string) =>
  set.find(root + suffix) ?? set.find(root.replace(/[-_]$/, '') + suffix);

/** Names, labels and bounds from ROOT.paramnames and ROOT.ranges, where they exist. */
export async function describeColumns(
  set: FileSet,
  root: string,
  columns: number,
): Promise<{ parameters: Parameter[]; notices: Notice[]; origin: RunOrigin }> {
  const [names, ranges] = ['.paramnames', '.ranges'].map((suffix) => companionOf(set, root, suffix));
  const notices: Notice[] = [];
  let parameters = names ? await readParamnames(names) : range(0, columns).map((k) => parameter(`p${k}`));
  if (names && parameters.length !== columns) {
    throw fileError(names.path, `names ${count(parameters.length, 'parameter')}, but the chain has ${columns}`);
  }
  if (!names) notices.push(notice('no-paramnames', { root: baseName(root) }));
  const bounds = ranges && (await readRanges(ranges));
  parameters = parameters.map((column) => ({ ...column, ...bounds?.get(column.name) }));
  if (!ranges) notices.push(notice('no-ranges', { root: baseName(root) }));
  // CosmoMC lists its fixed parameters with a range of no width, and gives each likelihood a column of χ².
  const fixed = [...(bounds ?? [])]
    .filter(([, { lower, upper }]) => lower === upper)
    .map(([name, { lower }]) => [name, lower] as const);
  const likelihoods = parameters.flatMap(
    ({ name }) => /^chi2_+(?!(?:prior|CMB|BAO|SN)$)([^_].*)/.exec(name)?.[1] ?? [],
  );
  const origin = { held: fixed.length ? heldAmong(fixed, 'camb') : undefined, likelihoods };
  return { parameters: identify(parameters, 'camb', 'class'), notices, origin };
}

/** Weight, −ln posterior, then parameters. */
export function splitLeadingColumns(path: string, columns: Float64Array[]) {
  if (columns.length < 3)
    throw fileError(path, `has ${count(columns.length, 'column')}; it needs a weight, a likelihood and a parameter`);
  const [weights, minusLogPosterior, ...rest] = columns;
  return { weights, minusLogPosterior, columns: rest };
}

/** Nested samplers write fractional weights, from low likelihood to high. */
export function looksNested(weights: Float64Array, minusLog: Float64Array): boolean {
  let rises = 0;
  for (let i = 1; i < minusLog.length; i++) if (minusLog[i] >= minusLog[i - 1]) rises++;
  return rises < 0.3 * minusLog.length && !weights.every(Number.isInteger);
}

function burnInOf(table: ChainTable, properties: Map<string, Setting>, merged: boolean): BurnIn {
  const ignored = parseNumber(properties.get('ignore_rows')?.value ?? '');
  const reason = 'as .properties.ini says';
  if (isTrue(properties.get('burn_removed')?.value))
    return noBurnIn(
      properties.has('provenance') ? 'normalite left none in it' : '.properties.ini says that it is already gone',
    );
  if (table.sampler !== 'mcmc') return noBurnIn('these are not MCMC samples');
  if (ignored !== undefined && ignored >= 0) {
    return ignored < 1 ? { fraction: ignored, reason } : { rows: table.lengths.map(() => Math.floor(ignored)), reason };
  }
  // Raw Metropolis output counts repeated steps in its weights.
  if (merged && table.weights.every((weight) => weight === 1))
    return noBurnIn('one unnumbered file of unit weights is a merged and thinned copy');
  return RAW_MCMC;
}

export const readGetDist: ChainReader = async (reading) => {
  const {
    set,
    source: { root },
    files,
  } = reading;
  const { columns, lengths, scans, notices } = await readSamplerOutput(reading);
  const rows = splitLeadingColumns(files[0].path, columns);
  const described = await describeColumns(set, root, rows.columns.length);
  const ini = set.find(`${root}.properties.ini`);
  const properties = ini ? await readIni(ini) : new Map<string, Setting>();
  const stated = properties.get('sampler')?.value.toLowerCase();
  const nested = stated ? stated === 'nested' : looksNested(rows.weights, rows.minusLogPosterior);
  if (nested && !stated) notices.push(notice('read-as-nested'));
  const stored = properties.get('provenance');
  const provenance = stored && parseProvenance(`${root}.properties.ini`, stored.value, stored.line);
  notices.push(...(provenance?.notices ?? []));
  for (const [key, { value: text }] of properties) {
    const level = /^(warning|info)\[\d+\]$/.exec(key)?.[1] as Notice['level'] | undefined;
    if (level) notices.push(migratedNotice({ level, text }));
  }
  const table: ChainTable = {
    ...rows,
    parameters: described.parameters.map((parameter) => {
      const [mean, sd] = properties.get(`prior[${parameter.name.toLowerCase()}]`)?.value.split(/\s+/).map(Number) ?? [];
      return Number.isFinite(mean) && sd > 0 ? { ...parameter, prior: { mean, sd } } : parameter;
    }),
    lengths,
    numbers: numberChains(scans, notices),
    sampler: nested
      ? 'nested'
      : isTrue(properties.get('grid')?.value)
        ? 'grid'
        : stated === 'uncorrelated'
          ? 'independent'
          : 'mcmc',
  };
  const burnIn = burnInOf(table, properties, files.length === 1 && stemOf(files[0].path) === root);
  const heat = properties.get('temperature');
  const temperature = heat ? (parseNumber(heat.value) ?? Number.NaN) : 1;
  if (!(temperature > 0 && temperature < Infinity))
    throw fileError(`${root}.properties.ini`, 'the temperature must be a positive number', heat?.line);
  notices.push(...cool(rows.weights, rows.minusLogPosterior, temperature));
  return { table, burnIn, notices: [...notices, ...described.notices], provenance, origin: described.origin };
};
