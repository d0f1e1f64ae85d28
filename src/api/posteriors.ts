// The figure of one or more runs. It only asks other requests, so the runs may be held in different workers.
import type { Densities } from '../core/chains/analysis';
import { InputError } from '../core/errors';
import type { PosteriorFigure } from '../core/figures/posteriors';
import { stampsFor } from '../core/figures/stamps';
import { provenanceText } from '../core/provenance/describe';
import type { RunInfo } from './answers/runs';
import { keysToPlot, usualStyle } from './choices';
import { parseRequest, type Request } from './requests';
import type { Ask } from './session';

export interface Posteriors {
  /** The keys that are chosen, of which a layout may show fewer. */
  chosen: string[];
  /** Those that could be drawn, each with its place among the layers that were asked for. */
  runs: { place: number; info: RunInfo; densities: Densities }[];
  /** Why the others could not. */
  faults: string[];
  figure?: PosteriorFigure;
}

export async function posteriorsOf(request: Request<'posteriors'>, ask: Ask): Promise<Posteriors> {
  const { layers, figure: choice } = parseRequest(request);
  const { layout, titles, axes, colourBy } = choice;
  const described = await Promise.allSettled(layers.map(({ run }) => ask({ kind: 'describe', run })));
  const faults = described.flatMap((outcome) => {
    if (outcome.status === 'fulfilled') return [];
    if (outcome.reason instanceof InputError) return outcome.reason.message;
    throw outcome.reason;
  });
  const loaded = described.flatMap((outcome, place) =>
    outcome.status === 'fulfilled' ? { place, info: outcome.value } : [],
  );
  const chosen = keysToPlot(
    choice.keys,
    loaded.map(({ info }) => info.parameters),
  );
  const keys = layout === 'pair' ? chosen.slice(0, 2) : chosen;
  const levels = layout === 'grid' ? undefined : choice.levels;
  const runs = await Promise.all(
    loaded.map(async ({ place, info }) => ({
      place,
      info,
      densities: await ask({ kind: 'densities', run: layers[place].run, keys, levels }),
    })),
  );
  if (runs.length === 0) return { chosen, runs, faults };

  const isColoured = layout === 'pair' && colourBy !== undefined;
  const styled = runs.map(({ place, densities }) => {
    const {
      run,
      name = run.source.name,
      colour = usualStyle(place).colour,
      filled = usualStyle(place).filled,
      dash,
    } = layers[place];
    return { name, colour, filled, dash, densities };
  });
  const figure: PosteriorFigure = {
    kind: 'posteriors',
    layout,
    titles,
    axes,
    keys,
    layers: styled,
    scatter: isColoured
      ? await ask({ kind: 'scatter', run: layers[runs[0].place].run, keys: [...keys, colourBy] })
      : undefined,
    stamps: stampsFor(runs.flatMap(({ info }) => info.notices)),
    sources: runs.flatMap(({ info }, k) => [`${styled[k].name}:`, ...provenanceText(info.provenance)]),
  };
  return { chosen, runs, faults, figure };
}
