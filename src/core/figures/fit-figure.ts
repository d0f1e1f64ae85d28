import { keyOf } from '../chains/quantities';
import type { FitView } from '../normal/comparison';
import type { Verdict } from '../normal/verdict';
import type { Notice } from '../notices/notice';
import type { PosteriorFigure } from './posteriors';
import { stampsFor } from './stamps';

export const fitStamps = ({ stamp }: Verdict, notices: readonly Notice[]) => [
  ...stampsFor(notices),
  ...(stamp ? [stamp] : []),
];

interface Style {
  /** The chain's. */
  name: string;
  colour: number;
  layout?: PosteriorFigure['layout'];
}

/** The fit as shading and the chain as contours. */
export function fitFigure(
  { name, colour, layout = 'triangle' }: Style,
  { chain, fit, panels }: FitView,
  stamps: string[],
): PosteriorFigure {
  const keyByName = new Map(chain.axes.map(({ parameter }) => [parameter.name, keyOf(parameter)]));
  return {
    kind: 'posteriors',
    layout,
    keys: [...keyByName.values()],
    layers: [
      { name: 'Normal fit', colour, filled: true, dash: 'solid', densities: fit },
      { name, colour: 'ink', filled: false, dash: 'solid', densities: chain },
    ],
    flagged: panels.filter(({ poor }) => poor).map(({ x, y }) => [keyByName.get(x) ?? x, keyByName.get(y) ?? y]),
    stamps,
  };
}
