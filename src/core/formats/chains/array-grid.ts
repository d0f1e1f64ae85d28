// A grid kept as arrays: the likelihood, with an axis for each parameter, and the parameters' values.
import { fileError } from '../../errors';
import { vector } from '../../numerics/matrix';
import { stridesOf } from '../npy';
import { assertChainSize } from '../text/columns';
import { namesLikelihood, namesRole } from './roles';
import type { Reading, ReadRows } from './source';
import { tableRun } from './table';

export interface NamedArray {
  name: string;
  shape: number[];
  /** The names of its axes, where the file has them. */
  dimensions?: string[];
  /** The last axis varies fastest. */
  read(): Float64Array;
}

type Shaped = Omit<NamedArray, 'read'>;

const likelihoodAmong = <T extends Shaped>(arrays: readonly T[]) =>
  arrays.find(({ name, shape }) => shape.length > 1 && shape.every((size) => size > 1) && namesLikelihood(name));

/** The likelihood, the arrays of its shape, and for each of its axes the vectors that may be its nodes. */
function layoutOf<T extends Shaped>(arrays: readonly T[]) {
  const field = likelihoodAmong(arrays);
  if (!field) return undefined;
  const { shape, dimensions } = field;
  const alike = arrays.filter(
    (array) => array.shape.join() === shape.join() && array.dimensions?.join() === dimensions?.join(),
  );
  const candidates = shape.map((size, axis) =>
    arrays.filter(
      (array) =>
        array.shape.join() === `${size}` && (dimensions ? array.name === dimensions[axis] : !namesRole(array.name)),
    ),
  );
  const isMeshed = alike.length > shape.length;
  const hasAxes = candidates.every(({ length }) => length > 0);
  return isMeshed || hasAxes ? { field, alike, candidates, isMeshed, hasAxes } : undefined;
}

/** The arrays that go with a likelihood of several axes: those of its ensemble, or of its grid. */
export function arraysWithLikelihood<T extends Shaped>(arrays: readonly T[]): { members: T[]; ensemble?: T } {
  const shape = likelihoodAmong(arrays)?.shape;
  const members = arrays.filter((array) => array.shape.slice(0, 2).join() === shape?.join());
  const ensemble = members.find((member) => member.shape.length === 3);
  if (ensemble) return { members, ensemble };
  const layout = layoutOf(arrays);
  return { members: layout ? [...layout.alike, ...(layout.hasAxes ? layout.candidates.flat() : [])] : [] };
}

/** The way to read these arrays as a grid. Nothing if their shapes do not allow it. */
export function arrayGrid(arrays: readonly NamedArray[]): ((reading: Reading) => ReadRows) | undefined {
  const layout = layoutOf(arrays);
  if (!layout || arraysWithLikelihood(arrays).ensemble) return undefined;
  const { field, alike, candidates, isMeshed, hasAxes } = layout;
  const { shape } = field;
  return (reading) => {
    const [{ path }] = reading.files;
    const described = `“${field.name}” has shape (${shape.join(', ')})`;
    const rivals = candidates.find(
      (candidate) =>
        candidate.length > 1 || candidates.some((other) => other !== candidate && other[0] === candidate[0]),
    );
    if (rivals && !isMeshed) {
      throw fileError(
        path,
        `${described}, which does not say along which axis ${rivals.map(({ name }) => name).join(' or ')} runs. Save each parameter in that shape, as numpy.meshgrid gives it`,
      );
    }
    const [rows, strides] = [shape.reduce((a, b) => a * b), stridesOf(shape)];
    const axes = rivals || !hasAxes ? [] : candidates.flat();
    assertChainSize(path, rows, axes.length + alike.length);
    const spread = axes.map((member, axis) => {
      const nodes = member.read();
      return vector(rows, (i) => nodes[Math.floor(i / strides[axis]) % shape[axis]]);
    });
    const run = tableRun(reading, {
      names: [...axes, ...alike].map(({ name }) => name),
      columns: [...spread, ...alike.map((member) => member.read())],
      lengths: [rows],
      notices: [],
    });
    if (run.table.sampler === 'grid' || run.roles?.likelihood === null) return run;
    throw fileError(
      path,
      `${described}, but the parameters lie on no grid. If those are steps and walkers, save the parameters as one array with a third axis, in an NPZ`,
    );
  };
}
