// Small made-up HDF5 files, as bytes.
import h5wasm from 'h5wasm';
import { ROWS } from './small-files.js';

const { FS } = await h5wasm.ready;

export function hdf5(fill) {
  const file = new h5wasm.File('made.h5', 'w');
  fill(file);
  file.close();
  const bytes = FS.readFile('made.h5');
  FS.unlink('made.h5');
  return bytes;
}

export const put = (group, name, values, shape = [values.length]) =>
  group.create_dataset({ name, data: Float64Array.from(values), shape, dtype: '<d' });

/** `variables` gives each one's dimensions and values. */
export const arviz = (sizes, variables, library = 'pymc') =>
  hdf5((file) => {
    const posterior = file.create_group('posterior');
    posterior.create_attribute('inference_library', library);
    for (const [name, size] of Object.entries(sizes)) put(posterior, name, [...Array(size).keys()]).make_scale(name);
    for (const [name, [dimensions, values]] of Object.entries(variables)) {
      const dataset = put(
        posterior,
        name,
        values,
        dimensions.map((dimension) => sizes[dimension]),
      );
      dimensions.forEach((dimension, axis) => dataset.attach_scale(axis, `/posterior/${dimension}`));
    }
  });

const [A, B] = [0, 1].map((k) => ROWS.map((row) => row[k]));

export const HDF5_CHAINS = {
  emcee: {
    'run.h5': hdf5((file) => {
      const group = file.create_group('mcmc');
      put(group, 'chain', ROWS.flat(), [12, 1, 2]);
      put(
        group,
        'log_prob',
        A.map(() => -5),
        [12, 1],
      );
    }),
  },
  arviz: { 'run.nc': arviz({ chain: 1, draw: 12 }, { a: [['chain', 'draw'], A], b: [['chain', 'draw'], B] }) },
  'HDF5, a data set for each parameter': {
    'run.hdf5': hdf5((file) => [
      put(file, 'a', A),
      put(file, 'b', B),
      put(
        file,
        'log_like',
        A.map(() => -5),
      ),
    ]),
  },
};
