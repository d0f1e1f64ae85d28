import { type Parameter, parameter } from '../chains/chain';
import type { Definitions } from '../formula/parse';

/** A parameter with a flat prior between its bounds, a starting value, and a rough width for the first steps. */
export interface FreeParameter extends Parameter {
  start: number;
  step: number;
}

export interface Model {
  id: string;
  title: string;
  /** The id of the model that it extends, or its own. */
  base: string;
  /** The name of a file in public/emulators. */
  emulator: string;
  free: FreeParameter[];
  /** The names of those that its extensions add. */
  extended: string[];
  /** The values of quantities that other models vary. */
  held: Record<string, number>;
  /** Bounds on these are cuts in the prior. */
  derived: Parameter[];
  /** Gives the emulator's inputs, and `amplitude`: 10⁹ A_s e^−2τ. */
  before: Definitions;
  /** Formulas that also read what the emulator derives. */
  after: Definitions;
  /** Samplers walk in these coordinates, each replacing a free parameter, where the posterior is nearer a Gaussian. */
  walk?: { replacing: Record<string, string>; inverse: Definitions };
  /** Edges of the emulator's box that are the model's own priors, as an input's name and `lower` or `upper`. */
  physicalEdges?: string[];
}

/** What follows a plus in a model's id. */
export interface Extension {
  id: string;
  title: string;
  /** A model without the extension holds each at its starting value. */
  free: FreeParameter[];
  /** These follow ΛCDM's own, and may redefine them. */
  before?: Definitions;
  after?: Definitions;
}

export function free(
  name: string,
  start: number,
  step: number,
  lower = -Infinity,
  upper = Infinity,
  label = '',
): FreeParameter {
  return { ...parameter(name, { lower, upper, label }), start, step };
}

export const derived = (name: string, label = '', lower = -Infinity, upper = Infinity) =>
  parameter(name, { label, lower, upper, derived: true });
