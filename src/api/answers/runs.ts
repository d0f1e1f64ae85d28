import type { Analysis, Summary } from '../../core/chains/analysis';
import {
  type Chain,
  evenlyWeightedRows,
  gather,
  indexOf,
  isMarkov,
  type Parameter,
  type Sampler,
} from '../../core/chains/chain';
import { convergenceOf, unlessUnfinished } from '../../core/chains/convergence';
import { diagnosticsOf, tracesOf } from '../../core/chains/diagnostics';
import { texOf } from '../../core/chains/labels';
import { covarianceOf } from '../../core/chains/moments';
import { keyOf } from '../../core/chains/quantities';
import { InputError } from '../../core/errors';
import type { ReadRun } from '../../core/formats/chains/source';
import { getDistFiles, madeFile } from '../../core/formats/chains/write';
import type { Notice } from '../../core/notices/notice';
import { correlationOf, sum, toRows } from '../../core/numerics/matrix';
import type { Provenance } from '../../core/provenance/provenance';
import type { Answers, Context } from '../context';
import type { Parsed, RUN_REQUESTS } from '../requests';
import { fitAnswers } from './fits';
import { runOpener } from './open-run';

/** A run under some settings, without its rows. */
export interface RunInfo extends Pick<ReadRun, 'format' | 'burnIn' | 'roles' | 'groups'> {
  parameters: Summary[];
  /** As the files have them, before any edit. */
  original: Parameter[];
  rows: number;
  chains: number;
  totalWeight: number;
  sampler: Sampler;
  notices: Notice[];
  provenance: Provenance;
}

const SCATTER_POINTS = 2000;

const indexOfKey = ({ parameters }: Chain, key: string) =>
  parameters.findIndex((parameter) => keyOf(parameter) === key);

/** Of those keys that the run has and that vary in it. */
const indicesOf = (analysis: Analysis, keys: readonly string[]) =>
  keys.map((key) => indexOfKey(analysis.chain, key)).filter((index) => index >= 0 && !analysis.summary(index).fixed);

function onAxes(chain: Chain, axes: NonNullable<Parsed<'chainFiles'>['axes']>): Chain {
  const indices = axes.map(({ key }) => indexOfKey(chain, key));
  if (indices.includes(-1)) throw new InputError('A run lacks a parameter of the figure');
  const parameters = axes.map(({ name, label, factor }, k) => {
    const { lower, upper, derived, periodic } = chain.parameters[indices[k]];
    return { name, label, derived, periodic, lower: lower * factor, upper: upper * factor };
  });
  return {
    ...chain,
    parameters,
    column: (k, start, end) => chain.column(indices[k], start, end).map((value) => value * axes[k].factor),
  };
}

export function runAnswers(context: Context) {
  const { rowsOf, preparedOf } = runOpener(context);
  return {
    async load({ run }, { checkpoint }) {
      await rowsOf(run, checkpoint);
    },

    async describe({ run }, { checkpoint }): Promise<RunInfo> {
      const { run: loaded, analysis, notices, provenance } = await preparedOf(run, checkpoint);
      const { format, burnIn, roles, groups, table } = loaded;
      const { weights, lengths, sampler } = analysis.chain;
      const parameters = await analysis.forAll(analysis.summary, checkpoint);
      const sizes = { rows: weights.length, chains: lengths.length, totalWeight: sum(weights) };
      return {
        format,
        burnIn,
        roles,
        groups,
        parameters,
        original: table.parameters,
        ...sizes,
        sampler,
        notices,
        provenance,
      };
    },

    async constraints({ run }, { checkpoint }) {
      const { analysis } = await preparedOf(run, checkpoint);
      return analysis.forAll(analysis.constraint, checkpoint);
    },

    async convergence({ run }, { checkpoint }) {
      const { analysis, provenance } = await preparedOf(run, checkpoint);
      return unlessUnfinished(await convergenceOf(analysis, checkpoint), provenance.notices);
    },

    diagnostics: async ({ run }, { checkpoint }) =>
      diagnosticsOf((await preparedOf(run, checkpoint)).analysis, checkpoint),

    async correlation({ run, names }, { checkpoint }) {
      const { chain } = (await preparedOf(run, checkpoint)).analysis;
      const indices = names.map((name) => indexOf(chain, name));
      return { names, matrix: names.length ? toRows(correlationOf(covarianceOf(chain, indices).covariance)) : [] };
    },

    async traces({ run, keys }, { checkpoint }) {
      const { analysis } = await preparedOf(run, checkpoint);
      const complete = indicesOf(analysis, keys).filter((index) => !analysis.summary(index).missing);
      return isMarkov(analysis.chain.sampler) ? tracesOf(analysis.chain, complete) : [];
    },

    async densities({ run, keys, levels }, { checkpoint }) {
      const { analysis } = await preparedOf(run, checkpoint);
      const names = indicesOf(analysis, keys).map((index) => analysis.chain.parameters[index].name);
      return analysis.densities(
        names,
        levels && { kind: 'probability', values: levels.toSorted((a, b) => a - b) },
        checkpoint,
      );
    },

    /** Rows drawn by weight, as x, y and colour. Nothing if the run lacks one of the three. */
    async scatter({ run, keys }, { checkpoint }) {
      const { analysis } = await preparedOf(run, checkpoint);
      const [{ chain }, indices] = [analysis, indicesOf(analysis, keys)];
      if (indices.length < 3) return undefined;
      const rows = evenlyWeightedRows(chain.weights, SCATTER_POINTS);
      const [x, y, values] = indices.map((index) => gather(chain.column(index), rows));
      return { x, y, values, tex: texOf(chain.parameters[indices[2]]) };
    },

    async chainFiles({ run, root, axes }, { checkpoint }) {
      const { analysis, provenance } = await preparedOf(run, checkpoint);
      const files = getDistFiles(axes ? onAxes(analysis.chain, axes) : analysis.given, provenance);
      return { files: files.map((file) => madeFile(root, file)) };
    },

    ...fitAnswers(context, preparedOf),
  } satisfies Answers<typeof RUN_REQUESTS>;
}
