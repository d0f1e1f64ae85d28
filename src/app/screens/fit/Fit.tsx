import { useMemo, useState } from 'react';
import { fileName, fitFigure, fitSettingsOf, fitStamps, isRun, warningsIn } from '../../../core/analyses/views';
import { fitCheckFigure } from '../../../core/figures/check-plots';
import { correlationTable, eigenmodeTable, panelTable } from '../../../core/figures/result-tables';
import { FigureOf, FigureView } from '../../components/FigureView';
import { EmptyScreen, Screen } from '../../components/Screen';
import { JobStatus, Verdict } from '../../components/status';
import { TableView } from '../../components/TableView';
import { awaitsAnswer, useRun, useRunInfo } from '../../workspace/queries';
import { currentItem, useWorkspace } from '../../workspace/store';
import { Question } from '../explore/Question';
import { FitExports } from './FitExports';
import { FitSettings } from './FitSettings';
import { MapFormulas } from './MapFormulas';
import { PairTab } from './PairTab';

const TABS = { figure: 'Fit and chain', tables: 'Tables', map: 'Map', checks: 'Checks', pair: 'One pair' };
const SAVED_TABS = { tables: TABS.tables, map: TABS.map };

export default function Fit() {
  const item = currentItem(useWorkspace(), isRun);
  const [chosenTab, setTab] = useState<keyof typeof TABS>('figure');
  const [picked, setPicked] = useState<string[]>();
  const info = useRunInfo(item);
  const isSaved = item?.source.kind === 'fit';
  const settings = item && info.value && !info.pending ? fitSettingsOf(item.fit, info.value.parameters) : undefined;
  const view = { space: item?.fit.space, paperLevels: item?.fit.paperLevels };
  const job = useRun(item, settings && !isSaved ? ['fit', settings, view] : undefined, (worker, options, own) =>
    worker.fit(options, own.settings, settings as NonNullable<typeof settings>, view),
  );
  const loaded = useRun(item, settings && isSaved ? ['saved'] : undefined, (worker, options, own) =>
    worker.fitFiles(options, own.name, own.settings, settings as NonNullable<typeof settings>),
  );
  const result = job.error ? undefined : job.value;
  const notices = info.value?.notices;
  const stamps = useMemo(() => (result ? fitStamps(result.report.verdict, notices ?? []) : []), [result, notices]);
  const figure = useMemo(() => {
    const whole = item && result && fitFigure(item, result.view, stamps);
    return whole && picked?.every((key) => whole.keys.includes(key))
      ? { ...whole, keys: picked, layout: 'pair' as const }
      : whole;
  }, [item, result, stamps, picked]);
  if (!item)
    return (
      <EmptyScreen title="Normal fit">
        Drop a chain here to compress it to a mean and a covariance, and to see how well they describe it.
      </EmptyScreen>
    );

  const { fit, verdict } = (isSaved ? loaded.value?.saved : result?.report) ?? {};
  const tabs = isSaved ? SAVED_TABS : TABS;
  const tab = chosenTab in tabs ? chosenTab : 'tables';
  const notes = verdict ? [verdict.sentence, ...warningsIn(notices ?? [])] : [];
  const stem = fileName(item.name);
  return (
    <Screen
      title="Normal fit"
      tabs={tabs}
      tab={tab}
      onTab={setTab}
      status={
        <>
          {verdict && <Verdict grade={verdict.good ? 'good' : 'bad'}>{verdict.sentence}</Verdict>}
          <JobStatus jobs={[info, job, loaded]} />
        </>
      }
      settings={
        <>
          {info.value && !isSaved && <FitSettings item={item} info={info.value} report={result?.report} />}
          {fit && settings && <FitExports item={item} settings={settings} />}
        </>
      }
    >
      {awaitsAnswer(item) && <Question item={item} />}
      {tab === 'figure' && figure && (
        <FigureView
          figure={figure}
          name={`${stem}_fit`}
          onPick={(keys) => setPicked(figure.keys === picked || !keys.length ? undefined : keys)}
        />
      )}
      {tab === 'tables' && fit && (
        <>
          <TableView caption="Correlations, rms and mean" table={correlationTable(fit, notes)} />
          <TableView caption="Eigenmodes" table={eigenmodeTable(fit, verdict?.good ? [] : notes)} />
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
          <TableView caption="Panels" table={panelTable(result.view.panels, Boolean(view.paperLevels), notes)} />
        </>
      )}
      {tab === 'pair' && fit && settings && <PairTab item={item} settings={settings} fit={fit} stamps={stamps} />}
    </Screen>
  );
}
