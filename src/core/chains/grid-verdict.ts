import { sum } from '../numerics/matrix';
import type { Chain } from './chain';
import { type Cause, type Finding, rounded } from './findings';
import { latticeIn, neighboursOn } from './grid';
import { totalWeight } from './moments';

/** Steps in deviations, with the other parameters held. Sums over a Gaussian are good to 1e-4 at the first, and 10% at the second. */
const [FINE, COARSE] = [1.4, 2.5];
/** The density at an end of the grid, over that at its peak, above which the end is a prior that matters. */
const CUT_OFF = 0.05;

/** Whether each axis is fine enough for the posterior, and long enough. */
export function judgeGrid(chain: Chain): (Finding | Cause)[] {
  const { weights, parameters } = chain;
  const lattice = latticeIn(chain);
  if (!lattice) return [{ grade: 'bad', text: 'The rows do not form a grid.' }];
  const neighbours = neighboursOn(lattice);
  return lattice.axes.flatMap(({ column, nodes, places }, a) => {
    const { name } = parameters[column];
    const [down, up] = neighbours[a];
    // ln of a Gaussian bends by (step / deviation)² from node to node.
    const bends = weights.map((weight, i) => Math.log(weight / weights[down[i]]) + Math.log(weight / weights[up[i]]));
    const measured = sum(weights.filter((_, i) => !Number.isNaN(bends[i])));
    const step = Math.sqrt(Math.max(0, sum(bends.map((bend, i) => bend * weights[i] || 0)) / measured));
    const grade = !(measured > 0.2 * totalWeight(weights)) || step > COARSE ? 'bad' : step > FINE ? 'marginal' : 'good';
    const size = Number.isNaN(step)
      ? 'wider than the posterior'
      : step > 0
        ? `${rounded(step)} deviations`
        : 'small beside the posterior’s width';
    const masses = new Float64Array(nodes.length);
    places.forEach((place, i) => (masses[place] += weights[i]));
    const isCut = Math.max(masses[0], masses[nodes.length - 1]) > CUT_OFF * Math.max(...masses);
    return [
      {
        grade,
        text: `A step in ${name} is ${size}.`,
        ...(grade !== 'good' && { remedy: `Use a finer step in ${name}.` }),
      },
      ...(isCut
        ? [
            {
              grade: 'good' as const,
              text: `The posterior reaches an end of the grid in ${name}, which acts as a bound.`,
            },
          ]
        : []),
    ];
  });
}
