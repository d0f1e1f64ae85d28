import { MODELS } from '../../content/models';
import { RECIPE } from '../../content/presets';
import { InputError } from '../../core/errors';
import { readSpectra } from '../../core/formats/bandpowers/spectrum';
import { evaluate } from '../../core/formula/program';
import { reportBestFit } from '../../core/inference/best-fit-report';
import { assertIndependent, combine } from '../../core/inference/combining';
import { liveFrame } from '../../core/inference/samplers/live-frame';
import type { SamplerRecord } from '../../core/inference/samplers/record';
import { Sampling } from '../../core/inference/samplers/sampling';
import type { Checkpoint } from '../../core/job';
import { jointLogLike } from '../../core/likelihoods/bandpowers/log-like';
import { tensionsAmong } from '../../core/normal/tension';
import type { Answers, Context } from '../context';
import type { DATA_REQUESTS, Parsed } from '../requests';
import { dataOpener, describeData } from './open-data';
import { openFitAsData } from './open-fit';

const FRAME_MS = 250;

type Posterior = Parsed<'bestFit'>;

export function dataAnswers(context: Context) {
  const { read, asUsed } = dataOpener(context);
  const theoryOf = ({ model }: Posterior) => (model === 'none' ? undefined : context.theories(model));
  const posteriors = context.cache<Sampling>(3);

  /** The posterior and its best fit are shared by every sampler, seed and goal. */
  async function samplingOf(request: Posterior, checkpoint: Checkpoint, record?: SamplerRecord): Promise<Sampling> {
    const { data, model, recipe, priors, shared, sampler, seed, effectiveSize, steps } = request;
    const settings = { sampler, seed, effectiveSize, steps };
    const built = await posteriors.get({ data, model, recipe, priors, shared }, async () => {
      const theory = await theoryOf(request);
      const sets = await asUsed(data, recipe && theory?.model.id === RECIPE.model, checkpoint);
      // The paper's order, so that the chain's columns do not depend on the order of the files.
      sets.sort((a, b) => (RECIPE.placeOf(a) ?? RECIPE.size) - (RECIPE.placeOf(b) ?? RECIPE.size));
      const { problem, provenance } = await combine(sets, theory, request, checkpoint);
      return new Sampling(problem, settings, provenance);
    });
    await built.findBestFit(checkpoint);
    return built.again(settings, record);
  }

  return {
    describeData: async ({ data }, { checkpoint }) => describeData(await read(data, checkpoint)),

    async spectrum({ model, values }) {
      const theory = await context.theories(model);
      const point = theory.point(values);
      const prediction = theory.bind([]);
      const derived = Object.fromEntries(
        theory.model.derived.map(({ name }) => [name, evaluate(prediction.quantity(name), point)]),
      );
      return { model: theory.model.id, parameters: point, derived, spectra: theory.spectra(point) };
    },

    async logLike({ data, spectrum, values, recipe }, { checkpoint }) {
      const spectra = await readSpectra(context.files(spectrum.drop).require(spectrum.path));
      const sets = await asUsed(data, recipe, checkpoint);
      assertIndependent(sets);
      const bands = sets.map(({ bandPowers, record }) => {
        if (!bandPowers)
          throw new InputError(`${record.name} is not a function of the spectrum. Use it with the sample command.`);
        return bandPowers;
      });
      const cosmological = MODELS.flatMap(({ free, derived }) => [...free, ...derived].map(({ name }) => name));
      return jointLogLike(bands, spectra, values, cosmological);
    },

    async tensions({ data }, { checkpoint }) {
      const fits = data.filter(({ source }) => source.kind === 'fit').map((input) => openFitAsData(context, input));
      return tensionsAmong(await Promise.all(fits), checkpoint);
    },

    async bestFit(posterior, { checkpoint }) {
      const sampling = await samplingOf(posterior, checkpoint);
      const report = reportBestFit(sampling.problem, await sampling.findBestFit(checkpoint), await theoryOf(posterior));
      return { ...report, provenance: sampling.provenance };
    },

    async sample({ name, record, ...posterior }, { checkpoint, emit }) {
      const sampling = await samplingOf(posterior, checkpoint, record);
      let last = 0;
      await sampling.run(context.pool, checkpoint, async () => {
        if (!emit || performance.now() - last < FRAME_MS) return;
        emit(await liveFrame(sampling, checkpoint));
        last = performance.now();
      });
      return { chain: sampling.result(name), status: sampling.status, record: sampling.record as SamplerRecord };
    },

    async sampled({ name, record, ...posterior }, { checkpoint }) {
      const sampling = await samplingOf(posterior, checkpoint, record);
      return { chain: sampling.result(name), frame: await liveFrame(sampling, checkpoint) };
    },
  } satisfies Answers<typeof DATA_REQUESTS>;
}
