import { Analysis } from '../chains/analysis';
import { chainOf } from '../chains/chain';
import { STANDARD_LEVELS } from '../chains/contours';
import { convergenceOf } from '../chains/convergence';
import { tracesOf } from '../chains/diagnostics';
import type { Spectra } from '../cosmology/emulator';
import { MODELS } from '../cosmology/models';
import { InputError, type Notice } from '../errors';
import { type Data, isMultiFrequency, readData, readMultiFrequency } from '../formats/data';
import type { FileSet } from '../formats/files';
import { readFit, type SavedFit } from '../formats/fit-file';
import type { Checkpoint } from '../job';
import { recipeIndex } from '../likelihoods/chu-recipe';
import { logLike } from '../likelihoods/log-like';
import type { LiteSettings } from '../lite/customise';
import type { MultiFrequency } from '../lite/problem';
import { range } from '../numerics/matrix';
import { reportBestFit } from './best-fit';
import { bandPowersIn, combine, type Ingredient, tensionsAmong, usesRecipe } from './combining';
import { Latest } from './latest';
import { Lite } from './lite';
import { Sampling } from './sampling';
import type { Theories } from './theories';
import type { DataKey, SampleRequest } from './views';

export interface DataInfo {
  title: string;
  /** Data with the same identity measure the same sky. */
  identity: string;
  kind: Data['kind'] | 'fit';
  points: number;
  /** One of the six experiments of the paper's recipe. */
  inRecipe: boolean;
  multiFrequency: boolean;
  types: string[];
  bands: string[];
  foregrounds: string[];
  notices: Notice[];
}

export function describeData(data: Data | SavedFit): DataInfo {
  const blocks = data.kind === 'bandpowers' ? data.blocks : [];
  return {
    title: data.kind === 'experiment' ? data.title : data.name,
    identity: data.name,
    kind: data.kind,
    points:
      data.kind === 'experiment'
        ? data.bands.length
        : data.kind === 'bao'
          ? data.points.length
          : data.kind === 'fit'
            ? data.fit.mean.length
            : data.noise.data.length,
    inRecipe: data.kind === 'experiment' && recipeIndex(data) >= 0,
    multiFrequency: data.kind !== 'fit' && isMultiFrequency(data),
    types: [...new Set((data.kind === 'experiment' ? data.bands : blocks).map(({ type }) => type))],
    bands: [...new Set(blocks.flatMap(({ bands }) => bands))],
    foregrounds:
      data.kind === 'bandpowers' ? data.steps.filter(({ kind }) => kind === 'add').map(({ label }) => label) : [],
    notices: data.notices,
  };
}

const LIVE_PARAMETERS = 6;

/** The data sets of a workspace, and the likelihoods, runs and reconstructions made from them. */
export class DataSession {
  private readonly data = new Latest<Data | SavedFit>(40);
  private readonly multiFrequency = new Latest<MultiFrequency>(2);
  private readonly lites = new Latest<Lite>(3);
  private readonly samplings = new Latest<Sampling>(3);

  constructor(
    private readonly filesOf: (drop: string) => FileSet,
    readonly theories: Theories,
  ) {}

  forget(): void {
    for (const cache of [this.data, this.multiFrequency, this.lites, this.samplings]) cache.clear();
  }

  read({ drop, source, variant }: Omit<DataKey, 'hints'>, checkpoint: Checkpoint): Promise<Data | SavedFit> {
    return this.data.get([drop, source, variant], () => {
      const set = this.filesOf(drop);
      if (source.kind === 'chain')
        throw new InputError(`${source.name} is a chain. Fit it first, and use the fit as a likelihood.`);
      return source.kind === 'fit' ? readFit(set.require(source.path)) : readData(set, source, variant, checkpoint);
    });
  }

  private async ingredients({ items }: SampleRequest, checkpoint: Checkpoint): Promise<Ingredient[]> {
    const ingredients = [];
    for (const item of items) ingredients.push({ data: await this.read(item, checkpoint), hints: item.hints });
    return ingredients;
  }

  async chi2Of(request: SampleRequest, spectra: Spectra, checkpoint: Checkpoint) {
    const sets = (await this.ingredients(request, checkpoint)).flatMap(
      (own) => bandPowersIn(own, usesRecipe(request)) ?? [],
    );
    return sets.map((set) => ({ name: set.name, chi2: logLike(set, spectra, {}).chi2 }));
  }

  sampling(request: SampleRequest, checkpoint: Checkpoint): Promise<Sampling> {
    return this.samplings.get(request, async () => {
      const problem = await combine(await this.ingredients(request, checkpoint), request, this.theories, checkpoint);
      return new Sampling(request.model === 'none' ? undefined : MODELS[request.model], problem, request);
    });
  }

  async bestFit(request: SampleRequest, checkpoint: Checkpoint) {
    const sampling = await this.sampling(request, checkpoint);
    return reportBestFit(
      sampling.problem,
      await sampling.findBestFit(checkpoint),
      sampling.model && (await this.theories(sampling.model.id)),
    );
  }

  async tensions(items: readonly DataKey[], checkpoint: Checkpoint) {
    const fits = items
      .filter(({ source }) => source.kind === 'fit')
      .map((item) => this.read(item, checkpoint) as Promise<SavedFit>);
    return tensionsAmong(await Promise.all(fits), checkpoint);
  }

  lite(
    { drop, source }: Pick<DataKey, 'drop' | 'source'>,
    settings: LiteSettings,
    checkpoint: Checkpoint,
  ): Promise<Lite> {
    return this.lites.get([drop, source, settings], async () => {
      if (source.kind !== 'data') throw new InputError(`${source.name} is not a multi-frequency data set`);
      const data = await this.multiFrequency.get([drop, source], () =>
        readMultiFrequency(this.filesOf(drop), source, checkpoint),
      );
      return Lite.build(data, settings, this.theories, checkpoint);
    });
  }
}

/** A picture of a run in progress: its first few parameters. */
export async function liveFrame(sampling: Sampling, checkpoint: Checkpoint) {
  const chain = chainOf(sampling.table());
  const analysis = new Analysis(chain);
  const shown = Math.min(
    sampling.problem.coordinates.length,
    Math.max(LIVE_PARAMETERS, sampling.model?.free.length ?? 0),
  );
  const indices = range(0, shown).filter((index) => !analysis.summary(index).fixed);
  const densities = await analysis.densities(
    indices.map((index) => chain.parameters[index].name),
    STANDARD_LEVELS,
    checkpoint,
  );
  const verdict = await convergenceOf(analysis, checkpoint);
  return { status: sampling.status, verdict, densities, traces: tracesOf(chain, indices) };
}

export type LiveFrame = Awaited<ReturnType<typeof liveFrame>>;
