import { insideAll } from '../formula/cut';
import { total, variable } from '../formula/expression';
import { formula } from '../formula/parse';
import { toNumpy } from '../formula/print';
import { gaussianPrior, penaltyOf } from '../likelihoods/prior';
import { minusLogDensity } from '../normal/fit';
import { Mapping } from '../normal/mapping';
import type { SavedFit } from '../normal/saved-fit';
import { warningsAmong } from '../notices/notice';
import { provenanceText } from '../provenance/describe';

const RESERVED = new Set(
  'False None True and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield np float log_density'.split(
    ' ',
  ),
);

/** A JSON string is also a Python string, and it has no line break with which to leave a comment. */
export const pythonString = (text: string) => JSON.stringify(text);

export const pythonComment = (text: string) =>
  `# ${text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/coding[:=]/g, 'coding ')}`;

function identifiersFor(names: readonly string[]): string[] {
  const taken = new Set(RESERVED);
  return names.map((name) => {
    let identifier = name
      .replace(/^\w+--/, '')
      .replace(/\W+/g, '_')
      .replace(/^(?=[\d_]|$)/, 'p');
    while (taken.has(identifier)) identifier += '_';
    taken.add(identifier);
    return identifier;
  });
}

const GAUSSIAN_HELPERS = `from math import erfc
from statistics import NormalDist

_ndtr = np.vectorize(lambda x: erfc(-x / 2**0.5) / 2, otypes=[float])
_ndtri = np.vectorize(lambda p: NormalDist().inv_cdf(p) if 0 < p < 1 else np.nan, otypes=[float])
`;

/** A stand-alone NumPy module with the fit's density, and a function that Cobaya takes as an external likelihood. */
export function fitPython({ name, fit, verdict, provenance }: SavedFit): string {
  const mapping = new Mapping(fit.map);
  const identifiers = identifiersFor(mapping.names);
  const identifierOf = (parameterName: string) => identifiers[mapping.names.indexOf(parameterName)];
  const density = toNumpy([formula`-${minusLogDensity(fit, mapping)}`, insideAll(mapping.cuts)], identifierOf);
  const held = fit.map.parameters.flatMap(({ name: parameter, prior }) =>
    prior ? gaussianPrior(parameter, variable(parameter), prior.mean, prior.sd) : [],
  );
  const priors = toNumpy([total(held.map(penaltyOf))], identifierOf);
  const signature = identifiers.join(', ');
  const body = (lines: string[], depth: number) => lines.map((line) => `${'    '.repeat(depth)}${line}\n`).join('');
  const comments = [
    `Normal fit of ${name}, made by normalite.`,
    verdict.sentence,
    ...provenanceText(provenance),
    ...warningsAmong(provenance.notices).map(({ text }) => text),
    ...mapping.names.flatMap((name, k) => (name === identifiers[k] ? [] : `${identifiers[k]} is ${name}`)),
    held.length
      ? `Gaussian priors that the fit holds: ${held.map(({ names }) => names[0]).join(', ')}.`
      : 'The chain’s files stated no Gaussian prior on these parameters; any that it had is still in the fit.',
  ];
  return `${comments.map(pythonComment).join('\n')}

import numpy as np
${density.lines.concat(density.results).some((line) => line.includes('_ndtr')) ? GAUSSIAN_HELPERS : ''}

def log_density(${signature}):
    """ln of the normalised posterior density in these parameters, priors included. Takes numbers or arrays."""
    ${signature}, = (np.asarray(_value, dtype=float) for _value in (${signature},))
    with np.errstate(all="ignore"):
${body(density.lines, 2)}        _result = ${density.results[0]}
        return np.where((${density.results[1]} > 0) & np.isfinite(_result), _result, -np.inf)


def log_like(${signature}):
    """The same, with the Gaussian priors named above divided out. In Cobaya: likelihood = {"fit": log_like}."""
${body(priors.lines, 1)}    return float(log_density(${signature}) + ${priors.results[0]})
`;
}
