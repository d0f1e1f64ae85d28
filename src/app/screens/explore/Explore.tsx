import { useMemo, useState } from 'react';
import { exploreFigure, isRun, warningsIn } from '../../../core/analyses/views';
import { count } from '../../../core/errors';
import type { PosteriorFigure } from '../../../core/figures/posteriors';
import { constraintsTable } from '../../../core/figures/tables';
import { FigureView } from '../../components/FigureView';
import { EmptyScreen, Screen } from '../../components/Screen';
import { Fault, JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { awaitsAnswer, useRun, useRunInfo } from '../../workspace/queries';
import { changeFigure, currentItem, useWorkspace } from '../../workspace/store';
import { ConvergenceTab } from './ConvergenceTab';
import { Exports } from './Exports';
import { FigureSettings } from './FigureSettings';
import { FormulaSettings } from './FormulaSettings';
import { Question } from './Question';
import { RunSettings } from './RunSettings';
import { usePosteriors } from './use-posteriors';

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
  const posteriors = usePosteriors(workspace);
  const usable = info.value && !info.value.fault && !info.pending;
  // The figure comes first: the verdict needs every parameter's statistics.
  const convergence = useRun(
    item,
    usable && (posteriors.value ?? posteriors.error) ? ['convergence'] : undefined,
    (worker, options, { settings }) => worker.convergence(options, settings),
  );
  const constraints = useRun(
    item,
    usable && tab === 'constraints' ? ['constraints'] : undefined,
    (worker, options, { settings }) => worker.constraints(options, settings),
  );

  const { value } = posteriors;
  const figure = useMemo(() => {
    const runs = value?.runs.flatMap(({ id, densities, info: { notices } }) =>
      workspace.items.filter((own) => own.id === id).map((own) => ({ item: own, densities, notices })),
    );
    return value && runs?.length ? exploreFigure(workspace.figure, value.keys, runs, value.scatter) : undefined;
  }, [value, workspace.items, workspace.figure]);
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
      {usable && <Exports item={item} figure={figure} runIds={value?.runs.map(({ id }) => id) ?? []} />}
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
