import { type Expression } from '../formula/expression';
import { formula } from '../formula/parse';
import type { Matrix } from '../numerics/matrix';
import { fingerprint, Observation } from '../provenance/observation';
import type { Prediction } from '../theory/theory';
import type { DataSet } from './data-set';
import type { FormulaTerm } from './likelihood';
import { penaltyOf } from './prior';

export const BAO_QUANTITIES = ['DM_over_rs', 'DH_over_rs', 'DV_over_rs'] as const;

/** Distances over the sound horizon at the drag epoch, with Gaussian errors. */
export interface Bao {
  name: string;
  points: { z: number; value: number; quantity: (typeof BAO_QUANTITIES)[number] }[];
  covariance: Matrix;
}

function predicted({ z, quantity }: Bao['points'][number], prediction: Prediction): Expression {
  const { transverse, radial } = prediction.distances(z);
  const distance = {
    DM_over_rs: transverse,
    DH_over_rs: radial,
    DV_over_rs: formula`(${z} * ${transverse}^2 * ${radial})^(1 / 3)`,
  }[quantity];
  return formula`${distance} / ${prediction.quantity('rdrag')}`;
}

/** Releases of one tracer differ this little in effective redshift. */
const SAME_REDSHIFT = 0.01;

export function baoSet({ name, points, covariance }: Bao): DataSet {
  const centre = points.map(({ value }) => value);
  const observations = points.map(
    ({ z, value }): Observation => ({
      survey: fingerprint([value]),
      probe: 'BAO',
      range: [z - SAME_REDSHIFT, z + SAME_REDSHIFT],
    }),
  );
  const term = (prediction: Prediction): FormulaTerm => ({
    kind: 'formula',
    penalty: penaltyOf({ quantities: points.map((point) => predicted(point, prediction)), centre, covariance }),
    points: points.length,
  });
  return {
    record: { name, observations },
    points: points.length,
    noun: 'distance',
    notices: [],
    likelihood: () => ({
      name,
      parameters: [],
      needs: [{ kind: 'distances' }, { kind: 'quantity', name: 'rdrag' }],
      term,
    }),
  };
}
