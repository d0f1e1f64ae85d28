import { chainOf } from '../../core/chains/chain';
import { readDataset } from '../../core/formats/bandpowers/dataset';
import { readCandl } from '../../core/formats/candl/read';
import type { MadeFile } from '../../core/formats/chains/write';
import { getDistFiles, madeFile, type OutputFile, textFile } from '../../core/formats/chains/write';
import { FileSet } from '../../core/formats/files';
import { fitJson } from '../../core/formats/fit-file';
import { combine } from '../../core/inference/combining';
import { serialPool } from '../../core/inference/parallel';
import { Sampling } from '../../core/inference/samplers/sampling';
import type { Checkpoint } from '../../core/job';
import { experimentSet } from '../../core/likelihoods/bandpowers/data-set';
import type { Experiment } from '../../core/likelihoods/bandpowers/experiment';
import { Lite } from '../../core/lite/lite';
import { notice } from '../../core/notices/notice';
import type { Theories } from '../../core/theory/theory';
import { CHU2003 } from '../chu2003/model';
import { publishedTable } from '../chu2003/table';
import { simulateExperiments, TRUTH } from './experiments';
import type { ExampleId } from './ids';
import { simulateSurvey } from './survey';

export async function simulatedExperiments(theories: Theories, calibrated = false): Promise<Experiment[]> {
  const set = new FileSet(
    simulateExperiments(await theories(CHU2003.id), calibrated).map((file) => madeFile('', file)),
  );
  return Promise.all(set.files.filter(({ path }) => path.endsWith('.dataset')).map((file) => readDataset(file, set)));
}

/** The posterior of the simulated experiments. */
async function simulateChain(theories: Theories, checkpoint: Checkpoint): Promise<OutputFile[]> {
  const sets = (await simulatedExperiments(theories)).map(experimentSet);
  const { problem, provenance } = await combine(sets, await theories(CHU2003.id), { priors: {} }, checkpoint);
  const sampling = new Sampling(
    { ...problem, notices: [] },
    { sampler: 'normal', seed: 1, effectiveSize: 5000 },
    provenance,
  );
  await sampling.run(serialPool, checkpoint);
  const values = Object.entries(TRUTH).map(([name, value]) => `${name} = ${value}`);
  const chain = sampling.result('Simulated chain');
  const notices = [notice('simulated-chain'), notice('simulated-truth', { values })];
  return getDistFiles(chainOf(chain.table), { ...chain.provenance, notices });
}

export async function reconstructSurvey(theories: Theories, checkpoint: Checkpoint): Promise<Lite> {
  const set = new FileSet(await exampleFiles('survey', theories, checkpoint));
  const full = await readCandl(set.require('simulated_survey.yaml'), set, undefined, checkpoint);
  return Lite.build({ full }, {}, theories, checkpoint);
}

/** An example is a set of files like any other, so it takes the same path through the readers. It is the same every time. */
export async function exampleFiles(id: ExampleId, theories: Theories, checkpoint: Checkpoint): Promise<MadeFile[]> {
  const makers: Record<ExampleId, () => Promise<[string, OutputFile[]]>> = {
    chain: async () => ['Simulated chain', await simulateChain(theories, checkpoint)],
    experiments: async () => ['', simulateExperiments(await theories(CHU2003.id))],
    survey: async () => ['', await simulateSurvey(await theories('lcdm'), checkpoint)],
    table1: async () => ['Chu et al. (2003), Table 1', [textFile('.json', fitJson(publishedTable()))]],
  };
  const [root, files] = await makers[id]();
  return files.map((file) => madeFile(root, file));
}
