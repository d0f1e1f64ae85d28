import type { Convergence } from '../../../api/figures';
import { count } from '../../../api/notices';
import { type Item, runOf } from '../../../api/workspace';
import { Result } from '../../components/Result';
import { Doubts, Fault, Verdict } from '../../components/status';
import { useAnswer, useRunInfo } from '../../workspace/queries';

function sentenceOf({ grade, headline, findings, rMinusOne, effectiveSize }: Convergence): string {
  if (grade !== 'good') return `${headline}. ${findings.find((finding) => finding.grade === grade)?.text}`;
  if (rMinusOne === null) return `${headline}.`;
  return `${headline}. R − 1 = ${+rMinusOne.toPrecision(2)}, with ${count(Math.round(effectiveSize), 'effective sample')}.`;
}

/** The figure comes first, since a verdict needs every parameter's statistics. So it is not asked for until `due`. */
export function useVerdict(item: Item | undefined, due: boolean) {
  const info = useRunInfo(item);
  const usable = Boolean(info.value && !info.value.fault && !info.old);
  const job = useAnswer(item && usable && due && { kind: 'convergence', run: runOf(item) }, item?.id);
  return { info, usable, job, verdict: job.old ? undefined : job.value };
}

interface Props {
  item: Item;
  due: boolean;
  named: boolean;
  /** It speaks only if something is wrong. */
  quiet?: boolean;
}

export function RunVerdict({ item, due, named, quiet }: Props) {
  const { info, job, verdict } = useVerdict(item, due);
  if (info.error || info.value?.fault) return null;
  const subject = named ? item.name : undefined;
  const speaks = item.source.kind === 'chain' && (!quiet || (verdict && verdict.grade !== 'good'));
  return (
    <Result old={info.old}>
      {job.error ? (
        <Fault>{job.error}</Fault>
      ) : (
        speaks && (
          <Verdict grade={verdict?.grade ?? 'marginal'}>
            {subject && `${subject}: `}
            {verdict ? sentenceOf(verdict) : 'Checking convergence…'}
          </Verdict>
        )
      )}
      <Doubts notices={info.value?.notices} subject={subject} />
    </Result>
  );
}
