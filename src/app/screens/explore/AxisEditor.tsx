import { Fragment, useState } from 'react';
import { type AxisSettings, type PosteriorFigure, posteriorAxes } from '../../../api/figures';
import { axesInForce, shownIn, type Workspace } from '../../../api/workspace';
import { Check, NumberField, RangeFields, Section, Select, TextField } from '../../components/fields';
import { change, useWorkspace } from '../../workspace/store';

/** With the workspace's settings, and not the figure's own, which lag behind while it is computed. */
const axesOf = ({ layers, keys }: PosteriorFigure, workspace: Workspace) =>
  posteriorAxes(layers, keys, axesInForce(workspace));

/** The settings are then in the axis's present unit, and for the runs that are drawn. */
export function changeAxes(figure: PosteriorFigure, edits: readonly [key: string, edit: AxisSettings][]): void {
  change((workspace) => {
    const [axes, runs] = [axesOf(figure, workspace), shownIn(workspace).map(({ id }) => id)];
    const edited = edits.map(
      ([key, edit]) => [key, { ...axes.find((axis) => axis.key === key)?.settings, ...edit, runs }] as const,
    );
    return { figure: { ...workspace.figure, axes: { ...workspace.figure.axes, ...Object.fromEntries(edited) } } };
  });
}

export function RangeReset({ figure }: { figure: PosteriorFigure }) {
  const zoomed = axesOf(figure, useWorkspace()).filter(
    ({ settings }) => typeof (settings.lower ?? settings.upper) === 'number',
  );
  const reset = () =>
    changeAxes(
      figure,
      zoomed.map(({ key }) => [key, { lower: undefined, upper: undefined }]),
    );
  return (
    zoomed.length > 0 && (
      <button type="button" onClick={reset}>
        Reset the ranges
      </button>
    )
  );
}

export function AxisEditor({ figure }: { figure: PosteriorFigure }) {
  const [picked, setPicked] = useState('');
  const axes = axesOf(figure, useWorkspace());
  const axis = axes.find(({ key }) => key === picked) ?? axes[0];
  if (!axis) return null;
  const { key, settings, range, tex } = axis;
  const set = (edit: AxisSettings) => changeAxes(figure, [[key, edit]]);
  return (
    <Section title="Axes" open={false}>
      <Select
        label="Axis"
        value={key}
        options={axes.map((other) => [other.key, other.name] as const)}
        onChange={setPicked}
      />
      <Fragment key={key}>
        <RangeFields
          range={settings}
          placeholders={[range[0].toPrecision(4), range[1].toPrecision(4)]}
          onChange={set}
        />
        <TextField
          label="Axis label"
          value={settings.label ?? ''}
          placeholder={tex}
          onChange={(label) => set({ label })}
        />
        <NumberField
          label="True value"
          value={settings.marker}
          placeholder="draws a line"
          onChange={(marker) => set({ marker })}
        />
      </Fragment>
      <Check label="Logarithmic" checked={Boolean(settings.log)} onChange={(log) => set({ log })} />
    </Section>
  );
}
