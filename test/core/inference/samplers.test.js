import { describe, expect, test } from 'vitest';
import { Analysis } from '../../../src/core/chains/analysis';
import { chainOf, parameter } from '../../../src/core/chains/chain';
import { parse } from '../../../src/core/formula/parse';
import { serialPool } from '../../../src/core/inference/parallel';
import { Posterior } from '../../../src/core/inference/posterior';
import { buildProblem } from '../../../src/core/inference/problem';
import { normalProposal } from '../../../src/core/inference/samplers/proposal';
import { Sampling } from '../../../src/core/inference/samplers/sampling';
import { tableOf } from '../../../src/core/inference/samplers/trace';
import { advance } from '../../../src/core/inference/samplers/walker';
import { diagonalMatrix } from '../../../src/core/numerics/matrix';
import { Random } from '../../../src/core/numerics/random';
import { quiet, summaryOf } from '../../support/core.js';

/** x is half-normal; y follows x² with a Student's t scatter of 8 degrees of freedom. */
const problem = buildProblem(
  undefined,
  [
    {
      name: 'Bounded, curved and heavy-tailed',
      parameters: ['x', 'y'],
      needs: [],
      term: () => ({ kind: 'formula', penalty: parse('x^2 / 2 + 4.5 * log(1 + (y - x^2)^2 / 8)') }),
      hints: new Map([
        ['x', { lower: 0, start: 1, step: 1 }],
        ['y', { start: 1, step: 1 }],
      ]),
    },
  ],
  {},
);
const TRUTH = { x: [Math.sqrt(2 / Math.PI), Math.sqrt(1 - 2 / Math.PI)], y: [1, Math.sqrt(2 + 8 / 6)] };

/** The largest error of a mean or a deviation, in deviations. */
const missOf = (table) =>
  Math.max(
    ...Object.entries(TRUTH).flatMap(([name, [mean, sd]]) => {
      const own = summaryOf(new Analysis(chainOf(table)), name);
      return [Math.abs(own.mean - mean) / sd, Math.abs(own.sd / sd - 1)];
    }),
  );

describe.each(['normal', 'metropolis'])('the %s sampler', (sampler) => {
  const start = (effectiveSize) => new Sampling(problem, { sampler, seed: 3, effectiveSize });

  test('recovers a known target, and stops by itself', async () => {
    const sampling = start(20_000);
    await sampling.run(serialPool, quiet);
    expect(sampling.status).toMatchObject({ reached: true });
    expect(missOf(sampling.table())).toBeLessThan(0.04);
  });

  test('gives the same chain when it is stopped and continued', async () => {
    const [whole, broken] = [start(3000), start(3000)];
    await whole.run(serialPool, quiet);
    const stop = () => (broken.status ? Promise.reject(new Error('Stopped')) : undefined);
    await expect(broken.run(serialPool, stop)).rejects.toThrow('Stopped');
    await broken.run(serialPool, quiet);
    expect(broken.table().columns).toEqual(whole.table().columns);
  });
});

test.each([
  [
    'an independence proposal',
    normalProposal({ mean: Float64Array.of(2, -1), covariance: diagonalMatrix([0.1, 0.3]) }),
    1,
  ],
  ['a random walk', undefined, 20],
])('%s that is deliberately bad costs time, not correctness', (_, proposal, scale) => {
  const walker = { x: Float64Array.of(1, 1), random: Random.seeded(5).state };
  const { rows } = advance(
    new Posterior(problem),
    walker,
    { factor: diagonalMatrix([0.6, 1.5]), scales: [scale], localShare: 0.5 },
    proposal,
    2_000_000,
    10,
  );
  expect(missOf(tableOf([[rows]], [parameter('x'), parameter('y')]))).toBeLessThan(0.04);
});
