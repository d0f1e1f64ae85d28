import { type Parameter, parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { noBurnIn, RAW_MCMC } from '../../chains/run';
import { fileError, info, warning } from '../../errors';
import { extent } from '../../numerics/matrix';
import { baseName } from '../files';
import { headerOf } from '../text/columns';
import { parseNumber } from '../text/decimal';
import { readYaml } from '../text/settings';
import { readSamplerOutput } from './rows';
import type { ChainReader } from './source';

export const isCobayaHeader = ([first, second]: string[]) =>
  /^weight$/i.test(first) && /^minuslogpost$/i.test(second ?? '');

/** Cobaya's YAML is loosely typed, and most of it does not concern us. */
function field(node: unknown, ...keys: (string | number)[]): unknown {
  return keys.reduce(
    (inner, key) => (inner && Object.hasOwn(inner, key) ? (inner as Record<string, unknown>)[key] : undefined),
    node,
  );
}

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
  const { notices, lengths } = text;
  const yaml = ['.updated.yaml', '.updated.yml', '__full.yaml'].map((suffix) => set.find(root + suffix)).find(Boolean);
  const settings = yaml && (await readYaml(yaml));
  if (!yaml) {
    notices.push(
      warning(
        `${baseName(root)}.updated.yaml is missing, so bounds, labels and which parameters are derived are unknown.`,
      ),
    );
  }
  const entryOf = (name: string) => field(settings, 'post', 'add', 'params', name) ?? field(settings, 'params', name);
  const parameters = identify(
    names.map((name) => describe(name, entryOf(name), Boolean(yaml))),
    'camb',
    'class',
  );

  const post = field(settings, 'post');
  const nested = field(settings, 'sampler', 'polychord') !== undefined;
  const temperature = yaml
    ? (numberIn(field(settings, 'sampler', 'mcmc', 'temperature')) ?? 1)
    : temperatureOf(names, columns, minusLogPosterior);
  if (!post && temperature !== 1) {
    const least = extent(minusLogPosterior)[0];
    for (let i = 0; i < weights.length; i++) {
      weights[i] *= Math.exp(-(temperature - 1) * (minusLogPosterior[i] - least));
      minusLogPosterior[i] *= temperature;
    }
    notices.push(info(`The run was heated to T = ${temperature}; its weights are corrected to T = 1.`));
  }
  let burnIn = RAW_MCMC;
  if (nested) burnIn = noBurnIn('these are nested samples');
  else if (numberIn(field(post, 'skip'))) burnIn = noBurnIn('post-processing has removed it');
  return {
    table: { parameters, columns, weights, minusLogPosterior, lengths, sampler: nested ? 'nested' : 'mcmc' },
    burnIn,
    notices,
  };
};

/** Without the YAML, the rows tell: the second column is (minuslogprior + chi2 / 2) / T. */
function temperatureOf(names: string[], columns: Float64Array[], tempered: Float64Array): number {
  const [prior, chi2] = ['minuslogprior', 'chi2'].map((name) => columns[names.indexOf(name)]);
  if (!prior || !chi2) return 1;
  const [first, last] = [0, tempered.length - 1].map((i) => +((prior[i] + chi2[i] / 2) / tempered[i]).toPrecision(4));
  return first === last && first > 1.01 && first < Infinity ? first : 1;
}
