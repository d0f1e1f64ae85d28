import { Fragment, useMemo, useState } from 'react';
import type { PosteriorFigure } from '../../../api/figures';
import { constraintsTable } from '../../../api/figures';
import { warningsIn } from '../../../api/notices';
import { awaitsAnswer, exploreRequest, isRun, runOf, shownIn } from '../../../api/workspace';
import { FigureView } from '../../components/FigureView';
import { ProvenanceView } from '../../components/ProvenanceView';
import { Result } from '../../components/Result';
import { EmptyScreen, Screen } from '../../components/Screen';
import { Fault, JobStatus } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer } from '../../workspace/queries';
import { currentItem, useTab, useWorkspace } from '../../workspace/store';
import { changeAxes } from './AxisEditor';
import { ConvergenceTab } from './ConvergenceTab';
import { Exports } from './Exports';
import { FigureSettings } from './FigureSettings';
import { FormulaSettings } from './FormulaSettings';
import { Question } from './Question';
import { RunSettings } from './RunSettings';
import { RunVerdict, useVerdict } from './RunVerdict';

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
    changeAxes(
      figure,
      ranges.map(([key, [lower, upper]]) => [key, { lower, upper }]),
    );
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
  const tab = useTab('explore', TABS) ?? 'figure';
  const item = currentItem(workspace, isRun);
  const posteriors = useAnswer(exploreRequest(workspace));
  const due = Boolean(posteriors.value ?? posteriors.error);
  const { info, usable, verdict } = useVerdict(item, due && tab !== 'figure');
  const constraints = useAnswer(
    item && usable && tab === 'constraints' && { kind: 'constraints', run: runOf(item) },
    item?.id,
  );
  const { value } = posteriors;
  const figure = value?.figure;
  if (!item)
    return (
      <EmptyScreen title="Explore">
        Drop a sampler’s output here to see its triangle plot, constraints and convergence.
      </EmptyScreen>
    );

  const faults = new Set([
    ...(value && !posteriors.old ? value.faults : []),
    ...(info.value?.fault && !info.old ? [info.value.fault] : []),
  ]);
  // The figure is of the ticked runs, and the other tabs are of the selected one.
  const judged = (tab === 'figure' ? shownIn(workspace) : [item]).filter((run) => !awaitsAnswer(run));
  const leading = judged.includes(item) ? item : judged.at(-1);
  const named = workspace.items.filter(isRun).length > 1;
  const status = (
    <>
      {[...faults].map((fault) => (
        <Fault key={fault}>{fault}</Fault>
      ))}
      {judged.map((run) => (
        <RunVerdict key={run.id} item={run} due={due} named={named} quiet={run !== leading} />
      ))}
      <JobStatus jobs={[posteriors, constraints, ...(item.visible ? [] : [info])]} />
    </>
  );
  const settings = (
    <>
      {value && <FigureSettings posteriors={value} figure={figure} />}
      <Fragment key={item.id}>
        <RunSettings item={item} info={info.value} old={info.old || Boolean(info.value?.fault)} />
        {info.value && <FormulaSettings item={item} info={info.value} />}
        {info.value && <ProvenanceView item={item} provenance={info.value.provenance} old={!usable} />}
        {info.value && <Exports item={item} />}
      </Fragment>
    </>
  );
  const notes = [
    ...(verdict && verdict.grade !== 'good' ? [`${verdict.headline}.`] : []),
    ...warningsIn(info.value?.notices ?? []),
  ];
  return (
    <Screen screen="explore" title="Explore" tabs={TABS} tab={tab} status={status} settings={settings}>
      {awaitsAnswer(item) ? (
        <Question item={item} />
      ) : (
        <Result old={tab === 'figure' ? posteriors.old : constraints.old} notes={notes}>
          {tab === 'figure' && figure && <PosteriorView figure={figure} />}
          {tab === 'figure' && value?.runs.length === 0 && faults.size === 0 && !posteriors.pending && (
            <p className="prose hint">Tick a chain on the left to draw it.</p>
          )}
          {tab === 'constraints' && constraints.value && verdict && (
            <TableView
              caption="Constraints"
              subject={named ? item.name : undefined}
              table={constraintsTable(constraints.value)}
            />
          )}
          {tab === 'convergence' && verdict && info.value && (
            <ConvergenceTab item={item} info={info.value} verdict={verdict} keys={value?.chosen ?? []} />
          )}
        </Result>
      )}
    </Screen>
  );
}
