import { range } from '../numerics/matrix';
import { type Canvas, LAYERS } from './canvas';
import { type Box, fractionOf, type Scale } from './scene';

export interface Ticks {
  /** As fractions of the axis. A tick too near an end for its label has none. */
  major: { at: number; tex?: string }[];
  minor: number[];
  /** Labels show the value, less any offset, over 10^power. */
  power: number;
  offset?: string;
}

/** The room that a label takes along its axis. */
export type Room = (tex: string) => number;

const multiplesOf = (step: number, [low, high]: [number, number]) =>
  range(Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9) + 1).map((k) => k * step);

/** An axis this much narrower than its values has its ticks counted from a round number. */
const NARROW = 2e-5;

function offsetOf([low, high]: [number, number]): string | undefined {
  if (high - low > NARROW * Math.abs(low)) return undefined;
  const decade = Math.ceil(Math.log10(high - low));
  return (Math.round((low + high) / 2 / 10 ** decade) * 10 ** decade).toFixed(Math.max(0, Math.min(100, -decade)));
}

/** Candidate sets of ticks, finest first. */
function* linearTicks(scale: Scale, most: number) {
  const offset = offsetOf(scale.range);
  const origin = Number(offset ?? 0);
  const [low, high] = scale.range.map((end) => end - origin);
  const largest = Math.max(Math.abs(low), Math.abs(high));
  // A power of ten must save digits.
  const power = largest < 2e-3 || (largest >= 2e4 && high - low > 100) ? Math.floor(Math.log10(largest)) : 0;
  const first = Math.floor(Math.log10((high - low) / most));
  for (const decade of range(first, first + 3)) {
    for (const [digit, parts] of [
      [1, 5],
      [2, 4],
      [2.5, 5],
      [4, 4],
      [5, 5],
    ]) {
      const step = digit * 10 ** decade;
      const places = Math.min(20, Math.max(0, power - decade + (digit === 2.5 ? 1 : 0)));
      const values = multiplesOf(step, [low, high]);
      const major = values.map((value) => ({
        value: value + origin,
        tex: (value / 10 ** power).toFixed(places).replace(/^-(?=[0.]*$)/, ''),
      }));
      const minor = multiplesOf(step / parts, [low, high]).map((value) => value + origin);
      if (values.length <= most) yield { major, minor, power, offset, awkward: digit === 2.5 || digit === 4 };
    }
  }
}

function* logTicks(scale: Scale, most: number) {
  const [low, high] = scale.range;
  const decades = range(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)) + 1);
  const within = (digits: number[], every = 1) =>
    decades
      .filter((decade) => decade % every === 0)
      .flatMap((decade) => digits.map((digit) => ({ value: digit * 10 ** decade, digit, decade })))
      .filter(({ value }) => value >= low * 0.999 && value <= high * 1.001);
  const plain = low > 5e-4 && high < 2e4;
  const minor = decades.length < 9 ? within(range(1, 10)).map(({ value }) => value) : [];
  for (const ticks of [within([1, 2, 5]), within([1, 3]), ...[1, 2, 3, 5, 10, 50].map((every) => within([1], every))]) {
    const major = ticks.map(({ value, digit, decade }) => ({
      value,
      tex: plain ? `${+value.toPrecision(1)}` : `${digit > 1 ? `${digit}\\!\\times\\!` : ''}10^{${decade}}`,
    }));
    if (major.length <= most) yield { major, minor, power: 0, offset: undefined, awkward: false };
  }
}

