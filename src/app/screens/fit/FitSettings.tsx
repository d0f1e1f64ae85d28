import type { RunInfo } from '../../../api/answers/runs';
import { chosenFit, spaceOf } from '../../../api/choices';
import { PUBLISHED_MAPS } from '../../../api/content';
import type { FitReport } from '../../../api/parameters';
import { quoteName } from '../../../api/parameters';
import type { Item } from '../../../api/workspace';
import { FormulaField } from '../../components/FormulaField';
import { Check, Section, Select } from '../../components/fields';
import { ParameterPicker } from '../../components/ParameterPicker';
import { Result } from '../../components/Result';
import { changeItem } from '../../workspace/store';

const OWN_MAPS = { none: 'None', auto: 'Automatic', typed: 'Typed formulas' };

function Method({ report: { fit, changes, inflation, gain } }: { report: FitReport }) {
  const last = changes.at(-1);
  return (
    <ul className="notices">
      {last !== undefined && (
        <li>
          {changes.length} rounds of pairwise fits, the last changing the covariance by {(100 * last).toFixed(2)}%.
          {inflation > 0 && ` The first needed ${+(100 * inflation).toPrecision(2)}% added to its diagonal.`}
        </li>
      )}
      {fit.method === 'cut-gaussian' && (
        <li>
          The prior cuts into that Gaussian, so it was refitted as a cut one, of which {Math.round(100 * fit.kept)}% is
          kept.
        </li>
      )}
      {fit.method === 'pairwise' && fit.kept < 0.99 && (
        <li className="warning">
          The prior cuts {Math.round(100 - 100 * fit.kept)}% of this Gaussian away, which biases a pairwise fit.
        </li>
      )}
      {Math.abs(gain.mean) > 0 && (
        <li>
          On held-out rows it gains {gain.mean.toFixed(3)} ± {gain.error.toFixed(3)} in ln density per sample over a
          plain Gaussian.
        </li>
      )}
    </ul>
  );
}

export function FitSettings({
  item,
  info,
  report,
  old,
}: {
  item: Item;
  info: RunInfo;
  report?: FitReport;
  old: boolean;
}) {
  const set = (edit: Item['fit']) => changeItem(item.id, ({ fit }) => ({ fit: { ...fit, ...edit } }));
  const { map, parameters, formulas = [] } = chosenFit(item.fit, info.parameters);
  const choices = info.parameters.filter(({ fixed }) => !fixed).map(({ name, label }) => ({ key: name, name, label }));
  const names = choices.map(({ name }) => name);
  const published = PUBLISHED_MAPS.filter(({ suits }) => suits(info.parameters));
  const setFormula = (k: number, text: string) =>
    set({ formulas: text ? formulas.toSpliced(k, 1, text) : formulas.toSpliced(k, 1) });
  return (
    <>
      <Section title="Normal parameters">
        <Select
          label="Map"
          value={map}
          options={[...Object.entries(OWN_MAPS), ...published.map(({ id, title }) => [id, title] as const)]}
          onChange={(choice) =>
            set({
              map: choice,
              space: undefined,
              formulas: choice === 'typed' ? (item.fit.formulas ?? parameters.map(quoteName)) : item.fit.formulas,
            })
          }
        />
        {(map === 'none' || map === 'auto') && (
          <ParameterPicker choices={choices} chosen={parameters} onChange={(choice) => set({ parameters: choice })} />
        )}
        {map === 'typed' &&
          [...formulas, ''].map((text, k) => (
            <FormulaField
              key={k}
              live
              label={`Normal parameter ${k + 1}`}
              placeholder={text ? undefined : 'add another'}
              value={text}
              names={names}
              onChange={(choice) => setFormula(k, choice)}
            />
          ))}
        <Check
          label="Pairwise fit only, as in the paper"
          checked={Boolean(item.fit.pairwiseOnly)}
          onChange={(pairwiseOnly) => set({ pairwiseOnly })}
        />
        <Result old={old}>{report && <Method report={report} />}</Result>
      </Section>
      <Section title="Figure">
        {report && report.fit.map.forward.length > 0 && (
          <Select
            label="Show"
            value={spaceOf(item.fit, report.fit)}
            options={{ normal: 'Normal parameters', original: 'Original parameters' }}
            onChange={(space) => set({ space })}
          />
        )}
        <Select
          label="Layout"
          value={item.fit.layout ?? 'triangle'}
          options={{ triangle: 'Triangle', grid: '1D grid' }}
          onChange={(layout) => set({ layout })}
        />
        <Select
          label="Contours"
          value={item.fit.paperLevels ? 'paper' : 'usual'}
          options={{ usual: '68% and 95%', paper: 'Δχ² = 2.3 and 6.17' }}
          onChange={(choice) => set({ paperLevels: choice === 'paper' })}
        />
        <p className="hint">
          Shading is the fit; lines are the chain. A coloured corner marks a panel that fits poorly.
        </p>
      </Section>
    </>
  );
}
