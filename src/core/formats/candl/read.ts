import { fileError } from '../../errors';
import { constant, variable } from '../../formula/expression';
import { formula } from '../../formula/parse';
import type { Checkpoint } from '../../job';
import {
  type BandPowers,
  type Block,
  effectiveMultipoles,
  type Step,
  selectBins,
} from '../../likelihoods/bandpowers/band-powers';
import { covarianceAt } from '../../likelihoods/bandpowers/noise';
import { applyCuts } from '../../likelihoods/bandpowers/selection';
import type { Prior } from '../../likelihoods/prior';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { diagonalMatrix, fromRows, type Matrix, range, row, scaled, sum } from '../../numerics/matrix';
import { SPECTRUM_TYPES } from '../../theory/theory';
import { validate } from '../../validate';
import { z } from '../../zod';
import { byMultipole } from '../bandpowers/windows';
import { baseName, type FileSet, folderOf, readText, type SourceFile, splitLines } from '../files';
import { parseProvenance } from '../provenance-line';
import { assertBinCount, positiveFactor, readCovariance, readNumbers, readSymmetric } from '../text/matrices';
import { readYaml } from '../text/settings';
import { readTable, type Table } from '../text/tables';
import { PROVENANCE_MARK } from './lite-files';
import { MODULES, type ModuleContext } from './modules';

const number = z.coerce.number();
const oneOrMany = <T extends z.ZodType>(item: T) => z.union([z.array(item), item.transform((value) => [value])]);
const entries = z.array(z.record(z.string(), z.unknown()));

const PriorEntry = z.strictObject({
  par_names: oneOrMany(z.string()),
  central_value: oneOrMany(number).optional(),
  prior_std: number.positive().optional(),
  prior_covariance: z.union([number.positive(), z.string()]).optional(),
  multiplicative_par: z.boolean().optional(),
});

const Description = z.object({
  name: z.coerce.string(),
  spectra_info: z.array(z.record(z.string(), z.number().int().positive())).min(1),
  band_power_file: z.string(),
  covariance_file: z.string(),
  window_functions_folder: z.string(),
  beam_correlation_file: z.string().nullish(),
  effective_frequencies: z.string().nullish(),
  likelihood_form: z.string().default('gaussian'),
  data_model: entries.nullish(),
  priors: z.array(PriorEntry).nullish(),
  data_selection: z.union([z.string(), z.array(z.string()), z.array(z.union([z.boolean(), z.number()]))]).nullish(),
  hartlap_correction: z.object({ N_sims: number }).nullish(),
  force_ignore_transformations: oneOrMany(z.string()).nullish(),
  bandpasses: z.null({ error: 'band-integrated foregrounds are not supported' }).optional(),
  blinding: z.literal(false, { error: 'blinded data are refused, because the figures would unblind them' }).nullish(),
});
type Description = z.output<typeof Description>;

/** Variants share their large files, so each is parsed once for as long as the drop is kept. */
const parsed = new WeakMap<SourceFile, Table>();

async function shared(file: SourceFile, read: () => Promise<Table>, size?: number): Promise<Table> {
  const known = parsed.get(file);
  const table = known && (size === undefined || known.rows === size) ? known : await read();
  parsed.set(file, table);
  return table;
}

export const isIndex = (path: string) => /index\.ya?ml$/i.test(path);

/** Variant names and their files. A lone description is its own default. */
export async function readVariants(file: SourceFile): Promise<Map<string, string>> {
  if (!isIndex(file.path)) return new Map([['default', baseName(file.path)]]);
  return new Map(Object.entries(validate(z.record(z.string(), z.string()), await readYaml(file), file.path)));
}

