import { type ChainTable, gather } from '../../chains/chain';
import { noBurnIn } from '../../chains/run';
import { fileError, info } from '../../errors';
import { extent, range, sum } from '../../numerics/matrix';
import { readText } from '../files';
import { parseNumber } from '../text/decimal';
import { describeColumns, splitLeadingColumns } from './getdist';
import { fromLogWeights, readSamplerOutput, scaleInPlace, unitWeights } from './rows';
import type { ChainReader, Reading } from './source';

type Rows = Pick<ChainTable, 'columns' | 'weights' | 'minusLogPosterior'>;

async function nestedRun(
  { set, source: { root } }: Reading,
  rows: Rows,
  ownNotices: Awaited<ReturnType<ChainReader>>['notices'],
) {
  const { parameters, notices } = await describeColumns(set, root, rows.columns.length);
  const stats = set.find(`${root}.stats`) ?? set.find(`${root}stats.dat`);
  const match = stats && /(?:log\(Z\)\s*=|Log-Evidence\s*:)\s*(\S+)\s*\+\/-\s*(\S+)/.exec(await readText(stats));
  if (match)
    notices.push(
      info(`ln Z = ${parseNumber(match[1])?.toFixed(2)} ± ${parseNumber(match[2])?.toFixed(2)}, from the sampler.`),
    );
  const table: ChainTable = { ...rows, parameters, lengths: [rows.weights.length], sampler: 'nested' };
  return { table, burnIn: noBurnIn('these are nested samples'), notices: [...ownNotices, ...notices] };
}

/** PolyChord's and MultiNest's ROOT.txt: weight, −2 ln L, parameters. */
export const readNested: ChainReader = async (reading) => {
  const { columns, notices } = await readSamplerOutput(reading);
  const rows = splitLeadingColumns(reading.files[0].path, columns);
  scaleInPlace(rows.minusLogPosterior, 0.5);
  return nestedRun(reading, rows, notices);
};

/** MultiNest's post_equal_weights.dat: parameters, then +ln L. */
export const readEqualWeights: ChainReader = async (reading) => {
  const { columns, notices } = await readSamplerOutput(reading);
  if (columns.length < 2) throw fileError(reading.files[0].path, 'needs a parameter column and a likelihood column');
  const minusLogPosterior = scaleInPlace(columns[columns.length - 1], -1);
  return nestedRun(
    reading,
    { columns: columns.slice(0, -1), weights: unitWeights(minusLogPosterior.length), minusLogPosterior },
    notices,
  );
};

/** Dead and live points: parameters, ln L, ln L at birth. Weights follow from the number of points alive at each death. */
export const readDeadBirth: ChainReader = async (reading) => {
  const { columns, notices } = await readSamplerOutput(reading);
  if (columns.length < 3) throw fileError(reading.files[0].path, 'needs a parameter column, ln L and ln L at birth');
  const [allDeaths, allBirths] = columns.slice(-2);
  const seen = new Set<string>();
  const isNew = (i: number) => seen.size < seen.add(columns.map((column) => column[i]).join()).size;
  const order = Int32Array.from(range(0, allDeaths.length).filter((i) => allDeaths[i] > allBirths[i] && isNew(i)));
  order.sort((a, b) => allDeaths[a] - allDeaths[b]);
  const deaths = gather(allDeaths, order);
  const births = gather(allBirths, order).sort();

  const logVolumes = new Float64Array(deaths.length + 2).fill(-Infinity);
  logVolumes[0] = 0;
  for (let i = 0, born = 0; i < deaths.length; i++) {
    while (births[born] < deaths[i]) born++;
    logVolumes[i + 1] = logVolumes[i] + Math.log((born - i) / (born - i + 1));
  }
  const logWeights = deaths.map(
    (logL, i) => logL + logVolumes[i] + Math.log(-Math.expm1(logVolumes[i + 2] - logVolumes[i]) / 2),
  );
  const weights = fromLogWeights(logWeights);
  notices.push(
    info(
      `Weights are computed from the birth and death contours, which give ln Z = ${(extent(logWeights)[1] + Math.log(sum(weights))).toFixed(2)}.`,
    ),
  );
  const rows = {
    columns: columns.slice(0, -2).map((column) => gather(column, order)),
    weights,
    minusLogPosterior: scaleInPlace(deaths, -1),
  };
  return nestedRun(reading, rows, notices);
};
