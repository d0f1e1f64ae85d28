import { useMemo, useState } from 'react';
import { fileName } from '../../../api/choices';
import { correlationTable, eigenmodeTable, fitCheckFigure, panelTable } from '../../../api/figures';
import { warningsIn } from '../../../api/notices';
import { awaitsAnswer, fitOf, isRun } from '../../../api/workspace';
import { FigureOf, FigureView } from '../../components/FigureView';
import { ProvenanceView } from '../../components/ProvenanceView';
import { Result } from '../../components/Result';
import { EmptyScreen, Screen } from '../../components/Screen';
import { Doubts, JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { useAnswer, useRunInfo } from '../../workspace/queries';
import { currentItem, useTab, useWorkspace } from '../../workspace/store';
import { Question } from '../explore/Question';
import { FitExports } from './FitExports';
import { FitSettings } from './FitSettings';
import { MapFormulas } from './MapFormulas';
import { PairTab } from './PairTab';

const TABS = { figure: 'Fit and chain', tables: 'Tables', map: 'Map', checks: 'Checks', pair: 'One pair' };
const SAVED_TABS = { tables: TABS.tables, map: TABS.map };

export default function Fit() {
  const workspace = useWorkspace();
  const item = currentItem(workspace, isRun);
  const chosenTab = useTab('fit', TABS) ?? 'figure';
  const [picked, setPicked] = useState<string[]>();
  const info = useRunInfo(item);
  const isSaved = item?.source.kind === 'fit';
  const request = item && info.value && !info.pending ? fitOf(item) : undefined;
  const job = useAnswer(request && !isSaved && { kind: 'fitFigure', ...request, colour: item?.colour }, item?.id);
  const loaded = useAnswer(request && isSaved && { kind: 'fit', ...request }, item?.id);
  const result = job.error ? undefined : job.value;
  const notices = info.value?.notices;
  const stamps = result?.figure.stamps ?? [];
  const figure = useMemo(() => {
    const whole = result?.figure;
    return whole && picked?.every((key) => whole.keys.includes(key))
      ? { ...whole, keys: picked, layout: 'pair' as const }
      : whole;
  }, [result, picked]);
  if (!item)
    return (
      <EmptyScreen title="Normal fit">
        Drop a chain here to compress it to a mean and a covariance, and to see how well they describe it.
      </EmptyScreen>
    );

  const { fit, verdict, provenance } = (isSaved ? loaded.value : result)?.saved ?? {};
  const tabs = isSaved ? SAVED_TABS : TABS;
  const tab = chosenTab in tabs ? chosenTab : 'tables';
  const notes = verdict ? [verdict.sentence, ...warningsIn(notices ?? [])] : [];
  const old = job.old || loaded.old;
  const subject = workspace.items.filter(isRun).length > 1 ? `${item.name}: ` : '';
  const stem = fileName(item.name);
  return (
    <Screen
      title="Normal fit"
      tabs={tabs}
      tab={tab}
      screen="fit"
      status={
        <>
          <Result old={old}>
            {verdict && <Verdict grade={verdict.good ? 'good' : 'bad'}>{subject + verdict.sentence}</Verdict>}
            {!isSaved && <Doubts notices={notices} />}
          </Result>
          <JobStatus jobs={[info, job, loaded]} />
        </>
      }
      settings={
        <>
          {info.value && !isSaved && (
            <FitSettings key={item.id} item={item} info={info.value} report={result?.report} old={old} />
          )}
          {fit && <FitExports item={item} />}
          {info.value && (
            <ProvenanceView item={item} provenance={provenance ?? info.value.provenance} old={old || info.old} />
          )}
        </>
      }
    >
      {awaitsAnswer(item) && <Question item={item} />}
      <Result old={old} notes={notes}>
        {tab === 'figure' && figure && (
          <FigureView
            figure={figure}
            name={`${stem}_fit`}
            onPick={(keys) => setPicked(figure.keys === picked || !keys.length ? undefined : keys)}
          />
        )}
        {tab === 'tables' && fit && (
          <>
            <TableView caption="Correlations, rms and mean" table={correlationTable(fit, [])} />
            <TableView caption="Eigenmodes" table={eigenmodeTable(fit, [])} />
          </>
        )}
        {tab === 'map' && fit && <MapFormulas fit={fit} />}
        {tab === 'checks' && result && (
          <>
            <FigureOf
              name={`${stem}_fit_checks`}
              value={result.report}
              build={({ chi2, changes }) => fitCheckFigure(chi2, changes, stamps)}
            />
            <TableView caption="Panels" table={panelTable(result.panels, Boolean(item.fit.paperLevels), [])} />
          </>
        )}
        {tab === 'pair' && fit && <PairTab item={item} fit={fit} stamps={stamps} />}
      </Result>
    </Screen>
  );
}
