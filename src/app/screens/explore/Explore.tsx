import { useMemo, useState } from 'react';
import type { PosteriorFigure } from '../../../api/figures';
import { constraintsTable } from '../../../api/figures';
import { count, warningsIn } from '../../../api/notices';
import { awaitsAnswer, exploreRequest, isRun, runOf } from '../../../api/workspace';
import { FigureView } from '../../components/FigureView';
import { ProvenanceView } from '../../components/ProvenanceView';
import { EmptyScreen, Screen } from '../../components/Screen';
import { Fault, JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer, useRunInfo } from '../../workspace/queries';
import { changeFigure, currentItem, useWorkspace } from '../../workspace/store';
import { ConvergenceTab } from './ConvergenceTab';
import { Exports } from './Exports';
import { FigureSettings } from './FigureSettings';
import { FormulaSettings } from './FormulaSettings';
import { Question } from './Question';
import { RunSettings } from './RunSettings';

const TABS = { figure: 'Figure', constraints: 'Constraints', convergence: 'Convergence' };

/** A click enlarges a panel, and another brings the whole figure back. A drag sets ranges in every panel. */
function PosteriorView({ figure }: { figure: PosteriorFigure }) {
  const [picked, setPicked] = useState<string[]>();
  const enlarged = picked?.every((key) => figure.keys.includes(key)) && figure.layout !== 'pair' ? picked : undefined;
  const shown = useMemo(
    () => (enlarged ? { ...figure, keys: enlarged, layout: 'pair' as const } : figure),
    [figure, enlarged],
  );
  const zoom = (ranges: [string, [number, number]][]) =>
    changeFigure({
      axes: {
        ...figure.axes,
        ...Object.fromEntries(ranges.map(([key, [lower, upper]]) => [key, { ...figure.axes?.[key], lower, upper }])),
      },
    });
  return (
    <FigureView
      figure={shown}
      name="posteriors"
      onZoom={zoom}
      onPick={(keys) => setPicked(enlarged || !keys.length ? undefined : keys)}
    />
  );
}

export default function Explore() {
  const workspace = useWorkspace();
  const [tab, setTab] = useState<keyof typeof TABS>('figure');
  const item = currentItem(workspace, isRun);
  const info = useRunInfo(item);
  const posteriors = useAnswer(exploreRequest(workspace));
  const usable = info.value && !info.value.fault && !info.pending;
  // The figure comes first: the verdict needs every parameter's statistics.
  const run = usable && item ? runOf(item) : undefined;
  const convergence = useAnswer(
    run && Boolean(posteriors.value ?? posteriors.error) && { kind: 'convergence', run },
    item?.id,
  );
  const constraints = useAnswer(run && tab === 'constraints' && { kind: 'constraints', run }, item?.id);
  const { value } = posteriors;
  const figure = value?.figure;
  if (!item)
    return (
      <EmptyScreen title="Explore">
        Drop a sampler’s output here to see its triangle plot, constraints and convergence.
      </EmptyScreen>
    );

  const verdict = usable && !convergence.pending ? convergence.value : undefined;
  const faults = new Set([...(value?.faults ?? []), ...(info.value?.fault ? [info.value.fault] : [])]);
  const status = (
    <>
      {[...faults].map((fault) => (
        <Fault key={fault}>{fault}</Fault>
      ))}
      {faults.size === 0 && item.source.kind === 'chain' && !awaitsAnswer(item) && !info.error && (
        <Verdict grade={verdict?.grade ?? 'marginal'}>
          {value && value.runs.length > 1 && `${item.name}: `}
          {verdict ? `${verdict.headline}.` : 'Checking convergence…'}
          {verdict &&
            verdict.grade !== 'good' &&
            ` ${verdict.findings.find(({ grade }) => grade === verdict.grade)?.text}`}
          {verdict?.grade === 'good' &&
            verdict.rMinusOne !== null &&
            ` R − 1 = ${+verdict.rMinusOne.toPrecision(2)}, with ${count(Math.round(verdict.effectiveSize), 'effective sample')}.`}
        </Verdict>
      )}
      <JobStatus
        jobs={[posteriors, constraints, ...(convergence.error ? [convergence] : []), ...(item.visible ? [] : [info])]}
      />
    </>
  );
  const settings = (
    <>
      {value && <FigureSettings posteriors={value} figure={figure} />}
      <RunSettings key={item.id} item={item} info={info.value} />
      {info.value && <FormulaSettings key={`formulas ${item.id}`} item={item} info={info.value} />}
      {info.value && <ProvenanceView item={item} provenance={info.value.provenance} />}
      {usable && <Exports item={item} />}
    </>
  );
  const notes = [
    ...(verdict && verdict.grade !== 'good' ? [`${verdict.headline}.`] : []),
    ...warningsIn(info.value?.notices ?? []),
  ];
  return (
    <Screen title="Explore" tabs={TABS} tab={tab} onTab={setTab} status={status} settings={settings}>
      {awaitsAnswer(item) ? (
        <Question item={item} />
      ) : (
        <>
          {tab === 'figure' && figure && <PosteriorView figure={figure} />}
          {tab === 'figure' && value?.runs.length === 0 && faults.size === 0 && !posteriors.pending && (
            <p className="prose hint">Tick a chain on the left to draw it.</p>
          )}
          {tab === 'constraints' && constraints.value && (
            <TableView caption="Constraints" table={constraintsTable(constraints.value, notes)} />
          )}
          {tab === 'convergence' && verdict && info.value && (
            <ConvergenceTab item={item} info={info.value} verdict={verdict} keys={value?.chosen ?? []} />
          )}
        </>
      )}
    </Screen>
  );
}
