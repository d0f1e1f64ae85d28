import { withRelease } from '../../content/surveys';
import { InputError } from '../../core/errors';
import { readMultiFrequency } from '../../core/formats/candl/multi-frequency';
import { candlFiles } from '../../core/formats/candl/write';
import { madeFile } from '../../core/formats/chains/write';
import {
  biasTest,
  compareModels,
  gibbsStudy,
  liteSpectra,
  mockStudy,
  samplePosteriors,
} from '../../core/inference/validation/checks';
import type { Checkpoint } from '../../core/job';
import { bandPowerSet } from '../../core/likelihoods/bandpowers/data-set';
import { describePrior } from '../../core/likelihoods/prior';
import { Lite } from '../../core/lite/lite';
import type { MultiFrequency } from '../../core/lite/problem';
import { warningsAmong } from '../../core/notices/notice';
import { after, UNKNOWN } from '../../core/provenance/provenance';
import type { Answers, Context } from '../context';
import type { LiteInput } from '../inputs';
import type { LITE_REQUESTS } from '../requests';

export function liteAnswers({ theories, pool, files, cache }: Context) {
  const [sets, lites] = [cache<MultiFrequency>(2), cache<Lite>(3)];

  const setOf = ({ drop, source }: LiteInput, checkpoint: Checkpoint) =>
    sets.get({ drop, source }, () => {
      if (source.kind !== 'data') throw new InputError(`${source.name} is not a multi-frequency data set`);
      return readMultiFrequency(files(drop), source, checkpoint);
    });
  const liteOf = (input: LiteInput, checkpoint: Checkpoint) =>
    lites.get(input, async () => Lite.build(await setOf(input, checkpoint), input.settings, theories, checkpoint));

  async function provenanceOf(input: LiteInput, choices: object, checkpoint: Checkpoint) {
    const { data, notices } = await liteOf(input, checkpoint);
    const record = withRelease(bandPowerSet((await setOf(input, checkpoint)).full).record);
    const priors = (data.reconstruction ?? data.full).priors.map(describePrior);
    return after(
      { ...UNKNOWN, data: [record], priors },
      'lite',
      { ...input.settings, ...choices },
      warningsAmong(notices),
    );
  }

  return {
    async lite({ lite }, { checkpoint }) {
      const built = await liteOf(lite, checkpoint);
      return {
        ...built.report(),
        covariance: built.result.covariance,
        provenance: await provenanceOf(lite, {}, checkpoint),
      };
    },

    async liteFiles({ lite, calibration, folder }, { checkpoint }) {
      const provenance = await provenanceOf(lite, { calibration }, checkpoint);
      const likelihood = { ...(await liteOf(lite, checkpoint)).likelihood(calibration), provenance };
      return { files: candlFiles(likelihood).map((file) => madeFile(`${folder}/`, file)), provenance };
    },

    liteSpectra: async ({ lite }, { checkpoint }) => liteSpectra(await liteOf(lite, checkpoint), theories, checkpoint),
    liteModels: async ({ lite, calibration }, { checkpoint }) =>
      compareModels(await liteOf(lite, checkpoint), calibration, theories, checkpoint),
    liteBias: async ({ lite, calibration }, { checkpoint }) =>
      biasTest(await liteOf(lite, checkpoint), calibration, theories, checkpoint),
    litePosteriors: async ({ lite, calibration, seed }, { checkpoint }) =>
      samplePosteriors(await liteOf(lite, checkpoint), calibration, seed, theories, pool, checkpoint),
    liteMocks: async ({ lite, mocks, seed }, { checkpoint }) =>
      mockStudy(await liteOf(lite, checkpoint), mocks, seed, theories, pool, checkpoint),
    liteGibbs: async ({ lite, samples, seed }, { checkpoint, emit }) =>
      gibbsStudy(await liteOf(lite, checkpoint), samples, seed, pool, checkpoint, emit),
  } satisfies Answers<typeof LITE_REQUESTS>;
}
