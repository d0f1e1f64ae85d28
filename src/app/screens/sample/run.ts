// The sampler's state is kept outside the screen, so that a run carries on while the user looks elsewhere.

import { create } from 'zustand';
import { modelNamed } from '../../../api/content';
import type { Progress } from '../../../api/notices';
import { messageOf } from '../../../api/notices';
import type { LiveFrame } from '../../../api/parameters';
import { posteriorOf } from '../../../api/workspace';
import { isCancelled } from '../../../workers/jobs';
import { ask } from '../../workspace/engine';
import { addMade } from '../../workspace/intake';
import { useStore, workspaceNow } from '../../workspace/store';

export interface SamplerState {
  /** The request, as JSON. */
  key?: string;
  controller?: AbortController;
  progress?: Progress;
  frame?: LiveFrame;
  error?: string;
  /** The id of the item that holds the chain. */
  result?: string;
}

type Posterior = ReturnType<typeof posteriorOf>;

export const useSampler = create<SamplerState>(() => ({}));

function nameOf({ model }: Posterior): string {
  const names = workspaceNow()
    .items.filter(({ sampled }) => sampled)
    .map(({ name }) => name.replace(/ \(.*/, ''));
  const data = names.length > 2 ? `${names.length} data sets` : names.join(' + ');
  return model === 'none' ? data : `${modelNamed(model).title}, ${data}`;
}

export const stopSampling = () => useSampler.getState().controller?.abort();

/** Starts the request's run, or carries it on. However it ends, its rows so far become a chain in the workspace. */
export async function startSampling(request: Posterior): Promise<void> {
  const key = JSON.stringify(request);
  const before = useSampler.getState();
  const controller = new AbortController();
  const carried = before.key === key ? { frame: before.frame, result: before.result } : {};
  const update = (part: SamplerState) => useSampler.getState().key === key && useSampler.setState(part);
  before.controller?.abort();
  useSampler.setState({ key, controller, ...carried }, true);
  try {
    const name = nameOf(request);
    const options = {
      signal: controller.signal,
      onProgress: (progress: Progress) => update({ progress }),
      onPartial: (frame: LiveFrame) => update({ frame }),
    };
    await ask({ kind: 'sample', ...request, name, further: Boolean(carried.frame) }, options).catch(
      (error: unknown) => isCancelled(error) || Promise.reject(error),
    );
    update({ controller: undefined });
    const sampled = useSampler.getState().key === key ? await ask({ kind: 'sampled', ...request, name }) : undefined;
    if (sampled) update({ frame: sampled.frame, result: addMade(sampled.chain, name, useSampler.getState().result) });
  } catch (error) {
    update({ controller: undefined, error: messageOf(error) });
  }
}

// A run is of no use once its data or its settings change.
useStore.subscribe(({ workspace }) => {
  const { key } = useSampler.getState();
  if (key === undefined || key === JSON.stringify(posteriorOf(workspace))) return;
  stopSampling();
  useSampler.setState({}, true);
});
