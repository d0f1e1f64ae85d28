// Runs belong to the workspace and not to a screen. They go on while the user looks elsewhere, and every row that was
// shown is kept.
import { create } from 'zustand';
import { chainName } from '../../api/naming';
import { messageOf, type Progress } from '../../api/notices';
import type { LiveFrame, SamplerRecord } from '../../api/parameters';
import { sourceOf } from '../../api/results';
import { chainKeyOf, type Posterior, posteriorOf, type Workspace } from '../../api/workspace';
import { isCancelled } from '../../workers/jobs';
import { ask, dropsMade } from './engine';
import { itemsFor } from './placing';
import { amend, itemMadeFrom, move, newId, say, useStore, withItems, workspaceNow } from './store';

/** A run as far as it has got. This is stored in the browser. */
export interface RunState {
  /** Of the item that holds its chain, or will. */
  id: string;
  /** The drop that holds just these rows, or will. */
  drop: string;
  name: string;
  posterior: Posterior;
  record: SamplerRecord;
  /** It did not get to the end of what it was asked. */
  stopped: boolean;
}

interface Active {
  id: string;
  key: string;
  /** The whole request, with its goal. */
  asked: string;
  controller: AbortController;
  /** It carries on a chain that is in the workspace. */
  revising: boolean;
  progress?: Progress;
  frame?: LiveFrame;
}

interface Sampler {
  runs: Record<string, RunState>;
  active?: Active;
  /** How many runs are being made into chains. */
  keeping: number;
  /** The picture of the chain that was last kept, so that it need not be made again. */
  last?: { drop: string; asked: string; frame: LiveFrame };
  failure?: { key: string; text: string };
  /** The chain to start once the Sample screen has its best fit. */
  wanted?: string;
}

export const useSampler = create<Sampler>(() => ({ runs: {}, keeping: 0 }));

/** Set by whatever stores the workspace. A frame is shown only once its rows are safe. */
export const runStorage: { put(run: RunState): Promise<unknown> } = { put: async () => {} };

const keyNow = () => chainKeyOf(posteriorOf(workspaceNow()));

/** The run that the workspace's data and settings call for, if it has been started. */
export function runFor(workspace: Workspace, runs: Sampler['runs']): RunState | undefined {
  const item = itemMadeFrom(workspace, chainKeyOf(posteriorOf(workspace)));
  return item && runs[item.id];
}

export function sampleSoon(): void {
  if (!itemMadeFrom(workspaceNow(), keyNow())) useSampler.setState({ wanted: keyNow() });
}

export const stopSampling = () => useSampler.getState().active?.controller.abort();

/** Makes a run's rows its chain. An item that it already has keeps its name and all its settings. */
export async function keepChain({ id, drop, name, posterior, record }: RunState, revising: boolean): Promise<void> {
  const made = ask({ kind: 'sampled', ...posterior, name, record });
  const chain = made.then((sampled) => sampled.chain);
  dropsMade.set(drop, chain);
  const count = (by: number) => useSampler.setState(({ keeping }) => ({ keeping: keeping + by }));
  count(1);
  const [rows, { frame }] = await Promise.all([chain, made]).finally(() => count(-1));
  const source = sourceOf(rows);
  if (useSampler.getState().runs[id]?.drop !== drop) return;
  const fresh = { ...itemsFor([{ source, name }], drop, workspaceNow().items)[0], id };
  useSampler.setState({ last: { drop, asked: JSON.stringify(posterior), frame } });
  amend(({ items, drops }) =>
    withItems(
      { drops: { ...drops, [drop]: { result: true, madeFrom: chainKeyOf(posterior) } } },
      revising ? items.map((item) => (item.id === id ? { ...item, drop, source } : item)) : [...items, fresh],
    ),
  );
  if (workspaceNow().screen === 'sample' && chainKeyOf(posterior) === keyNow()) move({ selected: id });
}

/** Why a run is aborted when it is to go on towards another goal. */
const NEW_GOAL = Symbol('a new goal');

/** Starts the workspace's run, or carries it on. However it ends, its rows so far become a chain. */
export async function startSampling(): Promise<void> {
  if (useSampler.getState().active?.key === keyNow()) return;
  const earlier = runFor(workspaceNow(), useSampler.getState().runs);
  const [key, drop, revising] = [keyNow(), newId(), Boolean(earlier)];
  const { id, name } = earlier ?? { id: newId(), name: chainName(workspaceNow()) };
  let [state, stored] = [earlier, Promise.resolve()];
  const show = (part: Partial<Active> | undefined) =>
    useSampler.setState(({ active }) => (active?.id === id ? { active: part && { ...active, ...part } } : {}));

  function reach(posterior: Posterior, record: SamplerRecord, frame?: LiveFrame): void {
    const reached = { id, drop, name, posterior, record, stopped: frame !== undefined };
    state = reached;
    useSampler.setState(({ runs }) => ({ runs: { ...runs, [id]: reached } }));
    // Frames that come faster than they can be stored are passed over.
    stored = stored.then(async () => {
      if (state !== reached) return;
      await runStorage.put(reached);
      if (frame) show({ frame });
    });
  }

  async function runTowardsGoal(): Promise<void> {
    const [posterior, controller] = [posteriorOf(workspaceNow()), new AbortController()];
    const { active, last } = useSampler.getState();
    const frame = active?.id === id ? active.frame : last?.drop === earlier?.drop ? last?.frame : undefined;
    const started = { id, key, asked: JSON.stringify(posterior), controller, revising, frame };
    useSampler.setState({ active: started, failure: undefined, wanted: undefined });
    try {
      const { record } = await ask(
        { kind: 'sample', ...posterior, name, record: state?.record },
        {
          signal: controller.signal,
          onProgress: (progress) => show({ progress }),
          onPartial: (live: LiveFrame) => live.record && reach(posterior, live.record, live),
        },
      );
      reach(posterior, record);
    } catch (error) {
      if (!isCancelled(error)) useSampler.setState({ failure: { key, text: messageOf(error) } });
    }
    if (controller.signal.reason === NEW_GOAL && key === keyNow()) await runTowardsGoal();
  }

  await runTowardsGoal();
  try {
    await stored;
    if (state && state !== earlier) await keepChain(state, revising);
  } catch (error) {
    say('warning', `The chain ${name} could not be kept: ${messageOf(error)}`);
  }
  show(undefined);
}

// A run stops when its data or its settings change, or its chain is removed.
useStore.subscribe(({ workspace }) => {
  const { active } = useSampler.getState();
  if (!active) return;
  const isRemoved = active.revising && !workspace.items.some(({ id }) => id === active.id);
  if (isRemoved || active.key !== keyNow()) active.controller.abort();
  else if (active.asked !== JSON.stringify(posteriorOf(workspace))) active.controller.abort(NEW_GOAL);
});
