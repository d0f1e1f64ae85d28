import type { Cut } from '../formula/cut';
import type { Expression } from '../formula/expression';
import type { Notice } from '../notices/notice';
import type { Need, Prediction } from '../theory/theory';
import type { Noise } from './bandpowers/noise';
import type { Term } from './bandpowers/terms';
import type { Prior } from './prior';

/** What is known of a nuisance parameter, apart from its Gaussian prior. */
export interface NuisanceHint {
  lower?: number;
  upper?: number;
  start?: number;
  step?: number;
  label?: string;
}

/** −ln L as one formula, whose derivatives are symbolic. */
export interface FormulaTerm {
  kind: 'formula';
  penalty: Expression;
  /** Measurements, if twice the penalty is their χ². */
  points?: number;
  cuts?: Cut[];
}

/** Where the data are many: a model that is a sum of binned shapes, under dense noise. */
export interface BandTerm {
  kind: 'bands';
  terms: Term[];
  noise: Noise;
  bins: { spectrum: string; type: string; ell: number }[];
}

/** Plain data, which pass to workers. */
export type LikelihoodTerm = FormulaTerm | BandTerm;

export interface Likelihood {
  name: string;
  /** The names that it reads. Those that are not the model's are its own, unless they are `shared`. */
  parameters: string[];
  shared?: string[];
  hints?: ReadonlyMap<string, NuisanceHint>;
  priors?: Prior[];
  /** Quantities whose priors are inside it, and cannot be taken out. */
  constrains?: string[];
  notices?: Notice[];
  needs: Need[];
  term(prediction: Prediction): LikelihoodTerm;
}
