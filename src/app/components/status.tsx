import type { ReactNode } from 'react';
import type { Notice, Progress } from '../../api/notices';
import { distinct, doubtsAmong } from '../../api/notices';
import type { Grade } from '../../api/parameters';
import { tryAgain } from '../workspace/store';
import { type JobState } from '../workspace/use-job';

export function Working({
  title = 'Working',
  progress,
  cancel,
}: {
  title?: string;
  progress?: Progress;
  cancel: () => void;
}) {
  return (
    <output className="working">
      <span>{progress?.stage ?? title}</span>
      <progress aria-label="Progress" value={progress?.fraction} />
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </output>
  );
}

export function Fault({ children, retry = true }: { children: ReactNode; retry?: boolean }) {
  return (
    <p className="banner bad" role="alert">
      <span>{children}</span>
      {retry && (
        <button type="button" onClick={tryAgain}>
          Try again
        </button>
      )}
    </p>
  );
}

/** The first of the jobs that is at work or has failed. */
export function JobStatus({ jobs }: { jobs: readonly Omit<JobState<unknown>, 'value'>[] }) {
  const failed = jobs.find(({ error }) => error);
  const pending = jobs.filter((job) => job.pending);
  if (failed?.error && (!failed.cancelled || pending.length === 0)) return <Fault>{failed.error}</Fault>;
  if (pending.length === 0) return null;
  return (
    <Working
      progress={pending.find(({ progress }) => progress)?.progress}
      cancel={() => pending.forEach(({ cancel }) => cancel())}
    />
  );
}

export function Verdict({ grade, children }: { grade: Grade; children: ReactNode }) {
  return (
    <output className={`banner ${grade}`}>
      <span>{children}</span>
    </output>
  );
}

/** The warnings that put a result in doubt. */
export function Doubts({ notices = [], subject }: { notices: readonly Notice[] | undefined; subject?: string }) {
  return doubtsAmong(notices).map(({ text }) => (
    <Verdict key={text} grade="bad">
      {subject && `${subject}: `}
      {text}
    </Verdict>
  ));
}

export function Notices({ notices }: { notices: readonly Notice[] | undefined }) {
  return (
    <ul className="notices">
      {distinct(notices ?? [])
        .sort((a, b) => b.level.localeCompare(a.level))
        .map(({ level, text }) => (
          <li key={text} className={level}>
            {text}
          </li>
        ))}
    </ul>
  );
}
