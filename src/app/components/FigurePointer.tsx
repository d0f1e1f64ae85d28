import { type PointerEvent, useState } from 'react';
import { type Panel, type Scale, valueAt } from '../../api/figures';

export interface PointerActions {
  /** A drag: the new range of each parameter. */
  onZoom?: (ranges: [key: string, range: [number, number]][]) => void;
  /** A click: the panel's parameters. */
  onPick?: (keys: string[]) => void;
}

interface Point {
  x: number;
  y: number;
}

/** A drag shorter than this, in pixels, is a click. */
const SLOP = 5;

function readout(scale: Scale, fraction: number): string {
  const value = valueAt(scale, fraction);
  const step = Math.abs(valueAt(scale, fraction + 0.002) - value);
  return `${scale.name} = ${+value.toPrecision(Math.max(2, Math.min(15, 1 + Math.ceil(Math.log10(Math.abs(value) / step)) || 2)))}`;
}

/** Lies over a figure. Reads true values under the pointer, and turns drags and clicks into parameters. */
export function FigurePointer({ panels, scale, onZoom, onPick }: PointerActions & { panels: Panel[]; scale: number }) {
  const [point, setPoint] = useState<Point>();
  const [start, setStart] = useState<Point>();
  const locate = ({ clientX, clientY, currentTarget }: PointerEvent): Point => {
    const { left, top } = currentTarget.getBoundingClientRect();
    return { x: (clientX - left) / scale, y: (clientY - top) / scale };
  };
  const panelAt = ({ x, y }: Point) =>
    panels.find(({ left, top, width, height }) => x >= left && x <= left + width && y >= top && y <= top + height);
  const anchor = start ?? point;
  const panel = anchor && panelAt(anchor);
  const fractions = ({ x, y }: Point, { left, top, width, height }: Panel) =>
    [(x - left) / width, 1 - (y - top) / height].map((share) => Math.max(0, Math.min(1, share)));

  function release(event: PointerEvent): void {
    const end = locate(event);
    setStart(undefined);
    if (!start || !panel) return;
    const [from, to] = [fractions(start, panel), fractions(end, panel)];
    const moved = [end.x - start.x, end.y - start.y].map((length) => Math.abs(length) * scale > SLOP);
    const ranges = [panel.x, panel.y].flatMap((axis, k): [string, [number, number]][] =>
      axis?.key && moved[k] && from[k] !== to[k]
        ? [[axis.key, [valueAt(axis, Math.min(from[k], to[k])), valueAt(axis, Math.max(from[k], to[k]))]]]
        : [],
    );
    if (ranges.length) onZoom?.(ranges);
    else if (!moved.includes(true)) onPick?.([panel.x.key, panel.y?.key].filter((key) => key !== undefined));
  }

  const [across, up] = panel && point ? fractions(point, panel) : [];
  return (
    <div
      className="figure-pointer"
      style={{ cursor: panel ? 'crosshair' : undefined }}
      onPointerMove={(event) => setPoint(locate(event))}
      onPointerLeave={() => setPoint(undefined)}
      onPointerDown={(event) => {
        if (event.button !== 0 || !(onZoom ?? onPick)) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setStart(locate(event));
      }}
      onPointerUp={release}
    >
      {start && point && panel && onZoom && (
        <div
          className="figure-selection"
          style={{
            left: scale * Math.min(start.x, point.x),
            width: scale * Math.abs(point.x - start.x),
            top: scale * (panel.y ? Math.min(start.y, point.y) : panel.top),
            height: scale * (panel.y ? Math.abs(point.y - start.y) : panel.height),
          }}
        />
      )}
      {panel && point && (
        <div className="figure-readout" role="tooltip" style={{ left: scale * point.x, top: scale * point.y }}>
          <div>{readout(panel.x, across)}</div>
          {panel.y && <div>{readout(panel.y, up)}</div>}
        </div>
      )}
    </div>
  );
}
