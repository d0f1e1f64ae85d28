import type { Box } from './scene';

/** For each side: which coordinate it limits, where, and which way is inside. */
const sidesOf = ({ left, top, width, height }: Box) => [
  [0, left, 1],
  [0, left + width, -1],
  [1, top, 1],
  [1, top + height, -1],
];

/** Sutherland–Hodgman against one side. A ring runs along the side where it was outside; a line breaks there, with a pair of NaN. */
function clipSide(points: readonly number[], [axis, limit, sign]: number[], closed: boolean): readonly number[] {
  const depth = (p: number) => sign * (points[p + axis] - limit);
  let outside = false;
  for (let p = 0; p < points.length && !outside; p += 2) outside = depth(p) < 0;
  if (!outside) return points;
  const result: number[] = [];
  for (let p = 0, q = closed ? points.length - 2 : 0; p < points.length; q = p, p += 2) {
    if (depth(p) * depth(q) < 0) {
      const share = depth(q) / (depth(q) - depth(p));
      result.push(points[q] + share * (points[p] - points[q]), points[q + 1] + share * (points[p + 1] - points[q + 1]));
    }
    if (depth(p) >= 0) result.push(points[p], points[p + 1]);
    else if (!closed && result.length && !Number.isNaN(result[result.length - 1])) result.push(Number.NaN, Number.NaN);
  }
  return result;
}

/** x, y pairs, cut to the box. */
export const clip = (points: readonly number[], box: Box, closed: boolean) =>
  sidesOf(box).reduce((clipped, side) => clipSide(clipped, side, closed), points);
