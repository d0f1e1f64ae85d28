import { type Parameter, parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import { notice } from '../../notices/notice';
import { vector } from '../../numerics/matrix';
import { assertChainSize } from '../text/columns';
import { parseNumber } from '../text/decimal';
import { field, readPythonJson } from '../text/settings';
import { evidenceNotices, unitWeights } from './rows';
import type { ChainReader } from './source';

export const isBilbyResult = (head: string) =>
  /"(outdir|search_parameter_keys)"\s*:/.test(head) && /"(log_evidence|posterior)"\s*:/.test(head);

const LOGS = ['log_likelihood', 'log_prior'];

/** A prior is its class and arguments or, in older files, the Python call that made it. That is only read as text. */
function describePrior(prior: unknown): Partial<Parameter> {
  const call = typeof prior === 'string' ? prior : '';
  const argument = (key: string) =>
    field(prior, 'kwargs', key) ??
    new RegExp(`\\b${key}=('[^']*'|[^,)]*)`).exec(call)?.[1].replaceAll("'", '').replaceAll('\\\\', '\\');
  const [lower = -Infinity, upper = Infinity, mean, sd] = ['minimum', 'maximum', 'mu', 'sigma']
    .map((key) => parseNumber(`${argument(key) as string}`))
    .map((value) => (Number.isNaN(value) ? undefined : value));
  const gaussian = /^(Truncated)?(Gaussian|Normal)\b/.test(`${(field(prior, '__name__') as string) ?? call}`);
  return {
    label: /^\$([^$]*)\$$/.exec(`${argument('latex_label') as string}`)?.[1] ?? '',
    lower,
    upper,
    periodic: argument('boundary') === 'periodic',
    prior: gaussian && mean !== undefined && sd ? { mean, sd } : undefined,
  };
}

export const readBilby: ChainReader = async ({ files: [file], options: { every = 1 } }) => {
  const result = await readPythonJson(file);
  const content = Object.entries(field(result, 'posterior', 'content') ?? {}) as [string, unknown][];
  const isNumeric = (values: unknown): values is (number | null)[] =>
    Array.isArray(values) && values.every((value) => value === null || /number|boolean/.test(typeof value));
  const numeric = new Map(content.flatMap(([name, values]) => (isNumeric(values) ? [[name, values] as const] : [])));
  const [length = 0, ...otherLengths] = new Set([...numeric.values()].map((values) => values.length));
  if (length === 0 || otherLengths.length) throw fileError(file.path, 'holds no table of posterior samples');
  const rows = Math.ceil(length / every);
  const names = [...numeric.keys()].filter((name) => !LOGS.includes(name));
  assertChainSize(file.path, rows, names.length);
  const column = (name: string) => {
    const values = numeric.get(name);
    return values && vector(rows, (i) => values[i * every] ?? Number.NaN);
  };
  const [logLike, logPrior] = LOGS.map(column);
  const searched = field(result, 'search_parameter_keys');
  const parameters = names.map((name) =>
    parameter(name, {
      ...describePrior(field(result, 'priors', name)),
      derived: Array.isArray(searched) && !searched.includes(name),
    }),
  );
  const others = content.map(([name]) => name).filter((name) => !numeric.has(name));
  return {
    table: {
      parameters: identify(parameters, 'camb'),
      columns: names.map((name) => column(name) as Float64Array),
      weights: unitWeights(rows),
      minusLogPosterior: logLike?.map((value, i) => -value - (logPrior?.[i] ?? 0)),
      lengths: [rows],
      sampler: 'independent',
    },
    burnIn: noBurnIn('bilby saves finished samples'),
    notices: [
      ...(others.length ? [notice('not-numbers', { names: others })] : []),
      ...evidenceNotices(field(result, 'log_evidence') as number, field(result, 'log_evidence_err') as number),
    ],
  };
};
