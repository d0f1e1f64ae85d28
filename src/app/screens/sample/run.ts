// The sampler's state is kept outside the screen, so that a run carries on while the user looks elsewhere.
import { create } from 'zustand';
import type { LiveFrame } from '../../../core/analyses/data-session';
import { type SampleRequest, sampleRequest } from '../../../core/analyses/views';
import { MODELS } from '../../../core/cosmology/models';
import { messageOf } from '../../../core/errors';
import type { Progress } from '../../../core/job';
import { isCancelled } from '../../../workers/jobs';
import { dataWorkerWith } from '../../workspace/engine';
import { addFiles } from '../../workspace/intake';
import { useStore, workspaceNow } from '../../workspace/store';

export interface RunState {
  /** The request, as JSON. */
  key?: string;
  controller?: AbortController;
  progress?: Progress;
  frame?: LiveFrame;
  error?: string;
  /** The item that holds the chain. */
  result?: { id: string; drop: string };
}

export const useSampler = create<RunState>(() => ({}));

function nameOf({ model }: SampleRequest): string {
  const names = workspaceNow()
    .items.filter(({ sampled }) => sampled)
    .map(({ name }) => name.replace(/ \(.*/, ''));
  const data = names.length > 2 ? `${names.length} data sets` : names.join(' + ');
  return (model === 'none' ? data : `${MODELS[model].title}, ${data}`).replaceAll('/', '');
}

export const stopSampling = () => useSampler.getState().controller?.abort();

/** Starts the request's run, or carries it on. However it ends, its rows so far become a chain in the workspace. */
export async function startSampling(request: SampleRequest): Promise<void> {
  const key = JSON.stringify(request);
  const before = useSampler.getState();
  const controller = new AbortController();
  const carried = before.key === key ? { frame: before.frame, result: before.result } : {};
  const update = (part: RunState) => useSampler.getState().key === key && useSampler.setState(part);
  before.controller?.abort();
  useSampler.setState({ key, controller, ...carried }, true);
  try {
    const name = nameOf(request);
    const worker = await dataWorkerWith(request.items);
    const options = {
      signal: controller.signal,
      onProgress: (progress: Progress) => update({ progress }),
      onPartial: (frame: LiveFrame) => update({ frame }),
    };
    await worker
      .sample(options, request, Boolean(carried.frame))
      .catch((error: unknown) => isCancelled(error) || Promise.reject(error));
    update({ controller: undefined });
    const sampled = useSampler.getState().key === key ? await worker.sampled({}, request, name) : undefined;
    if (!sampled) return;
    update({ frame: sampled.frame });
    await addFiles(
      sampled.files,
      {},
      {
        origin: { result: true },
        replacing: useSampler.getState().result?.drop,
        settle: (_, [{ id, drop }]) => {
          update({ result: { id, drop } });
          return {};
        },
      },
    );
  } catch (error) {
    update({ controller: undefined, error: messageOf(error) });
  }
}

// A run is of no use once its data or its settings change.
useStore.subscribe(({ workspace }) => {
  const { key } = useSampler.getState();
  if (key === undefined || key === JSON.stringify(sampleRequest(workspace))) return;
  stopSampling();
  useSampler.setState({}, true);
});