/** Round ticks whose labels clear each other, and overhang the axis by no more than `overhang`. */
export function chooseTicks(
  scale: Scale,
  length: number,
  room: Room,
  gap: number,
  overhang: number,
  most: number,
): Ticks {
  const [low, high] = scale.range;
  let best: { ticks: Ticks; score: number } = { ticks: { major: [], minor: [], power: 0 }, score: -1 };
  if (!((high - low) / Math.max(Math.abs(low), Math.abs(high)) > 1e-14)) return best.ticks;
  for (const { major, minor, power, offset, awkward } of (scale.log && high > 6 * low ? logTicks : linearTicks)(
    scale,
    most + 2,
  )) {
    const placed = major.map(({ value, tex }) => {
      const at = fractionOf(scale, value);
      return { at, tex: Math.min(at, 1 - at) * length + overhang >= room(tex) / 2 ? tex : undefined };
    });
    const shown = placed.filter((tick): tick is { at: number; tex: string } => tick.tex !== undefined);
    if (
      shown.length > most ||
      shown.some(
        ({ at, tex }, k) => k > 0 && (at - shown[k - 1].at) * length < (room(tex) + room(shown[k - 1].tex)) / 2 + gap,
      )
    )
      continue;
    const score = shown.length - (awkward ? (shown.length > 2 ? 1.5 : 0.5) : 0);
    if (score > best.score)
      best = { score, ticks: { major: placed, minor: minor.map((value) => fractionOf(scale, value)), power, offset } };
  }
  return best.ticks;
}

export const labelCount = ({ major }: Ticks) => major.filter(({ tex }) => tex).length;

export const widestLabel = (canvas: Canvas, ticks: readonly (Ticks | undefined)[], size: number) =>
  Math.max(0, ...ticks.flatMap((tick) => tick?.major.map(({ tex }) => (tex ? canvas.widthOf(tex, size) : 0)) ?? []));

/** The axis title, with the offset and the power of ten that its ticks leave out. */
export function titleWithPower(tex: string, { power, offset }: Ticks): string {
  const quantity = offset ? `${tex} ${offset.startsWith('-') ? `+ ${offset.slice(1)}` : `- ${offset}`}` : tex;
  return power ? `${quantity}\\ (\\times 10^{${power}})` : quantity;
}

/** A frame with ticks pointing inwards on all sides. */
export function drawFrame(canvas: Canvas, box: Box, x: Ticks | undefined, y: Ticks | undefined, weight = 1): void {
  const style = { role: 'frame', layer: LAYERS.frame, stroke: canvas.theme.ink, width: 0.8 * weight };
  const { left, top, width, height } = box;
  const long = Math.min(5, 0.05 * Math.min(width, height) + 0.6);
  const marks = (ticks?: Ticks) => [
    ...(ticks?.major.map(({ at }) => [at, long]) ?? []),
    ...(Math.min(width, height) > 75 ? (ticks?.minor.map((at) => [at, long / 2]) ?? []) : []),
  ];
  canvas.rectangle(style, box);
  const tick = { ...style, role: 'ticks', width: 0.6 * weight };
  for (const [at, length] of marks(x)) {
    canvas.path(tick, [left + at * width, top + height, left + at * width, top + height - length]);
    canvas.path(tick, [left + at * width, top, left + at * width, top + length]);
  }
  for (const [at, length] of marks(y)) {
    canvas.path(tick, [left, top + (1 - at) * height, left + length, top + (1 - at) * height]);
    canvas.path(tick, [left + width, top + (1 - at) * height, left + width - length, top + (1 - at) * height]);
  }
}

export function labelBottom(canvas: Canvas, box: Box, { major }: Ticks, size: number, upright = false): void {
  for (const { at, tex } of major) {
    if (tex)
      canvas.text(
        tex,
        box.left + at * box.width,
        box.top + box.height + 0.45 * size,
        upright ? { size, align: [1, 0.5], angle: 90 } : { size, align: [0.5, 0] },
      );
  }
}

export function labelLeft(canvas: Canvas, box: Box, { major }: Ticks, size: number): void {
  for (const { at, tex } of major)
    if (tex) canvas.text(tex, box.left - 0.35 * size, box.top + (1 - at) * box.height, { size, align: [1, 0.5] });
}
