import type { Parameter } from '../chains/chain';
import { type Gaussian, gaussianOf } from '../chains/moments';
import type { Checkpoint } from '../job';
import { type Notice, notice } from '../notices/notice';
import type { Provenance } from '../provenance/provenance';
import { drawFrom, type NormalFit } from './fit';
import { Mapping } from './mapping';
import type { Verdict } from './verdict';

/** A fit as it is stored and passed on. */
export interface SavedFit {
  name: string;
  fit: NormalFit;
  verdict: Verdict;
  provenance: Provenance;
}

/** What must be said wherever the fit is used. */
export const doubtsAbout = ({ name, verdict: { good, sentence }, provenance }: SavedFit): Notice[] => [
  ...(good ? [] : [notice('failed-fit', { name, sentence })]),
  ...provenance.notices.filter(({ level }) => level === 'warning'),
];

/** A posterior's mean and covariance in named parameters. */
export interface Described extends Gaussian {
  parameters: Parameter[];
}

const MOMENT_DRAWS = 100_000;

/** A fit's mean and covariance in its original parameters: exact for an uncut Gaussian, and otherwise from draws. */
export async function momentsOfFit(fit: NormalFit, checkpoint: Checkpoint): Promise<Described> {
  const { parameters, normal, forward } = fit.map;
  if (forward.length === 0 && fit.kept > 0.999 && normal.every(({ name }, k) => name === parameters[k].name))
    return { ...fit, parameters };
  const { columns, weights } = await drawFrom(fit, new Mapping(fit.map), MOMENT_DRAWS, 1, checkpoint);
  return { ...gaussianOf(columns, weights), parameters };
}
