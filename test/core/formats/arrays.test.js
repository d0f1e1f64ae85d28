// Tables, grids and ensembles that are kept as arrays, in HDF5 and NPZ.
import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { range } from '../../../src/core/numerics/matrix';
import { dropped, read, summaryOf } from '../../support/core.js';
import { hdf5, put } from '../../support/hdf5-files.js';
import { npy, ROWS, table } from '../../support/small-files.js';

const A = ROWS.map(([a]) => a);

/** `arrays` gives each one's values and shape. */
const CONTAINERS = {
  NPZ: (arrays) => ({
    'x.npz': zipSync(
      Object.fromEntries(
        Object.entries(arrays).map(([name, [values, shape = [values.length]]]) => [`${name}.npy`, npy(shape, values)]),
      ),
    ),
  }),
  HDF5: (arrays) => ({ 'x.h5': hdf5((file) => Object.entries(arrays).map(([name, own]) => put(file, name, ...own))) }),
};

describe.each(Object.entries(CONTAINERS))('in %s', (_, saved) => {
  const xs = range(0, 41).map((i) => 0.1 + 0.01 * i);
  const nodes = (count) => range(0, count).map((j) => 0.4 + (0.6 * j) / (count - 1));
  const mesh = (ys, value) => [ys.flatMap((y) => xs.map((x) => value(x, y))), [ys.length, xs.length]];
  const chi2 = (ys) => mesh(ys, (x, y) => ((x - 0.3) / 0.03) ** 2 + ((y - 0.7) / 0.05) ** 2);

  test.each([
    ['its axes', { x: [xs], y: [nodes(31)], chi2: chi2(nodes(31)) }],
    ['a mesh', { x: mesh(nodes(41), (x) => x), y: mesh(nodes(41), (__, y) => y), chi2: chi2(nodes(41)) }],
  ])('a grid is read with %s, and only whole', async (__, arrays) => {
    const { analysis } = await read(saved(arrays));
    expect(['x', 'y'].map((name) => summaryOf(analysis, name).sd)).toEqual(
      [0.03, 0.05].map((sd) => expect.closeTo(sd, 6)),
    );
    await expect(read(saved(arrays), {}, { every: 2 })).rejects.toThrow(/is a grid/);
  });

  test('a square grid does not say which axis is which', () =>
    expect(read(saved({ x: [xs], y: [nodes(41)], chi2: chi2(nodes(41)) }))).rejects.toThrow(/along which axis x or y/));

  test('a grid of columns is not read without one of its axes', () => {
    const [x, y, values] = [mesh(nodes(31), (own) => own), mesh(nodes(31), (__, own) => own), chi2(nodes(31))];
    const files = saved({ x: [x[0]], y: [y[0]], chi2: [values[0]] });
    return expect(read(files, {}, { only: ['x'] })).rejects.toThrow(/is a grid/);
  });
});

test('samples named “posterior” are no grid', async () => {
  const { chain } = await read(CONTAINERS.NPZ({ posterior: [ROWS.flat(), [12, 2]], weights: [A], truth: [[1, 2]] }));
  expect([chain.sampler, [...chain.weights]]).toEqual(['mcmc', A]);
});

test('an ensemble and its log_prob are one run', async () => {
  const files = CONTAINERS.NPZ({ chain: [ROWS.flat(), [6, 2, 2]], log_prob: [A, [6, 2]] });
  const { chain } = await read(files, { burnIn: 0 }, { axes: 'steps-first' });
  expect([(await dropped(files)).sources.length, chain.lengths, chain.minusLogPosterior[1]]).toEqual([1, [6, 6], -3]);
});

test.each(
  Object.entries({
    text: (walker, a) => ({ 'x.txt': `walker a\n${table(a.map((value, i) => [walker[i], value]))}` }),
    NPZ: (walker, a) => CONTAINERS.NPZ({ walker: [walker], a: [a] }),
    HDF5: (walker, a) => CONTAINERS.HDF5({ walker: [walker], a: [a] }),
    CosmoSIS: (_, a) => ({
      'x.txt': `#p--a\tpost\n#sampler=emcee\n#walkers=2\n${table(a.map((value) => [value, 0]))}`,
    }),
  }),
)('walkers that take turns in %s are each thinned while loading', async (_, saved) => {
  const files = saved(
    A.map((a) => a % 2),
    A.map((a) => a * a),
  );
  const { chain } = await read(files, { burnIn: 0 }, { every: 2 });
  expect([chain.lengths, Array.from(chain.column(0), Math.sqrt)]).toEqual([
    [3, 3],
    [1, 5, 9, 2, 6, 10],
  ]);
});

describe('HDF5', () => {
  test('weights beside the group of samples are used', async () => {
    const bytes = hdf5((file) => [put(file.create_group('samples'), 'a', A), put(file, 'weights', A)]);
    expect([...(await read({ 'x.h5': bytes })).chain.weights]).toEqual(A);
  });

  test('xarray’s chains and draws need no group, and NetCDF’s packing and gaps are undone', async () => {
    const bytes = hdf5((file) => {
      put(file, 'chain', [0, 1]);
      put(file, 'draw', range(0, 6));
      const a = put(file, 'a', A, [2, 6]);
      for (const [name, value] of Object.entries({ _FillValue: 2, scale_factor: 0.5, add_offset: 10 }))
        a.create_attribute(name, value, null, '<d');
    });
    const { chain, column } = await read({ 'x.nc': bytes });
    expect([chain.lengths, column('a').slice(0, 3)]).toEqual([
      [6, 6],
      [10.5, Number.NaN, 11.5],
    ]);
  });

  test('big-endian numbers are the same numbers', async () => {
    // Made with h5py, since our library cannot write them.
    const bytes = readFileSync(new URL('../../fixtures/big-endian.h5', import.meta.url));
    const { column } = await read({ 'x.h5': new Uint8Array(bytes) });
    expect(['a', 'b', 'c'].flatMap(column)).toEqual([1.5, -2, 3, 1.5, -2, 3, 1, -2, 300]);
  });
});
