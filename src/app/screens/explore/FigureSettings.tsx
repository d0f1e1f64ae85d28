import { useState } from 'react';
import { keysToPlot } from '../../../api/choices';
import { type AxisSettings, LAYOUTS, type PosteriorFigure, posteriorAxes } from '../../../api/figures';
import { keyOf } from '../../../api/parameters';
import type { Posteriors } from '../../../api/posteriors';
import { Check, NumberField, Section, Select, TextField } from '../../components/fields';
import { ParameterPicker } from '../../components/ParameterPicker';
import { changeFigure, useWorkspace } from '../../workspace/store';

const percentages = (text: string) =>
  text
    .split(/[\s,%]+/)
    .filter(Boolean)
    .map(Number);

function AxisEditor({ figure }: { figure: PosteriorFigure }) {
  const [picked, setPicked] = useState('');
  const { axes = {} } = figure;
  const natural = posteriorAxes(figure.layers, figure.keys, {});
  const axis = natural.find(({ key }) => key === picked) ?? natural[0];
  if (!axis) return null;
  const settings = Object.hasOwn(axes, axis.key) ? axes[axis.key] : {};
  const set = (edit: AxisSettings) => changeFigure({ axes: { ...axes, [axis.key]: { ...settings, ...edit } } });
  return (
    <Section title="Axes" open={false}>
      <Select
        label="Axis"
        value={axis.key}
        options={natural.map(({ key, name }) => [key, name] as const)}
        onChange={setPicked}
      />
      <NumberField
        label="From"
        value={settings.lower}
        placeholder={axis.range[0].toPrecision(4)}
        onChange={(lower) => set({ lower })}
      />
      <NumberField
        label="To"
        value={settings.upper}
        placeholder={axis.range[1].toPrecision(4)}
        onChange={(upper) => set({ upper })}
      />
      <TextField
        label="Axis label"
        value={settings.label ?? ''}
        placeholder={axis.tex}
        onChange={(label) => set({ label })}
      />
      <NumberField
        label="True value"
        value={settings.marker}
        placeholder="draws a line"
        onChange={(marker) => set({ marker })}
      />
      <Check label="Logarithmic" checked={Boolean(settings.log)} onChange={(log) => set({ log })} />
    </Section>
  );
}

export function FigureSettings({ posteriors: { runs }, figure }: { posteriors: Posteriors; figure?: PosteriorFigure }) {
  const { keys: wanted, layout, titles, levels, colourBy, axes } = useWorkspace().figure;
  // Not the figure's own, which lag behind while it is computed.
  const chosen = keysToPlot(
    wanted,
    runs.map(({ info }) => info.parameters),
  );
  const all = runs
    .flatMap(({ info }) => info.parameters)
    .filter(({ fixed }) => !fixed)
    .map((parameter) => ({ key: keyOf(parameter), name: parameter.name, label: parameter.label }));
  const choices = [...new Map(all.toReversed().map((choice) => [choice.key, choice])).values()].sort(
    (a, b) => all.indexOf(a) - all.indexOf(b),
  );
  const zoomed = Object.values(axes).some(({ lower, upper }) => typeof (lower ?? upper) === 'number');
  const unzoom = () =>
    changeFigure({
      axes: Object.fromEntries(
        Object.entries(axes).map(([key, stored]) => [key, { ...stored, lower: undefined, upper: undefined }]),
      ),
    });
  if (runs.length === 0) return null;
  return (
    <>
      <Section title="Figure">
        <ParameterPicker choices={choices} chosen={chosen} onChange={(keys) => changeFigure({ keys })} />
        <Select
          label="Layout"
          value={layout}
          options={LAYOUTS}
          onChange={(choice) => changeFigure({ layout: choice })}
        />
        {layout === 'pair' && (
          <Select
            label="Colour by"
            value={colourBy ?? ''}
            options={[['', 'Nothing'], ...choices.map(({ key, name }) => [key, name] as const)]}
            onChange={(key) => changeFigure({ colourBy: key || undefined })}
          />
        )}
        {layout !== 'grid' && (
          <TextField
            label="Contours (%)"
            value={levels.map((level) => +(100 * level).toPrecision(6)).join(', ')}
            check={(text) =>
              percentages(text).length > 0 &&
              percentages(text).length <= 4 &&
              percentages(text).every((percent) => percent >= 1 && percent <= 99.9)
                ? undefined
                : 'Give up to four percentages, from 1 to 99.9.'
            }
            onChange={(text) => changeFigure({ levels: percentages(text).map((percent) => percent / 100) })}
          />
        )}
        {layout !== 'pair' && (
          <Check
            label="Quote 68% limits over the curves"
            checked={titles}
            onChange={(choice) => changeFigure({ titles: choice })}
          />
        )}
        {zoomed && (
          <button type="button" onClick={unzoom}>
            Reset the ranges
          </button>
        )}
      </Section>
      {figure && <AxisEditor figure={figure} />}
    </>
  );
}
