import { Analysis, type Summary } from '../chains/analysis';
import { type Chain, evenlyWeightedRows, gather, isMarkov, type Parameter, type Sampler } from '../chains/chain';
import type { ContourLevels } from '../chains/contours';
import { convergenceOf } from '../chains/convergence';
import { diagnosticsOf, tracesOf } from '../chains/diagnostics';
import { texOf } from '../chains/labels';
import { keyOf } from '../chains/quantities';
import { prepare, type RunSettings } from '../chains/run';
import { InputError, type Notice } from '../errors';
import { readRun } from '../formats/chains/read';
import type { ChainSource, ReadOptions, ReadRun } from '../formats/chains/source';
import { getDistFiles } from '../formats/chains/write';
import type { FileSet } from '../formats/files';
import { readFit, type SavedFit } from '../formats/fit-file';
import type { Checkpoint } from '../job';
import { drawRun } from './combining';
import { Comparison, type FitSettings } from './fitting';
import { Latest } from './latest';
import type { Theories } from './theories';

/** A run under some settings, without its rows. */
export interface ChainInfo extends Pick<ReadRun, 'format' | 'burnIn' | 'roles' | 'groups'> {
  parameters: Summary[];
  /** As the files have them, before any edit. */
  original: Parameter[];
  rows: number;
  chains: number;
  sampler: Sampler;
  notices: Notice[];
}

/** Draws that stand for a fit in figures and tables. */
const FIT_DRAWS = 60_000;
const SCATTER_POINTS = 2000;

/** One run's rows, and everything that is computed from them. Every question comes with its settings, so none goes stale. */
export class ChainSession {
  private readonly prepared = new Latest<{ analysis: Analysis; notices: Notice[] }>();
  private readonly fitted = new Latest<Comparison>();

  constructor(
    private readonly run: ReadRun,
    readonly saved?: SavedFit,
  ) {}

  static async open(
    set: FileSet,
    source: ChainSource | { kind: 'fit'; path: string },
    options: ReadOptions,
    theories: Theories,
    checkpoint: Checkpoint,
  ) {
    if (source.kind === 'chain') return new ChainSession(await readRun(set, source, options, checkpoint));
    const saved = await readFit(set.require(source.path));
    return new ChainSession(await drawRun(saved, FIT_DRAWS, 1, checkpoint, theories), saved);
  }

  private under(settings: RunSettings) {
    return this.prepared.get(settings, () => {
      const { chain, notices } = prepare(this.run, settings);
      return { analysis: new Analysis(chain), notices };
    });
  }

  /** Of those keys that the run has and that vary in it. */
  private async indicesOf(settings: RunSettings, keys: readonly string[]) {
    const { analysis } = await this.under(settings);
    const { parameters } = analysis.chain;
    return {
      analysis,
      indices: keys
        .map((key) => parameters.findIndex((own) => keyOf(own) === key))
        .filter((index) => index >= 0 && !analysis.summary(index).fixed),
    };
  }

  async describe(settings: RunSettings, checkpoint: Checkpoint): Promise<ChainInfo> {
    const { analysis, notices } = await this.under(settings);
    const { format, burnIn, roles, groups, table } = this.run;
    const { weights, lengths, sampler } = analysis.chain;
    const parameters = await analysis.forAll(analysis.summary, checkpoint);
    return {
      format,
      burnIn,
      roles,
      groups,
      parameters,
      original: table.parameters,
      rows: weights.length,
      chains: lengths.length,
      sampler,
      notices,
    };
  }

  async constraints(settings: RunSettings, checkpoint: Checkpoint) {
    const { analysis } = await this.under(settings);
    return analysis.forAll(analysis.constraint, checkpoint);
  }

  async convergence(settings: RunSettings, checkpoint: Checkpoint) {
    return convergenceOf((await this.under(settings)).analysis, checkpoint);
  }

  async diagnostics(settings: RunSettings, checkpoint: Checkpoint) {
    return diagnosticsOf((await this.under(settings)).analysis, checkpoint);
  }

  async traces(settings: RunSettings, keys: readonly string[]) {
    const { analysis, indices } = await this.indicesOf(settings, keys);
    return isMarkov(analysis.chain.sampler)
      ? tracesOf(
          analysis.chain,
          indices.filter((index) => !analysis.summary(index).missing),
        )
      : [];
  }

  async densities(
    settings: RunSettings,
    keys: readonly string[],
    levels: ContourLevels | undefined,
    checkpoint: Checkpoint,
  ) {
    const { analysis, indices } = await this.indicesOf(settings, keys);
    return analysis.densities(
      indices.map((index) => analysis.chain.parameters[index].name),
      levels,
      checkpoint,
    );
  }

  /** Rows drawn by weight, as x, y and colour. Nothing if the run lacks one of the three. */
  async scatter(settings: RunSettings, keys: readonly string[]) {
    const {
      analysis: { chain },
      indices,
    } = await this.indicesOf(settings, keys);
    if (indices.length < 3) return undefined;
    const rows = evenlyWeightedRows(chain.weights, SCATTER_POINTS);
    const [x, y, values] = indices.map((index) => gather(chain.column(index), rows));
    return { x, y, values, tex: texOf(chain.parameters[indices[2]]) };
  }

  comparison(settings: RunSettings, fit: FitSettings, checkpoint: Checkpoint): Promise<Comparison> {
    return this.fitted.get([settings, fit], async () =>
      Comparison.fit((await this.under(settings)).analysis, fit, checkpoint),
    );
  }

  async savedFit(name: string, settings: RunSettings, fit: FitSettings, checkpoint: Checkpoint): Promise<SavedFit> {
    const { report } = await this.comparison(settings, fit, checkpoint);
    const { notices } = await this.under(settings);
    return {
      kind: 'fit',
      name,
      fit: report.fit,
      verdict: report.verdict,
      notices: notices.filter(({ level }) => level === 'warning'),
    };
  }

  async chain(settings: RunSettings): Promise<Chain> {
    return (await this.under(settings)).analysis.chain;
  }

  /** GetDist's files. With `axes`, only those parameters, under the names and in the units of a figure. */
  async files(settings: RunSettings, axes?: readonly { key: string; name: string; label: string; factor: number }[]) {
    const { analysis, notices } = await this.under(settings);
    const chain = axes ? analysis.chain : analysis.given;
    const warnings = notices.filter(({ level }) => level === 'warning');
    if (!axes) return getDistFiles(chain, warnings);
    const indices = axes.map(({ key }) => chain.parameters.findIndex((own) => keyOf(own) === key));
    if (indices.includes(-1)) throw new InputError(`${this.run.name} lacks a parameter of the figure`);
    const parameters = axes.map(({ name, label, factor }, k) => {
      const { lower, upper, derived, periodic } = chain.parameters[indices[k]];
      return { name, label, derived, periodic, lower: lower * factor, upper: upper * factor };
    });
    const column = (k: number, start?: number, end?: number) =>
      chain.column(indices[k], start, end).map((value) => value * axes[k].factor);
    return getDistFiles({ ...chain, parameters, column }, warnings);
  }
}
