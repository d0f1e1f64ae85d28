import { type Parameter, parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { noBurnIn, RAW_MCMC } from '../../chains/run';
import { fileError } from '../../errors';
import { notice } from '../../notices/notice';
import { baseName, type FileSet } from '../files';
import { headerOf } from '../text/columns';
import { parseNumber } from '../text/decimal';
import { field, readYaml } from '../text/settings';
import { looksNested } from './getdist';
import type { RunOrigin } from './origin';
import { heldAmong, heldInClass } from './origin';
import { cool, numberChains, readSamplerOutput } from './rows';
import type { ChainReader } from './source';

export const isCobayaHeader = ([first, second]: string[]) =>
  /^weight$/i.test(first) && /^minuslogpost$/i.test(second ?? '');

const numberIn = (value: unknown) =>
  typeof value === 'number' ? value : typeof value === 'string' ? parseNumber(value) : undefined;

/** Supports of SciPy's distributions, in units of `scale` from `loc`. Others are unbounded. */
const SUPPORTS = new Map<string, [number, number]>([
  ['uniform', [0, 1]],
  ['beta', [0, 1]],
  ['triang', [0, 1]],
  ...['halfnorm', 'halfcauchy', 'expon', 'lognorm', 'gamma', 'invgamma', 'chi2', 'rayleigh'].map(
    (name): [string, [number, number]] => [name, [0, Infinity]],
  ),
]);

function boundsOf(entry: unknown): Pick<Parameter, 'lower' | 'upper'> {
  const prior = field(entry, 'prior') ?? entry;
  const read = (key: string | number) => numberIn(field(prior, key));
  if (Array.isArray(prior)) return { lower: read(0) ?? -Infinity, upper: read(1) ?? Infinity };
  const distribution = field(prior, 'dist') ?? (read('scale') === undefined ? '' : 'uniform');
  const shaped = ['truncnorm', 'loguniform', 'reciprocal'].includes(distribution as string);
  const support = shaped ? [read('a'), read('b')] : (SUPPORTS.get(distribution as string) ?? []);
  const [low, high] = support.map((edge) =>
    edge === undefined ? edge : (read('loc') ?? 0) + (read('scale') ?? 1) * edge,
  );
  const boxed = (read('min') ?? read('max')) !== undefined;
  return { lower: (boxed ? read('min') : low) ?? -Infinity, upper: (boxed ? read('max') : high) ?? Infinity };
}

function statisticLabel(name: string): string {
  const [kind, part] = name.split(/__(.*)/);
  const subscript = part ? `_\\mathrm{${part.replace(/[^\w.]|_/g, '\\ ')}}` : '';
  return kind === 'chi2' ? `\\chi^2${subscript}` : `-\\ln\\pi${subscript}`;
}

function describe(name: string, entry: unknown, known: boolean): Parameter {
  if (/^(chi2|minuslogprior)($|__)/.test(name)) return parameter(name, { label: statisticLabel(name), derived: true });
  const latex = field(entry, 'latex');
  const [mean = 0, sd = 1] = ['loc', 'scale'].map((key) => numberIn(field(entry, 'prior', key)));
  return parameter(name, {
    label: typeof latex === 'string' ? latex : '',
    derived: known && !field(entry, 'prior') && !Array.isArray(entry),
    periodic: field(entry, 'periodic') === true,
    prior: field(entry, 'prior', 'dist') === 'norm' ? { mean, sd } : undefined,
    ...boundsOf(entry),
  });
}

/** An output that is a folder has no prefix, and so no dot after it. */
const fileOf = (root: string, name: string) => (/(^|\/)$/.test(root) ? root + name : `${root}.${name}`);

/** The run's settings, the fullest first. Post-processing writes `post` and `sampler` to its input file alone. */
async function settingsOf(set: FileSet, root: string): Promise<unknown[]> {
  const read = async (...paths: string[]) => {
    const file = paths.map((path) => set.find(path)).find(Boolean);
    return file && readYaml(file);
  };
  return [
    await read(fileOf(root, 'updated.yaml'), fileOf(root, 'updated.yml'), `${root}__full.yaml`),
    await read(fileOf(root, 'input.yaml'), fileOf(root, 'input.yml'), `${root}__input.yaml`),
  ];
}

/** The roots that a post-processed run descends from, nearest first. */
function ancestorsOf(root: string): string[] {
  const parent = /^(.*)(?:\.|^|(?<=\/))post\.[^/]+$/.exec(root)?.[1];
  return parent === undefined ? [] : [parent, ...ancestorsOf(parent)];
}

function samplerKind(samplers: unknown): 'mcmc' | 'nested' | undefined {
  const [name] = Object.keys(samplers ?? {});
  if (name === undefined) return undefined;
  const type = field(samplers, name, 'sampler_type') ?? (/polychord|nest|nautilus/i.test(name) ? 'nested' : 'mcmc');
  return type === 'nested' ? 'nested' : 'mcmc';
}

/** A parameter is the cosmology's if a theory code takes it, or if it only stands for one that is taken. */
function originOf(settings: unknown, names: readonly string[]): RunOrigin {
  const keysOf = (...path: string[]) => Object.keys(field(settings, ...path) ?? {});
  const dropped = keysOf('post', 'remove', 'likelihood');
  const listed = [
    ...keysOf('likelihood').filter((name) => !dropped.includes(name)),
    ...keysOf('post', 'add', 'likelihood'),
  ];
  const likelihoods = settings
    ? listed
    : names.flatMap((name) => /^chi2__(?!(?:CMB|BAO|SN)$)(.*)/.exec(name)?.[1] ?? []);
  const codes = keysOf('theory');
  const inputs = codes.flatMap((code) => field(settings, 'theory', code, 'input_params') ?? []);
  const entryOf = (name: string) => field(settings, 'params', name);
  const valuesIn = (...path: string[]) =>
    keysOf(...path).map((name) => {
      const entry = field(settings, ...path, name);
      return [name, numberIn(field(entry, 'value') ?? entry)] as const;
    });
  const values = [...codes.flatMap((code) => valuesIn('theory', code, 'extra_args')), ...valuesIn('params')];
  return {
    likelihoods,
    // Without the list of what the theory takes, any sampled parameter may be its.
    cosmological: names.filter(
      (name) => (inputs.length === 0 && codes.length > 0) || inputs.includes(name) || field(entryOf(name), 'drop'),
    ),
    // Another code's defaults are not known to be ΛCDM's.
    held: codes.includes('classy')
      ? heldInClass(values)
      : codes.includes('camb')
        ? heldAmong(values, 'camb', 'class')
        : undefined,
  };
}

export const readCobaya: ChainReader = async (reading) => {
  const {
    set,
    source: { root },
    files,
  } = reading;
  const text = await readSamplerOutput(reading);
  const names = headerOf(text, isCobayaHeader)?.slice(2);
  if (!names) throw fileError(files[0].path, 'has no header beginning “# weight minuslogpost”');
  const [weights, minusLogPosterior, ...columns] = text.columns;
  const { notices, lengths, scans } = text;
  const [updated, input] = await settingsOf(set, root);
  if (!updated) {
    notices.push(notice('no-cobaya-settings', { file: baseName(fileOf(root, 'updated.yaml')), input: Boolean(input) }));
  }
  const settings = updated ?? input;
  const entryOf = (name: string) => field(settings, 'post', 'add', 'params', name) ?? field(settings, 'params', name);
  const parameters = identify(
    names.map((name) => describe(name, entryOf(name), Boolean(updated) || entryOf(name) !== undefined)),
    'camb',
    'class',
  );

  const ancestors = ancestorsOf(root);
  const lineage = [updated, input];
  for (const ancestor of ancestors) lineage.push(...(await settingsOf(set, ancestor)));
  const stated = (key: string) => lineage.map((ancestor) => field(ancestor, key)).filter(Boolean);
  const [[samplers], posts] = [stated('sampler'), stated('post')];
  const sampler = samplerKind(samplers) ?? (looksNested(weights, minusLogPosterior) ? 'nested' : 'mcmc');
  // Post-processing cools a run.
  if (posts.length === 0 && ancestors.length === 0) {
    const heat = numberIn(field(samplers, Object.keys(samplers ?? {})[0], 'temperature'));
    notices.push(
      ...cool(weights, minusLogPosterior, heat ?? (settings ? 1 : temperatureOf(names, columns, minusLogPosterior))),
    );
  }
  let burnIn = RAW_MCMC;
  if (sampler === 'nested') burnIn = noBurnIn('these are nested samples');
  else if (posts.some((post) => numberIn(field(post, 'skip')))) burnIn = noBurnIn('post-processing has removed it');
  else if (ancestors.length && posts.length === 0) {
    notices.push(notice('no-post-settings', { file: baseName(fileOf(root, 'input.yaml')) }));
  }
  const numbers = numberChains(scans, notices);
  return {
    table: { parameters, columns, weights, minusLogPosterior, lengths, numbers, sampler },
    burnIn,
    notices,
    origin: originOf(settings, names),
  };
};

/** Without the YAML, the rows tell: the second column is (minuslogprior + chi2 / 2) / T. */
function temperatureOf(names: string[], columns: Float64Array[], tempered: Float64Array): number {
  const [prior, chi2] = ['minuslogprior', 'chi2'].map((name) => columns[names.indexOf(name)]);
  if (!prior || !chi2) return 1;
  const [first, last] = [0, tempered.length - 1].map((i) => +((prior[i] + chi2[i] / 2) / tempered[i]).toPrecision(4));
  return first === last && first > 1.01 && first < Infinity ? first : 1;
}
