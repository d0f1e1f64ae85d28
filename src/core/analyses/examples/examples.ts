import { chainOf } from '../../chains/chain';
import { info, warning } from '../../errors';
import { readDataset } from '../../formats/bandpowers/dataset';
import { asSource } from '../../formats/bundle';
import { getDistFiles, type OutputFile, textFile } from '../../formats/chains/write';
import { FileSet, type SourceFile } from '../../formats/files';
import { fitJson, type SavedFit } from '../../formats/fit-file';
import type { ExampleId } from '../../formats/workspace';
import type { Checkpoint } from '../../job';
import type { Experiment } from '../../likelihoods/experiment';
import { keptShare } from '../../normal/fit';
import { Mapping } from '../../normal/mapping';
import { publishedFit } from '../../normal/paper-maps';
import { combine } from '../combining';
import { serialPool } from '../parallel';
import { Sampling } from '../sampling';
import type { Theories } from '../theories';
import { simulateExperiments, TRUTH } from './experiments';
import { simulateSurvey } from './survey';

export async function simulatedExperiments(theories: Theories, calibrated = false): Promise<Experiment[]> {
  const set = new FileSet(simulateExperiments(await theories('chu2003'), calibrated).map((file) => asSource('', file)));
  return Promise.all(set.files.filter(({ path }) => path.endsWith('.dataset')).map((file) => readDataset(file, set)));
}

/** The posterior of the simulated experiments. */
async function simulateChain(theories: Theories, checkpoint: Checkpoint): Promise<OutputFile[]> {
  const ingredients = (await simulatedExperiments(theories)).map((data) => ({ data }));
  const problem = await combine(ingredients, { model: 'chu2003', recipe: false, priors: {} }, theories, checkpoint);
  const sampling = new Sampling(undefined, problem, { sampler: 'normal', seed: 1, effectiveSize: 5000 });
  await sampling.run(serialPool, checkpoint);
  const truth = Object.entries(TRUTH).map(([name, value]) => `${name} = ${value}`);
  return getDistFiles(chainOf(sampling.table()), [
    warning('This chain samples simulated band powers.'),
    info(`Their true cosmology is ${truth.join(', ')}.`),
  ]);
}

export function publishedTable(): SavedFit {
  const fit = publishedFit();
  const verdict = {
    good: true,
    sentence:
      'Table 1 of Chu, Kaplinghat & Knox (2003), with its labels and one sign corrected. The unit of its amplitude is uncertain.',
  };
  return {
    kind: 'fit',
    name: 'Chu et al. (2003), Table 1',
    fit: { ...fit, kept: keptShare(fit, new Mapping(fit.map), 200_000) },
    verdict,
    notices: [],
  };
}

/** An example is a set of files like any other, so it takes the same path through the readers. It is the same every time. */
export async function exampleFiles(id: ExampleId, theories: Theories, checkpoint: Checkpoint): Promise<SourceFile[]> {
  const makers: Record<ExampleId, () => Promise<[string, OutputFile[]]>> = {
    chain: async () => ['Simulated chain', await simulateChain(theories, checkpoint)],
    experiments: async () => ['', simulateExperiments(await theories('chu2003'))],
    survey: async () => ['', await simulateSurvey(await theories('lcdm'), checkpoint)],
    table1: async () => ['Chu et al. (2003), Table 1', [textFile('.json', fitJson(publishedTable()))]],
  };
  const [root, files] = await makers[id]();
  return files.map((file) => asSource(root, file));
}
