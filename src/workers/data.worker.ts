// Holds the data sets, and runs whatever is made from them: best fits, samplers and reconstructions.
import { DataSession, describeData, liveFrame } from '../core/analyses/data-session';
import { exampleFiles } from '../core/analyses/examples/examples';
import { bananaLesson, foregroundLesson, metropolisLesson, spectrumLesson } from '../core/analyses/lessons';
import {
  biasTest,
  compareModels,
  gibbsStudy,
  liteSpectra,
  mockStudy,
  samplePosteriors,
} from '../core/analyses/validation';
import type { DataKey, SampleRequest } from '../core/analyses/views';
import { chainOf } from '../core/chains/chain';
import type { Values } from '../core/cosmology/theory';
import { InputError } from '../core/errors';
import { unpack } from '../core/formats/archives';
import { readSpectra } from '../core/formats/bandpowers/spectrum';
import { asSource, bundleFiles, locateDrop, readBundle, zipFiles } from '../core/formats/bundle';
import { candlFiles } from '../core/formats/candl/write';
import { getDistFiles } from '../core/formats/chains/write';
import { FileSet } from '../core/formats/files';
import { recognise } from '../core/formats/recognise';
import type { ExampleId, Workspace } from '../core/formats/workspace';
import type { LiteSettings } from '../core/lite/customise';
import type { CalibrationCentre } from '../core/lite/likelihood';
import { blobFile, type DroppedFile, theoriesAt, toDropped } from './blobs';
import { type Job, serve, WORKER_DIED } from './jobs';
import { workerPool } from './pool';

let base = '';
const sets = new Map<string, FileSet>();
const theories = theoriesAt(() => base);
const session = new DataSession((drop) => {
  const set = sets.get(drop);
  if (!set) throw new InputError('Its files are not here. Drop them again.');
  return set;
}, theories);

const pool = workerPool(
  () => {
    const worker = new Worker(new URL('./pool.worker.ts', import.meta.url), { type: 'module' });
    const failed = new Promise<never>((_, reject) =>
      worker.addEventListener('error', () => reject(new Error(WORKER_DIED))),
    );
    return { endpoint: worker, failed, terminate: () => worker.terminate() };
  },
  Math.min(4, navigator.hardwareConcurrency),
);

/** A multi-frequency data set under some settings. */
export type LiteKey = Pick<DataKey, 'drop' | 'source'> & { settings: LiteSettings };

const liteOf = (key: LiteKey, { checkpoint }: Job) => session.lite(key, key.settings, checkpoint);
const FRAME_MS = 250;

async function surveyKey({ checkpoint }: Job): Promise<LiteKey> {
  const drop = 'lesson';
  if (!sets.has(drop)) sets.set(drop, new FileSet(await exampleFiles('survey', theories, checkpoint)));
  return {
    drop,
    source: { kind: 'data', name: '', path: 'simulated_survey.yaml', format: 'candl', variants: [] },
    settings: {},
  };
}

