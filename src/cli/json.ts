// The keys that several commands print with --json.

import type { Convergence } from '../api/figures';
import type { Constraint } from '../api/parameters';

const parameterJson = (constraint: Constraint) => ({
  name: constraint.name,
  label: constraint.label,
  derived: constraint.derived,
  bounds: [constraint.lower, constraint.upper],
  periodic: constraint.periodic || undefined,
  mean: constraint.mean,
  sd: constraint.sd,
  median: constraint.median,
  limits: constraint.limits.map(({ level, lower, upper, type, intervals, share }) => ({
    level,
    lower,
    upper,
    type,
    intervals,
    share,
  })),
  best: constraint.best,
  effective_samples: constraint.effectiveSize,
  missing: constraint.missing,
});

export const constraintsJson = (constraints: readonly Constraint[]) => ({
  constant_parameters: constraints.filter(({ fixed }) => fixed).map(({ name }) => name),
  parameters: constraints.filter(({ fixed }) => !fixed).map(parameterJson),
});

export const verdictJson = ({ rMinusOne, effectiveSize, ...convergence }: Convergence) => ({
  r_minus_1: rMinusOne,
  effective_samples: effectiveSize,
  convergence,
});
