import type { Checkpoint } from '../job';
import type { Notice } from '../notices/notice';
import type { DataRecord } from '../provenance/provenance';
import type { Theory, Values } from '../theory/theory';
import type { BandPowers } from './bandpowers/band-powers';
import type { Experiment } from './bandpowers/experiment';
import type { Likelihood } from './likelihood';

/** What a likelihood is to be used under. */
export interface Conditions {
  /** None if fits are combined in their own parameters. */
  theory?: Pick<Theory, 'model' | 'reach'>;
  /** The model's parameters that the user has fixed. */
  fixed: Values;
  checkpoint: Checkpoint;
}

/** Measurements of any kind, as they were read. */
export interface DataSet {
  /** Its name, and what it observed. */
  record: DataRecord;
  /** How many measurements, and what one is called. */
  points: number;
  noun: string;
  notices: Notice[];
  likelihood(conditions: Conditions): Likelihood | Promise<Likelihood>;
  /** The same with some measurements left out, if it allows that. */
  cut?(cuts: readonly string[]): DataSet;
  /** For the work that only band powers allow. */
  bandPowers?: BandPowers;
  experiment?: Experiment;
}
