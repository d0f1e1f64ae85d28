import { group } from 'd3-array';
import { keysToPlot } from '../../../api/choices';
import { LAYOUTS, type PosteriorFigure } from '../../../api/figures';
import { keyOf } from '../../../api/parameters';
import type { Posteriors } from '../../../api/posteriors';
import { Check, Section, Select, TextField } from '../../components/fields';
import { ParameterPicker } from '../../components/ParameterPicker';
import { changeFigure, useWorkspace } from '../../workspace/store';
import { AxisEditor, RangeReset } from './AxisEditor';

const percentages = (text: string) =>
  text
    .split(/[\s,%]+/)
    .filter(Boolean)
    .map(Number);

export function FigureSettings({ posteriors: { runs }, figure }: { posteriors: Posteriors; figure?: PosteriorFigure }) {
  const { keys: wanted, layout, titles, levels, colourBy } = useWorkspace().figure;
  // Not the figure's own, which lag behind while it is computed.
  const chosen = keysToPlot(
    wanted,
    runs.map(({ info }) => info.parameters),
  );
  const varying = runs.flatMap(({ info }) => info.parameters).filter(({ fixed }) => !fixed);
  const choices = Array.from(group(varying, keyOf), ([key, [{ name, label }, ...others]]) => ({
    key,
    name,
    label,
    aliases: others.flatMap((other) => [other.name, other.label]),
  }));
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
        {figure && <RangeReset figure={figure} />}
      </Section>
      {figure && <AxisEditor figure={figure} />}
    </>
  );
}