async function readBlocks(
  path: string,
  set: FileSet,
  description: Description,
  checkpoint: Checkpoint,
): Promise<Block[]> {
  const spectra = description.spectra_info.flatMap((entry) => Object.entries(entry));
  assertBinCount(path, sum(spectra.map(([, bins]) => bins)));
  const folder = description.window_functions_folder.replace(/\/?$/, '/');
  const ownName = (name: string) => `${folder}${name.replace(' ', '_')}_window_functions.txt`;
  const read = async (name: string, columns: number, step: number, steps: number) => {
    const file = set.requireBeside(path, name);
    await checkpoint('Reading windows', step / steps);
    const windows = await shared(file, async () => ({
      ...byMultipole(file.path, await readTable(file)),
      preamble: [],
    }));
    if (windows.rows !== columns)
      throw fileError(file.path, `has ${windows.rows} columns after ℓ, where ${baseName(path)} needs ${columns}`);
    return windows;
  };

  const windows: Matrix[] = [];
  if (
    spectra.every(([name]) => set.findBeside(path, ownName(name))) ||
    !set.findBeside(path, `${folder}window_1.txt`)
  ) {
    for (const [k, [name, bins]] of spectra.entries()) windows.push(await read(ownName(name), bins, k, spectra.length));
  } else {
    const most = Math.max(...spectra.map(([, bins]) => bins));
    const byBin: Matrix[] = [];
    for (const bin of range(0, most))
      byBin.push(await read(`${folder}window_${bin + 1}.txt`, spectra.length, bin, most));
    if (byBin.some(({ cols }) => cols !== byBin[0].cols))
      throw fileError(path, `the windows in ${folder} end at different multipoles`);
    spectra.forEach(([, bins], k) => windows.push(fromRows(byBin.slice(0, bins).map((table) => row(table, k)))));
  }
  return spectra.map(([name], k) => {
    const [, prefix, first, second] = /^(\w\w) (\w+?)x(\w+)$/.exec(name) ?? [];
    const type = SPECTRUM_TYPES.find((known) => known === prefix);
    if (!type)
      throw fileError(
        path,
        `the spectrum “${name}” is not supported; names look like “TT 90x150”, for ${SPECTRUM_TYPES.join(', ')}`,
      );
    return {
      name,
      type,
      bands: [first, second],
      ells: effectiveMultipoles(windows[k]),
      signals: [{ type, windows: windows[k], amplitude: constant(1) }],
    };
  });
}

const readableName = (module: string) =>
  module
    .replace(/Template|Foreground|GeometricMean|Power|Correction/g, '')
    .replace(/([a-z]{2}|CIB|SZ)(?=[A-Z][a-z]|tSZ)/g, '$1 ');

/** A list of modules in a file of its own. The files that they name lie in its folder. */
async function readBlock(path: string, set: FileSet, name: string) {
  const file = set.requireBeside(path, name);
  const placed = ([key, value]: [string, unknown]) =>
    [key, key.includes('file') && typeof value === 'string' ? folderOf(name) + value : value] as const;
  return validate(entries, await readYaml(file), file.path).map((entry) =>
    Object.fromEntries(Object.entries(entry).map(placed)),
  );
}

async function readSteps(description: Description, context: ModuleContext, notices: Notice[]): Promise<Step[]> {
  const { path, set } = context;
  const ignored = description.force_ignore_transformations?.flatMap((names) => names.split(', ')) ?? [];
  const modules: Record<string, unknown>[] = [];
  for (const item of description.data_model ?? [])
    modules.push(...(typeof item.Block === 'string' ? await readBlock(path, set, item.Block) : [item]));
  const steps: Step[] = [];
  // operation_hint only tells candl's plots how to show a module.
  for (const { Module, descriptor, operation_hint: _, ...entry } of modules) {
    if (typeof descriptor === 'string' && ignored.includes(descriptor)) continue;
    const name = String(Module);
    const className = name.replace(/^common\./, '');
    const build = MODULES.get(className);
    if (!build) throw fileError(path, `the module ${name} is not supported`);
    const label = typeof descriptor === 'string' ? descriptor : readableName(className);
    steps.push({ ...(await build(entry, context, name)), label });
  }
  for (const label of ignored.filter((candidate) => !modules.some(({ descriptor }) => descriptor === candidate))) {
    notices.push(notice('unknown-descriptor', { path, label }));
  }
  return steps;
}

async function readPrior(path: string, set: FileSet, entry: z.output<typeof PriorEntry>): Promise<Prior> {
  const {
    par_names: names,
    central_value: given = [0],
    prior_std,
    prior_covariance: stated,
    multiplicative_par: logarithmic,
  } = entry;
  const variance = prior_std === undefined ? stated : prior_std ** 2;
  if (variance === undefined) throw fileError(path, `the prior on ${names.join(', ')} has no width`);
  if (given.length !== 1 && given.length !== names.length)
    throw fileError(path, `the prior on ${names.join(', ')} has ${given.length} central values`);
  return {
    names: logarithmic ? names.map((name) => `log(${name})`) : names,
    quantities: names.map((name) => (logarithmic ? formula`log(${name})` : variable(name))),
    centre: names.map((_, i) => (logarithmic ? 0 : (given[i] ?? given[0]))),
    covariance:
      typeof variance === 'string'
        ? await readCovariance(set.requireBeside(path, variance), names.length)
        : diagonalMatrix(names.map(() => variance)),
  };
}

