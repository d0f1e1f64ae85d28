// The state of the workspace's run, and its controls.
import { describeStatus } from '../../../api/figures';
import type { LiveFrame } from '../../../api/parameters';
import { chainKeyOf, posteriorOf } from '../../../api/workspace';
import { Result } from '../../components/Result';
import { Verdict } from '../../components/status';
import { ask } from '../../workspace/engine';
import { runFor, startSampling, stopSampling, useSampler } from '../../workspace/sampling';
import { changeSample, go, showTab, useWorkspace, workspaceNow } from '../../workspace/store';
import { useAsync } from '../../workspace/use-job';

export const MOST_SAMPLES = 1e7;

/** Only a run of the data and settings in force is shown. */
export function useRun() {
  const workspace = useWorkspace();
  const sampler = useSampler();
  const posterior = posteriorOf(workspace);
  const [key, asked] = [chainKeyOf(posterior), JSON.stringify(posterior)];
  const active = sampler.active?.key === key ? sampler.active : undefined;
  const kept = active ? undefined : runFor(workspace, sampler.runs);
  const known =
    kept && sampler.last?.drop === kept.drop && sampler.last.asked === asked ? sampler.last.frame : undefined;
  const job = useAsync(
    kept && !known ? kept.drop + asked : undefined,
    async (options) => kept && (await ask({ kind: 'sampled', ...posterior, record: kept.record }, options)).frame,
    kept?.id,
  );
  return {
    active,
    kept,
    job,
    frame: active?.frame ?? known ?? job.value,
    failure: sampler.failure?.key === key ? sampler.failure.text : undefined,
    isKeeping: sampler.keeping > 0,
    isEdited: Object.values(workspace.items.find(({ id }) => id === kept?.id)?.settings ?? {}).some(Boolean),
    isWanted: sampler.wanted === key,
  };
}

type Run = ReturnType<typeof useRun>;

const has = ({ notices }: LiveFrame, wanted: string) => notices.some(({ code }) => code === wanted);

export function RunVerdict({ run: { active, kept, frame, job, isEdited } }: { run: Run }) {
  const details = frame?.status ? describeStatus(frame.status, frame.verdict) : '';
  if (active) return <Verdict grade="marginal">{`${active.progress?.stage ?? 'Starting'}… ${details}`}</Verdict>;
  if (!frame) return null;
  const { grade, headline } = frame.verdict;
  const short = has(frame, 'stopped-early')
    ? kept?.stopped
      ? 'Stopped before its goal. '
      : 'Short of its new goal. '
    : '';
  const uncorrected = has(frame, 'uncorrected') ? ' Its correction to the exact likelihood was cut short.' : '';
  const edited = isEdited ? ' This is the whole run, without the changes made to it in Explore.' : '';
  return (
    <Result old={job.old}>
      <Verdict grade={grade}>{`${short}${headline}: ${details}${uncorrected}${edited}`}</Verdict>
    </Result>
  );
}

/** A run that has reached its goal is given one of twice what it has. */
function start(frame: LiveFrame | undefined): void {
  const { status } = frame ?? {};
  const isOver = frame && !has(frame, 'stopped-early') && !has(frame, 'uncorrected');
  if (status && isOver)
    changeSample({
      steps: undefined,
      effectiveSize: Math.min(MOST_SAMPLES, Math.max(10, Math.round(2 * status.effectiveSize))),
    });
  if (workspaceNow().tabs.sample !== 'traces') showTab('sample', undefined);
  void startSampling();
}

export function RunControls({ run: { active, kept, frame, job, isKeeping }, ready }: { run: Run; ready: boolean }) {
  const canStart = ready && !isKeeping && !job.pending && !(frame && has(frame, 'step-limit'));
  return (
    <div className="run-controls">
      <button
        type="button"
        className="primary"
        disabled={!active && !canStart}
        onClick={active ? stopSampling : () => start(frame)}
      >
        {active ? 'Stop' : kept ? 'Continue' : 'Sample'}
      </button>
      {active && <progress aria-label={active.progress?.stage ?? 'Sampling'} value={active.progress?.fraction} />}
      {kept && (
        <>
          <button type="button" onClick={() => go('explore', kept.id)}>
            Explore it
          </button>
          <button type="button" onClick={() => go('fit', kept.id)}>
            Fit it
          </button>
        </>
      )}
    </div>
  );
}
