import type { Parameter } from '../../chains/chain';
import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { concatenate } from '../../numerics/matrix';
import { type FileSet, folderOf, readText } from '../files';
import { parseNumber } from '../text/decimal';
import { type NestedRows, type Points, weighByBirths } from './birth-contours';
import { describeColumns, splitLeadingColumns } from './getdist';
import { throughLogParam } from './montepython';
import { evidenceNotices, readSamplerOutput, scaleInPlace, unitWeights } from './rows';
import type { ChainReader, Reading, ReadRows } from './source';

/** PolyChord's, MultiNest's and Nested_fit's words for ln Z, then for its error. */
const EVIDENCE =
  /(?:log\(Z\)\s*=|Log-Evidence\s*:|Final_evidence_\(log\):)\s*(\S+)(?:\s*(?:\+\/-|Evidence_estimated_uncertainty_\(log\):)\s*(\S+))?/;

async function statedEvidence(set: FileSet, root: string): Promise<Notice[]> {
  const file = [`${root}.stats`, `${root}stats.dat`, `${folderOf(root)}nf_output_res.dat`]
    .map((path) => set.find(path))
    .find(Boolean);
  const [, value = '', error = ''] = (file && EVIDENCE.exec(await readText(file))) ?? [];
  return evidenceNotices(parseNumber(value), parseNumber(error));
}

export const nestedRun = (rows: NestedRows, parameters: Parameter[], notices: Notice[]): ReadRows => ({
  table: { ...rows, parameters, lengths: [rows.weights.length], sampler: 'nested' },
  burnIn: noBurnIn('these are nested samples'),
  notices,
});

async function withCompanions({ set, source: { root } }: Reading, rows: NestedRows, notices: Notice[]) {
  const named = await describeColumns(set, root, rows.columns.length);
  const described = (await throughLogParam(set, root, named.parameters, rows.columns)) ?? named;
  const said = [...notices, ...described.notices, ...(await statedEvidence(set, root))];
  return { ...nestedRun(rows, described.parameters, said), origin: named.origin };
}

/** Rows of weight, a multiple of ln L, and parameters. `factor` takes that multiple to −ln L. */
const weightedRows =
  (factor: number, unfinished?: boolean): ChainReader =>
  async (reading) => {
    const { columns, notices } = await readSamplerOutput(reading, unfinished);
    const rows = splitLeadingColumns(reading.files[0].path, columns);
    scaleInPlace(rows.minusLogPosterior, factor);
    return withCompanions(reading, rows, notices);
  };

/** PolyChord's and MultiNest's ROOT.txt hold −2 ln L. */
export const readNested = weightedRows(0.5);

export const isNestedFitHeader = ([first, second = '']: string[]) =>
  /^weight$/i.test(first) && /^lnlikelihood$/i.test(second);

export const readNestedFit = weightedRows(-1, false);

/** MultiNest's post_equal_weights.dat: parameters, then +ln L. */
export const readEqualWeights: ChainReader = async (reading) => {
  const { columns, notices } = await readSamplerOutput(reading);
  if (columns.length < 2) throw fileError(reading.files[0].path, 'needs a parameter column and a likelihood column');
  const minusLogPosterior = scaleInPlace(columns[columns.length - 1], -1);
  return withCompanions(
    reading,
    { columns: columns.slice(0, -1), weights: unitWeights(minusLogPosterior.length), minusLogPosterior },
    notices,
  );
};

/** MultiNest ends each row with the number of its mode. PolyChord ends it with ln L at birth. */
export const isModeColumn = (values: Float64Array) => values.every((value) => Number.isInteger(value) && value > 0);

/** Dead and live points: parameters, ln L, ln L at birth. MultiNest adds the mode, and before it a dead point's prior mass. */
export const readDeadBirth: ChainReader = async (reading) => {
  const parts: Points[] = [];
  const notices: Notice[] = [];
  for (const file of reading.files) {
    const text = await readSamplerOutput({ ...reading, files: [file], part: { stride: reading.part?.stride } });
    const added = isModeColumn(text.columns[text.columns.length - 1]) ? (/live-birth/.test(file.path) ? 1 : 2) : 0;
    const width = text.columns.length - added - 2;
    if (width < 1) throw fileError(file.path, 'needs a parameter column, ln L and ln L at birth');
    if (parts.length && width !== parts[0].columns.length)
      throw fileError(file.path, `has other columns than ${reading.files[0].path}`);
    parts.push({ columns: text.columns.slice(0, width), deaths: text.columns[width], births: text.columns[width + 1] });
    notices.push(...text.notices);
  }
  const joined = (pick: (part: Points) => Float64Array) => concatenate(parts.map(pick));
  const points = {
    columns: parts[0].columns.map((_, k) => joined(({ columns }) => columns[k])),
    deaths: joined(({ deaths }) => deaths),
    births: joined(({ births }) => births),
  };
  return withCompanions(reading, weighByBirths(reading.files[0].path, points, notices), notices);
};
