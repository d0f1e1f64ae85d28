// Notices about a chain’s settings and figures.
import { count, listed } from '../errors';
import { info, warning } from './wording';

const weightLeft = ({ before, after }: { before: number; after: number }) =>
  `After the cut and reweighting, the weights are worth ${count(after, 'equal row')}, from ${before.toLocaleString('en-US')}.`;

export const CHAIN_NOTICES = {
  'map-parameters': info(
    ({ names }: { names: string[] }) => `This map is of ${names.join(', ')}, so those are the parameters fitted.`,
  ),
  'not-plotted': info(
    ({ others }: { others: number }) => `${count(others, 'other parameter')} not shown. Choose with --params.`,
  ),
  'labels-as-names': info(
    ({ names }: { names: string[] }) =>
      `These have labels that cannot be typeset, and are shown by name: ${listed(names)}.`,
  ),
  'beyond-bounds': warning(
    ({ percent, name }: { percent: string; name: string }) =>
      `${percent}% of the weight lies beyond the bounds given for ${name}. A bound removes no rows; a cut does.`,
  ),
  'chains-left-out': info(({ numbers }: { numbers: number[] }) => `Chains left out, as asked: ${numbers.join(', ')}.`),
  'label-as-text': warning(({ tex }: { tex: string }) => `The label “${tex}” cannot be typeset, and is shown as text.`),
  'empty-range': warning(
    ({ name }: { name: string }) => `The range given for ${name} is empty, so the usual one is shown.`,
  ),
  'not-logarithmic': warning(
    ({ name }: { name: string }) => `${name} is nowhere positive in its range, so its axis is not logarithmic.`,
  ),
  'burn-in': info(({ rows, fraction, reason }: { rows: number; fraction?: number; reason: string }) => {
    const share = fraction === undefined ? '' : `, the first ${+(100 * fraction).toPrecision(6)}% of each chain`;
    return rows ? `Burn-in: ${count(rows, 'row')} removed${share} (${reason}).` : `No burn-in removed (${reason}).`;
  }),
  'weight-left': info(weightLeft),
  'little-weight-left': warning(weightLeft),
};
