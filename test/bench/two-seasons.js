// A reconstruction of 1,456 bins: SPT-3G 2018 twice over, as if from two independent seasons. Prints its seconds.
import { Lite } from '../../src/core/lite/lite';
import { at, concatenate, tabulate } from '../../src/core/numerics/matrix';
import { multiFrequency, quiet, theories } from '../support/core.js';

function twice(set) {
  const { data, covariance, beam } = set.noise;
  const n = data.length;
  const diagonal = (matrix) => tabulate(2 * n, 2 * n, (i, j) => (i < n === j < n ? at(matrix, i % n, j % n) : 0));
  return {
    ...set,
    blocks: [...set.blocks, ...set.blocks],
    noise: { data: concatenate([data, data]), covariance: diagonal(covariance), beam: diagonal(beam) },
  };
}

const { full, reconstruction } = await multiFrequency('spt3g_2018');
console.log(
  (await Lite.build({ full: twice(full), reconstruction: twice(reconstruction) }, {}, theories, quiet)).seconds,
);