const api = {
  start(_: Job, address: string) {
    base = address;
  },
  async attach(_: Job, drop: string, files: DroppedFile[]) {
    sets.set(drop, await unpack(new FileSet(files.map(blobFile))));
  },
  detach(_: Job, drops: string[]) {
    if (drops.filter((drop) => sets.delete(drop)).length) session.forget();
  },
  /** What the files are. A saved workspace comes with the files of its drops. */
  async recognise(_: Job, files: DroppedFile[]) {
    const set = await unpack(new FileSet(files.map(blobFile)));
    const { sources, notices } = await recognise(
      set,
      new Set(files.length === 1 && set.files.length === 1 ? [set.files[0].path] : []),
    );
    if (sources[0]?.kind !== 'workspace') return { sources, notices };
    const { workspace, drops } = await readBundle(set, sources[0].path);
    const contents = new Map<string, DroppedFile[]>();
    for (const [id, own] of drops) contents.set(id, await toDropped(own));
    return { sources, notices, opened: { workspace, contents } };
  },
  /** Of these files, those of a drop whose own are missing. */
  async locate(_: Job, workspace: Workspace, drop: string, files: DroppedFile[]) {
    return toDropped(locateDrop(workspace, drop, (await unpack(new FileSet(files.map(blobFile)))).files));
  },
  example: async ({ checkpoint }: Job, id: ExampleId) => toDropped(await exampleFiles(id, theories, checkpoint)),
  zip: async ({ checkpoint }: Job, files: DroppedFile[]) => new Blob(await zipFiles(files.map(blobFile), checkpoint)),
  async bundle({ checkpoint }: Job, workspace: Workspace, drops: Map<string, DroppedFile[]>) {
    return new Blob(
      await zipFiles(
        bundleFiles(workspace, new Map([...drops].map(([id, files]) => [id, files.map(blobFile)]))),
        checkpoint,
      ),
    );
  },

  describe: async ({ checkpoint }: Job, key: DataKey) => describeData(await session.read(key, checkpoint)),
  bestFit: ({ checkpoint }: Job, request: SampleRequest) => session.bestFit(request, checkpoint),
  chi2Of: async ({ checkpoint }: Job, request: SampleRequest, file: DroppedFile) =>
    session.chi2Of(request, await readSpectra(blobFile(file)), checkpoint),
  tensions: ({ checkpoint }: Job, items: DataKey[]) => session.tensions(items, checkpoint),
  /** Starts a run, or carries on with one that was stopped or has finished. */
  async sample({ checkpoint, emit }: Job, request: SampleRequest, further: boolean) {
    const sampling = await session.sampling(request, checkpoint);
    if (further) sampling.extend();
    let last = 0;
    await sampling.run(pool, checkpoint, async () => {
      if (performance.now() - last < FRAME_MS) return;
      emit(await liveFrame(sampling, checkpoint));
      last = performance.now();
    });
  },
  /** The run as far as it has got, if it has kept any rows. */
  async sampled({ checkpoint }: Job, request: SampleRequest, root: string) {
    const sampling = await session.sampling(request, checkpoint);
    if (!sampling.status) return undefined;
    const { table, notices } = sampling.result(root);
    return {
      frame: await liveFrame(sampling, checkpoint),
      notices,
      files: await toDropped(getDistFiles(chainOf(table), notices).map((file) => asSource(root, file))),
    };
  },

  lite: async (job: Job, key: LiteKey) => (await liteOf(key, job)).report(),
  liteSpectra: async (job: Job, key: LiteKey) => liteSpectra(await liteOf(key, job), theories, job.checkpoint),
  liteFiles: async (job: Job, key: LiteKey, centre: CalibrationCentre, folder: string) =>
    toDropped(candlFiles((await liteOf(key, job)).likelihood(centre)).map((file) => asSource(`${folder}/`, file))),
  liteModels: async (job: Job, key: LiteKey, centre: CalibrationCentre) =>
    compareModels(await liteOf(key, job), centre, theories, job.checkpoint),
  liteBias: async (job: Job, key: LiteKey, centre: CalibrationCentre) =>
    biasTest(await liteOf(key, job), centre, theories, job.checkpoint),
  litePosteriors: async (job: Job, key: LiteKey, centre: CalibrationCentre) =>
    samplePosteriors(await liteOf(key, job), centre, theories, pool, job.checkpoint),
  liteMocks: async (job: Job, key: LiteKey, count: number) =>
    mockStudy(await liteOf(key, job), count, 1, theories, pool, job.checkpoint),
  liteGibbs: async (job: Job, key: LiteKey | undefined, samples: number) =>
    gibbsStudy(await liteOf(key ?? (await surveyKey(job)), job), samples, 1, pool, job.checkpoint, job.emit),

  spectrumLesson: (_: Job, values: Values) => spectrumLesson(values, theories),
  metropolisLesson: (_: Job, scale: number, steps: number) => metropolisLesson(scale, steps),
  bananaLesson: ({ checkpoint }: Job, exponent: number) => bananaLesson(exponent, checkpoint),
  foregroundLesson: async (job: Job, shares: Record<string, number>) =>
    foregroundLesson((await liteOf(await surveyKey(job), job)).report(), shares),
};

export type DataApi = typeof api;
serve(api);
