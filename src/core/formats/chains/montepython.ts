import { type ChainTable, type Parameter, parameter, segments } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { type BurnIn, noBurnIn } from '../../chains/run';
import { count, fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { extent, range } from '../../numerics/matrix';
import { baseName, type FileSet, folderOf, parentOf, readText, type SourceFile, splitLines } from '../files';
import type { Columns } from '../text/columns';
import { parseNumber } from '../text/decimal';
import { readParamnames, splitLeadingColumns } from './getdist';
import type { RunOrigin } from './origin';
import { heldInClass } from './origin';
import { numberChains, readSamplerOutput, regroup, scaleInPlace } from './rows';
import type { ChainReader } from './source';

interface Entry {
  name: string;
  lower?: number;
  upper?: number;
  scale: number;
  role: string;
}

/** The parameters that have a column, in column order. log.param is Python, and is only read as text. */
async function readLogParam(file: SourceFile): Promise<Entry[]> {
  const entries = new Map<string, Entry & { step?: number }>();
  splitLines(await readText(file)).forEach((line, index) => {
    const match = /^\s*data\.parameters\[\s*['"](.+?)['"]\s*\]\s*=\s*\[(.*?)\]/.exec(line);
    if (!match) return;
    const fields = match[2].split(',');
    const [, lower, upper, step, scale] = fields.map(parseNumber);
    if (!scale || fields.length < 6)
      throw fileError(file.path, `cannot read the scale and role of ${match[1]}`, index + 1);
    entries.set(match[1], { name: match[1], lower, upper, step, scale, role: fields[5].replace(/['"\s]/g, '') });
  });
  const all = [...entries.values()];
  return [
    ...all.filter(({ role, step }) => !role.startsWith('derived') && step !== 0),
    ...all.filter(({ role }) => role === 'derived'),
    ...all.filter(({ role }) => role === 'derived_lkl'),
  ];
}

async function originIn(logParam: SourceFile, entries: readonly Entry[]): Promise<RunOrigin> {
  const text = await readText(logParam);
  const given = text.matchAll(/^data\.cosmo_arguments\[\s*['"](.+?)['"]\s*\]\s*=\s*(\S+)/gm);
  const frozen = text.matchAll(
    /^data\.parameters\[\s*['"](.+?)['"]\s*\]\s*=\s*\[([^,]*),[^,]*,[^,]*,\s*0\.?0*\s*,([^,]*),\s*['"]cosmo/gm,
  );
  const values = [...given, ...frozen].map(
    ([, name, value, scale = '1']) => [name, Number(value) * Number(scale)] as const,
  );
  return {
    cosmological: entries.filter(({ role }) => role === 'cosmo').map(({ name }) => name),
    held: heldInClass(values),
    likelihoods: /^data\.experiments\s*=\s*\[(.*)\]/m.exec(text)?.[1].match(/[^'",\s]+/g) ?? undefined,
  };
}

function describe(
  { name, lower = -Infinity, upper = Infinity, scale, role }: Entry,
  stored: Float64Array,
  label = '',
): Parameter {
  // Older files write −1 for no bound. It is a real bound only if the samples approach it and stay inside.
  const [min, max] = extent(stored);
  const low = lower === -1 && (min < -1 || min + 1 > max - min || upper === -1) ? -Infinity : lower;
  const high = upper === -1 && (max > -1 || lower === -1) ? Infinity : upper;
  return parameter(name, {
    label: scale === 1 ? label : label.replace(/^10\^\{[-+]?\d+\}\s*/, ''),
    derived: role.startsWith('derived'),
    lower: low * scale,
    upper: high * scale,
  });
}

/** A restarted chain begins with a copy of its parent. The copy, being longer, stands for both. */
function withoutParents(table: ChainTable, scans: Columns['scans'], notices: Notice[]) {
  const parts = segments(table.lengths);
  const begins = ([start, end]: number[], [otherStart, otherEnd]: number[]) =>
    otherEnd - otherStart > end - start &&
    end - start > 1 &&
    range(0, end - start).every((i) => table.columns[0][start + i] === table.columns[0][otherStart + i]);
  const kept = range(0, parts.length).filter((c) => {
    const child = parts.findIndex((other) => begins(parts[c], other));
    if (child >= 0)
      notices.push(notice('continued-chain', { parent: baseName(scans[c].path), child: baseName(scans[child].path) }));
    return child < 0;
  });
  if (kept.length === parts.length) return { table, scans };
  return {
    table: regroup(
      table,
      kept.map((c) => range(...parts[c])),
    ),
    scans: kept.map((c) => scans[c]),
  };
}

function ownBurnIn(minusLog: Float64Array, lengths: number[], scans: Columns['scans'], stride: number): BurnIn {
  const threshold = extent(minusLog)[0] + 3;
  const rows = segments(lengths).map(([start, end], c) => {
    let first =
      start +
      Math.ceil((scans[c].comments.findLast(({ text }) => text.includes('update proposal'))?.row ?? 0) / stride);
    while (first < end && !(minusLog[first] <= threshold)) first++;
    return (end - first > 5 ? first : end) - start;
  });
  return {
    rows,
    reason: 'MontePython’s rule: up to the last update of the proposal, then until −ln L is within 3 of its lowest',
  };
}

const SCALED = notice('scales-applied');

/** Describes the columns, and scales them in place. */
function physical(entries: readonly Entry[], columns: Float64Array[], labels: ReadonlyMap<string, string>) {
  const parameters = entries.map((entry, k) => describe(entry, columns[k], labels.get(entry.name.replaceAll('*', ''))));
  entries.forEach(({ scale }, k) => scaleInPlace(columns[k], scale));
  return {
    parameters: identify(parameters, 'class'),
    notices: entries.some(({ scale }) => scale !== 1) ? [SCALED] : [],
  };
}

/** The log.param of a nested run that MontePython started, which lies in a folder of its own below it. */
export const logParamAbove = (set: FileSet, root: string) => set.find(`${parentOf(folderOf(root))}log.param`);

/** MontePython hands PolyChord and MultiNest its scaled values, in the order of their own .paramnames. */
export async function throughLogParam(set: FileSet, root: string, named: Parameter[], columns: Float64Array[]) {
  const logParam = logParamAbove(set, root);
  if (!logParam && set.find(`${root.replace(/-$/, '')}.arguments`))
    throw fileError(root, 'is from MontePython and needs log.param, which is missing. Give the folder above.');
  const all = logParam ? await readLogParam(logParam) : [];
  const entries = named.flatMap(({ name }) => all.find((entry) => entry.name.replace(/\*$/, '') === name) ?? []);
  return entries.length === named.length ? physical(entries, columns, new Map()) : undefined;
}

export const isConvertedNested = (path: string) => /^chain_(NS|PC)__/.test(baseName(path));

export const readMontePython: ChainReader = async (reading) => {
  const { set, files, options } = reading;
  const logParam = set.requireBeside(files[0].path, 'log.param');
  const entries = await readLogParam(logParam);
  const text = await readSamplerOutput(reading);
  const rows = splitLeadingColumns(files[0].path, text.columns);
  if (entries.length !== rows.columns.length) {
    throw fileError(
      logParam.path,
      `describes ${count(entries.length, 'column')}, but the chains have ${rows.columns.length}`,
    );
  }
  const names = set.files.find(
    ({ path }) => folderOf(path) === folderOf(logParam.path) && path.endsWith('_.paramnames'),
  );
  const labels = new Map((names ? await readParamnames(names) : []).map(({ name, label }) => [name, label]));
  const { parameters, notices } = physical(entries, rows.columns, labels);
  notices.unshift(...text.notices);
  const origin = await originIn(logParam, entries);
  const nested = files.every(({ path }) => isConvertedNested(path));
  const whole: ChainTable = { ...rows, parameters, lengths: text.lengths, sampler: nested ? 'nested' : 'mcmc' };
  if (nested) return { table: whole, burnIn: noBurnIn('these are nested samples'), notices, origin };
  const { table, scans } = withoutParents(whole, text.scans, notices);
  return {
    table: { ...table, numbers: numberChains(scans, notices) },
    burnIn: ownBurnIn(table.minusLogPosterior as Float64Array, table.lengths, scans, options.every ?? 1),
    notices,
    origin,
  };
};
