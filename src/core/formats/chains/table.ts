import { type ChainTable, parameter } from '../../chains/chain';
import { identify } from '../../chains/quantities';
import { noBurnIn } from '../../chains/run';
import { fileError, info, type Notice } from '../../errors';
import { range } from '../../numerics/matrix';
import { headerOf, readColumns } from '../text/columns';
import { fromLogWeights, regroup, scaleInPlace, unitWeights } from './rows';
import { type ChainReader, LIKELIHOOD_KINDS, type Reading, type ReadOptions } from './source';

const WEIGHT = /^(weights?|sample_?weights?|mult(iplicity)?)$/i;
const LOG_WEIGHT = /^(log|ln)_?(weights?|wt?)$/i;
const CHAIN = /^\.?(chain|walker)(_?id)?$/i;
const COUNTER = /^(|unnamed: 0|index|\.?(draw|step|iter(ation)?))$/i;
const LIKELIHOODS: [RegExp, keyof typeof LIKELIHOOD_KINDS][] = [
  [/^(-|minus|neg)_?(log|ln)_?(p|l|post|posterior|like|likelihood)$/i, 'minus-log'],
  [/^(lp|(log|ln)_?(p|l|prob|post|posterior|like|likelihood))$/i, 'log'],
  [/^chi_?(2|sq)$/i, 'chi2'],
];

function rolesFromNames(names: string[]): Pick<ReadOptions, 'weight' | 'likelihood' | 'chain'> {
  const named = (pattern: RegExp) => names.find((name) => pattern.test(name.replace(/\s+/g, '_')));
  const [weight, logWeight, chain] = [WEIGHT, LOG_WEIGHT, CHAIN].map(named);
  const [likelihood] = LIKELIHOODS.flatMap(([pattern, kind]) =>
    named(pattern) ? { column: named(pattern) as string, kind } : [],
  );
  return {
    weight: weight ? { column: weight } : logWeight ? { column: logWeight, log: true } : null,
    likelihood: likelihood ?? null,
    chain: chain ? { column: chain } : null,
  };
}

/** Gives named columns their roles: those that the user chose, or else those that their names state. */
export function tableRun(
  { files, options }: Reading,
  names: string[],
  columns: Float64Array[],
  lengths: number[],
  notices: Notice[],
) {
  const guessed = rolesFromNames(names);
  const { weight = guessed.weight, likelihood = guessed.likelihood, chain = guessed.chain } = options;
  const columnOf = ({ column }: { column: string }) => {
    if (!names.includes(column))
      throw fileError(files[0].path, `has no column “${column}”; it has ${names.join(', ')}`);
    return columns[names.indexOf(column)];
  };
  const used = [weight, likelihood, chain].map((role) => role?.column);
  const isCounter = (k: number) => COUNTER.test(names[k]) && columns[k].every(Number.isInteger);
  const indices = range(0, names.length).filter((k) => !used.includes(names[k]) && !isCounter(k));
  const describe = (k: number) => {
    const label = /^\$(.*)\$$/.exec(names[k])?.[1] ?? '';
    return parameter(names[k] || `p${k}`, { label });
  };
  let table: ChainTable = {
    parameters: identify(indices.map(describe), 'camb'),
    columns: indices.map((k) => columns[k]),
    weights: weight
      ? weight.log
        ? fromLogWeights(columnOf(weight))
        : columnOf(weight).slice()
      : unitWeights(columns[0].length),
    minusLogPosterior: likelihood
      ? scaleInPlace(columnOf(likelihood).slice(), LIKELIHOOD_KINDS[likelihood.kind])
      : undefined,
    lengths,
    sampler: 'mcmc',
  };
  if (chain) {
    const rowsOf = new Map<number, number[]>();
    columnOf(chain).forEach((id, row) => rowsOf.get(id)?.push(row) ?? rowsOf.set(id, [row]));
    table = regroup(table, [...rowsOf.values()]);
  }
  const roles = [
    weight
      ? `${weight.log ? 'Log-weights' : 'Weights'} are the column “${weight.column}”`
      : 'Every row has the same weight',
    likelihood &&
      `“${likelihood.column}” is ${{ 'minus-log': '−ln L', log: 'ln L', chi2: '−2 ln L' }[likelihood.kind]}`,
    chain && `“${chain.column}” tells the chains apart`,
  ];
  notices.push(info(`${roles.filter(Boolean).join('; ')}. A table states no prior bounds.`));
  return {
    table,
    burnIn: noBurnIn('a table is taken to hold finished samples'),
    notices,
    roles: { columns: names, weight, likelihood, chain },
  };
}

export const readPlainTable: ChainReader = async (reading) => {
  const { files, options, skipped, checkpoint } = reading;
  const text = await readColumns(files, { stride: options.every, skipped, remarks: true }, checkpoint);
  let { columns, lengths } = text;
  const last = text.scans[0].preamble.findLast((line) => !line.trimStart().startsWith('#'));
  const fits = (names: string[]) => names.length === columns.length;
  let names = headerOf(text, fits);
  if (!names && last !== undefined && !options.format) {
    throw fileError(
      files[0].path,
      `its rows have ${columns.length} values, but the header “${last.slice(0, 60)}” does not name that many columns`,
    );
  }
  // pandas heads nameless columns 0, 1, 2, …, after a blank for the index.
  const offset = Number.isNaN(columns[0][0]) ? 1 : 0;
  if (
    !names &&
    columns.length > 2 &&
    lengths.length === 1 &&
    columns.slice(offset).every((column, k) => skipped?.has(k + offset) || column[0] === k)
  ) {
    names = columns.map((_, k) => (k < offset ? '' : `p${k - offset}`));
    columns = columns.map((column) => column.subarray(1));
    lengths = [lengths[0] - 1];
  }
  const all = names ?? columns.map((_, k) => `p${k}`);
  const isRemark = (_: unknown, k: number) => text.scans[0].remarks.has(k) && columns[k].every(Number.isNaN);
  const notices = all.filter(isRemark).map((name) => info(`The column “${name}” holds words, and is left out.`));
  const [kept, values] = [all.filter((own, k) => !isRemark(own, k)), columns.filter((own, k) => !isRemark(own, k))];
  return tableRun(reading, kept, values, lengths, [...text.notices, ...notices]);
};
