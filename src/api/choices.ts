// What is chosen where the user has not said. Every shell gets these defaults.

import { nativeMap, RECIPE } from '../content/presets';
import type { Summary } from '../core/chains/analysis';
import { indexOf } from '../core/chains/chain';
import { keyOf } from '../core/chains/quantities';
import { InputError } from '../core/errors';
import type { NormalFit } from '../core/normal/fit';
import { sharedObservation } from '../core/provenance/observation';
import type { DataInfo } from './answers/open-data';
import { FitChoice } from './inputs';

const FIRST_CHOICE = 6;
const MOST_FILLED = 3;

const varying = (parameters: readonly Summary[]) => parameters.filter(({ fixed }) => !fixed);

/** The cosmological parameters that were sampled or, if there are few, the first sampled ones. */
export function leadingParameters(parameters: readonly Summary[]): Summary[] {
  const sampled = varying(parameters).filter(({ derived, missing }) => !derived && !missing);
  const known = sampled.filter(({ quantity }) => quantity);
  if (nativeMap(parameters)) return sampled.slice(0, FIRST_CHOICE);
  return known.length >= 3
    ? known.slice(0, FIRST_CHOICE + 1)
    : (sampled.length ? sampled : varying(parameters)).slice(0, FIRST_CHOICE);
}

/** The user's choice, as far as some run has it. Otherwise one run's leading parameters, or those that all the runs share. */
export function keysToPlot(chosen: readonly string[] | undefined, runs: readonly (readonly Summary[])[]): string[] {
  const keys = runs.map((parameters) => new Set(varying(parameters).map(keyOf)));
  // A choice may be stored by name, from before the parameter was known as a quantity.
  const keyFor = (key: string) =>
    keys.some((candidate) => candidate.has(key))
      ? [key]
      : varying(runs.flat())
          .filter(({ name }) => name === key)
          .slice(0, 1)
          .map(keyOf);
  const kept = chosen && [...new Set(chosen.flatMap(keyFor))];
  if (kept && (kept.length || chosen?.length === 0)) return kept;
  const leading = [...new Set(runs.flatMap((parameters) => leadingParameters(parameters).map(keyOf)))];
  const usual = ['sigma8', 'H0', 'omegam'];
  const shared = [...new Set([...leading, ...usual])].filter((key) => keys.every((candidate) => candidate.has(key)));
  return (shared.length >= 2 ? shared : leading).slice(
    0,
    Math.max(FIRST_CHOICE, runs.length === 1 ? leading.length : 0),
  );
}

/** The key of the parameter that has this name in some run, or else this key. */
export function keyNamed(name: string, parameters: readonly Summary[]): string {
  const byKey = parameters.some((parameter) => parameter.name === name)
    ? undefined
    : parameters.find((parameter) => keyOf(parameter) === name);
  const key = keyOf(byKey ?? parameters[indexOf({ parameters: [...parameters] }, name)]);
  if (parameters.every((parameter) => keyOf(parameter) !== key || parameter.fixed))
    throw new InputError(`${name} is fixed, so it cannot be plotted`);
  return key;
}

/** For the run at this place in a figure. */
export const usualStyle = (place: number) => ({ colour: place, filled: place < MOST_FILLED });

export interface ChosenFit extends Pick<FitChoice, 'formulas' | 'pairwiseOnly'> {
  map: string;
  parameters: string[];
}

/** With nothing chosen, a chain gets the map that its model was published with, or none. */
export function chosenFit(
  { map, parameters: chosen, formulas, pairwiseOnly }: FitChoice,
  parameters: readonly Summary[],
): ChosenFit {
  const names =
    chosen?.filter((wanted) => parameters.some(({ name }) => name === wanted)) ??
    leadingParameters(parameters).map(({ name }) => name);
  const kind = map ?? (formulas ? 'typed' : chosen ? 'none' : (nativeMap(parameters)?.id ?? 'none'));
  return { map: kind, parameters: names, formulas: kind === 'typed' ? formulas : undefined, pairwiseOnly };
}

/** The automatic map's own parameters say little, so its fit is shown in the original ones. */
export const spaceOf = ({ space }: FitChoice, { map }: NormalFit) =>
  space ?? (map.kind === 'auto' ? 'original' : 'normal');

export const hasWholeRecipe = (infos: readonly DataInfo[]) =>
  new Set(infos.flatMap(({ place }) => place ?? [])).size === RECIPE.size;

export const overlap = (a: DataInfo, b: DataInfo) =>
  sharedObservation(a.record.observations, b.record.observations) !== undefined;

/** Which of the data sets that came together to use: a paper's own if all are there, and the fullest of any that overlap. */
export function usualChoice(infos: readonly DataInfo[]): boolean[] {
  const inRecipe = ({ place }: DataInfo) => place !== undefined;
  const candidates = hasWholeRecipe(infos) ? infos.filter(inRecipe) : infos;
  const chosen: DataInfo[] = [];
  for (const info of candidates.toSorted((a, b) => Number(inRecipe(b)) - Number(inRecipe(a)) || b.points - a.points))
    if (!chosen.some((other) => overlap(info, other))) chosen.push(info);
  return infos.map((info) => chosen.includes(info));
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
