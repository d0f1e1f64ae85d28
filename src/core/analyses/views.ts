// What a workspace shows. The page and `normalite run` both go through these, so they draw the same.
import type { Densities, Summary } from '../chains/analysis';
import { type ContourLevels, STANDARD_LEVELS } from '../chains/contours';
import { keyOf } from '../chains/quantities';
import type { Notice } from '../errors';
import type { Layer } from '../figures/posterior-axes';
import type { Scatter } from '../figures/posterior-panels';
import type { PosteriorFigure } from '../figures/posteriors';
import { stampsFor } from '../figures/stamps';
import type { Item, Workspace } from '../formats/workspace';
import { RECIPE_SIZE } from '../likelihoods/chu-recipe';
import type { NormalFit } from '../normal/fit';
import { isPaperChain } from '../normal/paper-maps';
import type { Verdict } from '../normal/verdict';
import type { DataInfo } from './data-session';
import type { FitSettings, FitView } from './fitting';

const FIRST_CHOICE = 6;
const PAPER_LEVELS: ContourLevels = { kind: 'chi2', values: [2.3, 6.17] };

const varying = (parameters: readonly Summary[]) => parameters.filter(({ fixed }) => !fixed);

/** The cosmological parameters that were sampled or, if there are few, the first sampled ones. */
export function leadingParameters(parameters: readonly Summary[]): Summary[] {
  const sampled = varying(parameters).filter(({ derived, missing }) => !derived && !missing);
  const known = sampled.filter(({ quantity }) => quantity);
  if (isPaperChain(parameters)) return sampled.slice(0, FIRST_CHOICE);
  return known.length >= 3
    ? known.slice(0, FIRST_CHOICE + 1)
    : (sampled.length ? sampled : varying(parameters)).slice(0, FIRST_CHOICE);
}

/** The user's choice, as far as some run has it. Otherwise one run's leading parameters, or those that all the runs share. */
export function keysToPlot(chosen: readonly string[] | undefined, runs: readonly (readonly Summary[])[]): string[] {
  const keys = runs.map((parameters) => new Set(varying(parameters).map(keyOf)));
  // A choice may be stored by name, from before the parameter was known as a quantity.
  const keyFor = (key: string) =>
    keys.some((own) => own.has(key))
      ? [key]
      : varying(runs.flat())
          .filter(({ name }) => name === key)
          .slice(0, 1)
          .map(keyOf);
  const kept = chosen && [...new Set(chosen.flatMap(keyFor))];
  if (kept && (kept.length || chosen?.length === 0)) return kept;
  const leading = [...new Set(runs.flatMap((parameters) => leadingParameters(parameters).map(keyOf)))];
  const usual = ['sigma8', 'H0', 'omegam'];
  const shared = [...new Set([...leading, ...usual])].filter((key) => keys.every((own) => own.has(key)));
  return (shared.length >= 2 ? shared : leading).slice(
    0,
    Math.max(FIRST_CHOICE, runs.length === 1 ? leading.length : 0),
  );
}

/** The keys whose densities a figure needs, and its contour levels if it has contours. */
export function densitiesWanted({ layout, levels }: Workspace['figure'], keys: readonly string[]) {
  const contours: ContourLevels = { kind: 'probability', values: levels.toSorted((a, b) => a - b) };
  return { keys: layout === 'pair' ? keys.slice(0, 2) : [...keys], levels: layout === 'grid' ? undefined : contours };
}

export const isRun = ({ source }: Item) => source.kind !== 'data';

export interface ShownRun {
  item: Omit<Layer, 'densities'>;
  densities: Densities;
  notices: Notice[];
}

export function exploreFigure(
  { layout, titles, axes }: Workspace['figure'],
  keys: string[],
  runs: readonly ShownRun[],
  scatter?: Scatter,
): PosteriorFigure {
  const layers = runs.map(({ item: { name, colour, filled, dash }, densities }) => ({
    name,
    colour,
    filled,
    dash,
    densities,
  }));
  return {
    kind: 'posteriors',
    layout,
    titles,
    axes,
    keys,
    layers,
    scatter,
    stamps: stampsFor(runs.flatMap(({ notices }) => notices)),
  };
}

/** The paper's map for a chain of the paper's model, and otherwise none. */
export function fitSettingsOf(
  { map, parameters: chosen, formulas, pairwiseOnly }: Item['fit'],
  parameters: readonly Summary[],
): FitSettings {
  const names =
    chosen?.filter((name) => parameters.some((own) => own.name === name)) ??
    leadingParameters(parameters).map(({ name }) => name);
  const kind = map ?? (isPaperChain(parameters) ? 'chu2003' : 'none');
  return { map: kind, parameters: names, formulas: kind === 'typed' ? formulas : undefined, pairwiseOnly };
}

/** The automatic map's own parameters say little, so its fit is shown in the original ones. */
export const spaceOf = ({ space }: Item['fit'], { map }: NormalFit) =>
  space ?? (map.kind === 'auto' ? 'original' : 'normal');

export function fitViewWanted(choice: Item['fit'], fit: NormalFit) {
  const names = (spaceOf(choice, fit) === 'normal' ? fit.map.normal : fit.map.parameters).map(({ name }) => name);
  return { names, levels: choice.paperLevels ? PAPER_LEVELS : STANDARD_LEVELS };
}

export const fitStamps = (verdict: Verdict, notices: readonly Notice[]) => [
  ...stampsFor(notices),
  ...(verdict.good ? [] : [verdict.sentence.replace(/:.*/, '')]),
];

/** The fit as shading and the chain as contours. */
export function fitFigure(
  { name, colour, fit: { layout = 'triangle' } }: Pick<Item, 'name' | 'colour' | 'fit'>,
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

export const warningsIn = (notices: readonly Notice[]) =>
  notices.filter(({ level }) => level === 'warning').map(({ text }) => text);

/** What identifies an item's data, and the part of it that is used. */
export type DataKey = Pick<Item, 'drop' | 'source' | 'variant' | 'hints'>;

export const dataKey = ({ drop, source, variant, hints }: DataKey): DataKey => ({ drop, source, variant, hints });

export type SampleRequest = Workspace['sample'] & { items: DataKey[]; steps?: number };

export function sampleRequest({ sample, items }: Workspace): SampleRequest {
  return { ...sample, items: items.filter(({ sampled }) => sampled).map(dataKey) };
}

export const hasWholeRecipe = (infos: readonly DataInfo[]) =>
  new Set(infos.filter(({ inRecipe }) => inRecipe).map(({ identity }) => identity)).size === RECIPE_SIZE;

/** Which of the data sets that came together to sample: the paper's six if all are there, and one of any two that share a sky. */
export function usualChoice(infos: readonly DataInfo[]): boolean[] {
  const candidates = hasWholeRecipe(infos) ? infos.filter(({ inRecipe }) => inRecipe) : infos;
  const ranked = candidates.toSorted((a, b) => Number(b.inRecipe) - Number(a.inRecipe) || b.points - a.points);
  return infos.map((own) => ranked.find(({ identity }) => identity === own.identity) === own);
}

/** A name that is safe as part of a file's name on any system. */
export const fileName = (name: string) =>
  name
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replaceAll('Λ', 'L')
    .replace(/[^\w+-]+/g, '_')
    .replace(/^[_-]+|_+$/g, '')
    .slice(0, 80) || 'run';