async function selected(
  path: string,
  set: FileSet,
  whole: BandPowers,
  selection: Description['data_selection'],
): Promise<BandPowers> {
  if (!selection || (typeof selection === 'string' && /^none$/i.test(selection))) return whole;
  const size = whole.noise.data.length;
  let items: ArrayLike<string | number | boolean> = typeof selection === 'string' ? [selection] : selection;
  if (typeof selection === 'string' && !selection.includes(' '))
    items = (await readNumbers(set.requireBeside(path, selection), size)).data;
  if (typeof items[0] === 'string' || items.length === 0) return applyCuts(whole, items as string[]);
  const keep = Array.from(items, Boolean);
  if (keep.length !== size || !keep.includes(true))
    throw fileError(path, `data_selection must mark some of the ${size} bins`);
  return selectBins(whole, keep);
}

/** One variant of a candl data set, from its index or its own description. */
export async function readCandl(
  entry: SourceFile,
  set: FileSet,
  variant: string | undefined,
  checkpoint: Checkpoint,
): Promise<BandPowers> {
  const variants = await readVariants(entry);
  const chosen = variants.get(variant ?? 'default');
  if (!chosen)
    throw fileError(entry.path, `has no variant “${variant ?? 'default'}”; it has ${[...variants.keys()].join(', ')}`);
  const file = set.requireBeside(entry.path, chosen);
  const { path } = file;
  const description = validate(Description, await readYaml(file), path);
  const form = description.likelihood_form;
  if (form !== 'gaussian' && form !== 'gaussian_beam_detcov')
    throw fileError(path, `the likelihood form ${form} is not supported`);
  if (form !== 'gaussian' && !description.beam_correlation_file)
    throw fileError(path, `${form} needs a beam_correlation_file`);
  const [dataFile, covarianceFile] = [description.band_power_file, description.covariance_file].map((name) =>
    set.requireBeside(path, name),
  );
  const beamFile =
    form === 'gaussian' ? undefined : set.requireBeside(path, description.beam_correlation_file as string);
  const frequencyFile = description.effective_frequencies
    ? set.requireBeside(path, description.effective_frequencies)
    : undefined;
  const frequencies = frequencyFile
    ? validate(z.record(z.string(), z.record(z.string(), number)), await readYaml(frequencyFile), frequencyFile.path)
    : {};

  const blocks = await readBlocks(path, set, description, checkpoint);
  const context: ModuleContext = { path, set, blocks, frequencies, hints: new Map(), foregrounds: new Map() };
  const notices: Notice[] = [];
  const steps = await readSteps(description, context, notices);
  const size = sum(blocks.map(({ ells }) => ells.length));
  const powers = await readNumbers(dataFile, size);
  const covariance = await shared(covarianceFile, () => readCovariance(covarianceFile, size, checkpoint), size);
  const beam = beamFile && (await shared(beamFile, () => readSymmetric(beamFile, size, checkpoint), size));
  const noise = { data: powers.data, covariance, beam };
  if (beamFile)
    positiveFactor(`${covarianceFile.path} with ${baseName(beamFile.path)}`, covarianceAt(noise, powers.data));

  const marked = (pattern: RegExp) =>
    [powers, covariance, beam].some((table) => table?.preamble.some((line) => pattern.test(line)));
  if (marked(/STAND-IN/i)) notices.push(notice('stand-in-covariance', { name: description.name }));
  if (marked(/SIMULATED/i)) notices.push(notice('simulated', { name: description.name }));
  const priors = await Promise.all((description.priors ?? []).map((prior) => readPrior(path, set, prior)));
  const record = splitLines(await readText(file)).find((line) => line.startsWith(PROVENANCE_MARK));
  const provenance = record === undefined ? undefined : parseProvenance(path, record.slice(PROVENANCE_MARK.length));
  notices.push(...(provenance?.notices ?? []).filter(({ code }) => !notices.some((said) => said.code === code)));
  const whole: BandPowers = {
    kind: 'bandpowers',
    name: description.name,
    // What is in brackets tells one analysis of the survey from another.
    survey: description.name.replace(/\s*\(.*/, ''),
    provenance,
    blocks,
    steps,
    noise,
    priors,
    hints: context.hints,
    frequencies,
    notices,
  };
  const result = await selected(path, set, whole, description.data_selection);
  if (!description.hartlap_correction) return result;
  const { N_sims: simulations } = description.hartlap_correction;
  const factor = (simulations - result.noise.data.length - 2) / (simulations - 1);
  if (!(factor > 0)) throw fileError(path, 'hartlap_correction has too few simulations for this many bins');
  const { data, covariance: kept, beam: keptBeam } = result.noise;
  return {
    ...result,
    noise: { data, covariance: scaled(kept, 1 / factor), beam: keptBeam && scaled(keptBeam, 1 / factor) },
  };
}
