import { group } from 'd3-array';
import { namesIn } from '../../formula/expression';
import { extent } from '../../numerics/matrix';
import { fingerprint, type Observation } from '../../provenance/observation';
import { observationsOf } from '../../provenance/provenance';
import type { Conditions, DataSet } from '../data-set';
import type { Likelihood } from '../likelihood';
import { type BandPowers, binsOf } from './band-powers';
import { bandPowersOf, type Experiment } from './experiment';
import { withinReach } from './log-like';
import { applyCuts } from './selection';
import { isCmb, parametersOf, termsOf } from './terms';

export function bandLikelihood(whole: BandPowers, theory: Conditions['theory']): Likelihood {
  const set = theory ? withinReach(whole, theory.reach) : whole;
  const { name, noise, hints, shared, notices } = set;
  const terms = termsOf(set);
  const priors = [...set.priors, ...(set.samplingPriors ?? [])];
  const bins = binsOf(set).map(({ block, ell }) => ({ spectrum: block.name, type: block.type, ell }));
  return {
    name,
    parameters: [...new Set([...parametersOf(terms), ...namesIn(...priors.flatMap(({ quantities }) => quantities))])],
    shared,
    hints,
    priors,
    notices,
    needs: terms.filter(isCmb).map(({ source, windows }) => ({ kind: 'spectrum', type: source, windows })),
    term: () => ({ kind: 'bands', terms, noise, bins }),
  };
}

/** Band powers are known by the survey that their files name, by their values, and by whatever they were made from. */
function surveysOf({ survey, noise, provenance }: BandPowers): string[] {
  const inherited = provenance ? observationsOf(provenance).map((observation) => observation.survey) : [];
  return [...new Set([...(survey ? [survey] : []), fingerprint(noise.data), ...inherited])];
}

function observed(set: BandPowers, surveys: readonly string[]): Observation[] {
  return [...group(binsOf(set), ({ block }) => block.type)].flatMap(([probe, bins]) => {
    const range = extent(bins.map(({ ell }) => Math.round(ell)));
    return surveys.map((survey) => ({ survey, probe, range }));
  });
}

/** `surveys` and `cuts` are for a part of a larger set. */
export function bandPowerSet(set: BandPowers, surveys = surveysOf(set), cuts?: string[]): DataSet {
  return {
    record: { name: set.name, cuts, observations: observed(set, surveys), from: set.provenance },
    points: set.noise.data.length,
    noun: 'band power',
    notices: set.notices,
    bandPowers: set,
    likelihood: ({ theory }) => bandLikelihood(set, theory),
    cut: (wanted) => bandPowerSet(applyCuts(set, wanted), surveys, [...wanted]),
  };
}

export const experimentSet = (experiment: Experiment): DataSet => ({
  ...bandPowerSet(bandPowersOf(experiment)),
  experiment,
});
