import { textTex } from '../chains/labels';
import { range } from '../numerics/matrix';
import { chooseTicks, titleWithPower } from './axes';
import { type Canvas, LAYERS } from './canvas';
import type { Box, Scale, Style } from './scene';

export interface LegendEntry {
  tex: string;
  /** Drawn one over the other: fills as a patch, strokes as a line. */
  styles: Style[];
  marker?: boolean;
}

const SWATCH = 1.9;
const ROW = 1.5;

function drawEntry(
  canvas: Canvas,
  { tex, styles, marker }: LegendEntry,
  left: number,
  middle: number,
  size: number,
  fit: number,
): void {
  for (const sample of styles) {
    const style = { ...sample, role: 'legend', layer: LAYERS.over + (sample.fill ? 0 : 1) };
    if (marker) canvas.dot(style, left + 0.75 * size, middle, 0.22 * size);
    else if (style.fill)
      canvas.rectangle(style, { left, top: middle - 0.36 * size, width: 1.5 * size, height: 0.72 * size });
    else canvas.path(style, [left, middle, left + 1.5 * size, middle]);
  }
  canvas.text(tex, left + SWATCH * size, middle, { size, align: [0, 0.5], fit });
}

/** One entry a line, against the right edge and no wider than `room`. Returns its height. */
export function legendColumn(
  canvas: Canvas,
  entries: readonly LegendEntry[],
  right: number,
  top: number,
  room: number,
  size: number,
): number {
  const width = Math.min(room - SWATCH * size, Math.max(0, ...entries.map(({ tex }) => canvas.widthOf(tex, size))));
  entries.forEach((entry, k) =>
    drawEntry(canvas, entry, right - width - SWATCH * size, top + (k + 0.5) * ROW * size, size, width),
  );
  return entries.length * ROW * size;
}

/** Entries side by side, wrapping at `room`. Returns its height. */
export function legendRows(
  canvas: Canvas,
  entries: readonly LegendEntry[],
  left: number,
  top: number,
  room: number,
  size: number,
): number {
  let [x, line] = [0, 0];
  for (const entry of entries) {
    const width = Math.min(room, canvas.widthOf(entry.tex, size) + SWATCH * size);
    if (x > 0 && x + width > room) [x, line] = [0, line + 1];
    drawEntry(canvas, entry, left + x, top + (line + 0.5) * ROW * size, size, room - SWATCH * size);
    x += width + 1.4 * size;
  }
  return entries.length ? (line + 1) * ROW * size + 0.3 * size : 0;
}

export const COLOUR_STEPS = 24;

/** An upright colour bar, with its labels and title to its right. It needs six ems beside the box. */
export function colourBar(
  canvas: Canvas,
  box: Box,
  scale: Scale,
  tex: string,
  colourAt: (share: number) => string,
  size: number,
): void {
  for (const k of range(0, COLOUR_STEPS)) {
    const height = box.height / COLOUR_STEPS;
    const cell = { ...box, top: box.top + box.height - (k + 1) * height, height: height + (k ? 0.5 : 0) };
    canvas.rectangle({ role: 'colour bar', layer: LAYERS.over, fill: colourAt((k + 0.5) / COLOUR_STEPS) }, cell);
  }
  const ticks = chooseTicks(scale, box.height, () => size, size, size / 2, 7);
  const right = box.left + box.width;
  for (const { at, tex: label } of ticks.major)
    if (label)
      canvas.text(label, right + 0.4 * size, box.top + (1 - at) * box.height, {
        size,
        align: [0, 0.5],
        fit: 3.4 * size,
      });
  canvas.text(titleWithPower(tex, ticks), right + 4.5 * size, box.top + box.height / 2, {
    size: 1.1 * size,
    align: [0.5, 0],
    angle: 90,
    fit: box.height,
  });
}

/** Stamps go under the figure. Returns their height. */
export function drawStamps(
  canvas: Canvas,
  stamps: readonly string[] = [],
  width: number,
  top: number,
  size: number,
): number {
  stamps.forEach((text, k) =>
    canvas.text(textTex(text), width - 6, top + (k + 0.9) * 1.3 * size, {
      size,
      align: [1, 1],
      colour: canvas.theme.alert,
      fit: width - 12,
    }),
  );
  return stamps.length ? (stamps.length * 1.3 + 0.4) * size : 0;
}
