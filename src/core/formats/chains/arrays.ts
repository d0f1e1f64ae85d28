import { RAW_MCMC } from '../../chains/run';
import { fileError, InputError } from '../../errors';
import { notice } from '../../notices/notice';
import { range } from '../../numerics/matrix';
import { baseName } from '../files';
import { flattened, type NpyArray, readNpy } from '../npy';
import { arrayGrid } from './array-grid';
import type { Axes, ChainReader } from './source';
import { readStoredTable, type StoredTable } from './stored-table';

export const AXES_QUESTION = 'a three-dimensional array does not say whether steps or walkers come first';

type FileArray = NpyArray & { path: string; name: string };

/** Records count as an axis. */
const rankOf = ({ shape, fields }: NpyArray) => shape.length + (fields[0].name ? 1 : 0);

/** Arrays whose first axis is of steps or, in an ensemble, whose first two are of steps and walkers. */
function tableOf(arrays: readonly FileArray[], axes: Axes | undefined): Required<StoredTable> {
  const leading = axes ? 2 : 1;
  const [stepAxis, walkerAxis] = axes === 'walkers-first' ? [1, 0] : [0, 1];
  const { shape } = arrays[0];
  const chains = axes ? shape[walkerAxis] : 1;
  const odd = arrays.find((array) => array.shape.slice(0, leading).join() !== shape.slice(0, leading).join());
  if (odd)
    throw fileError(
      odd.path,
      `has shape (${odd.shape.join(', ')}), which does not go with ${arrays[0].name}’s (${shape.join(', ')})`,
    );
  const columns = (every: number, end: number) => {
    const steps = Math.ceil(end / every);
    let unnamed = 0;
    return arrays.flatMap((array) => {
      const { fields, strides } = array;
      const width = array.shape.at(leading);
      const column = (name: string, offset: number, field: number) => ({
        name,
        read() {
          const values = new Float64Array(steps * chains);
          for (const walker of range(0, chains)) {
            const first = offset + (axes ? walker * strides[walkerAxis] : 0);
            array.read(values.subarray(walker * steps, (walker + 1) * steps), first, every * strides[stepAxis], field);
          }
          return values;
        },
      });
      if (fields[0].name) return fields.map(({ name }, k) => column(name, 0, k));
      if (width === undefined || (width === 1 && arrays.length > 1)) return column(array.name, 0, 0);
      return range(0, width).map((k) => column(`p${unnamed++}`, k * strides[leading], 0));
    });
  };
  return { steps: shape[stepAxis], chains, columns };
}

export const readArrays: ChainReader = async (reading) => {
  const { files, options, checkpoint } = reading;
  const arrays: FileArray[] = [];
  for (const file of files) {
    await checkpoint(`Reading ${baseName(file.path)}`);
    arrays.push({ ...(await readNpy(file)), path: file.path, name: baseName(file.path).replace(/\.npy$/i, '') });
  }
  const grid = arrayGrid(
    arrays.map((array) => ({ name: array.name, shape: array.shape, read: () => flattened(array) })),
  );
  if (grid) return grid(reading);
  const odd = arrays.find((array) => array.shape.length === 0 || rankOf(array) > 3 || array.shape.includes(0));
  if (odd) throw fileError(odd.path, `has shape (${odd.shape.join(', ')}), which is not a chain`);
  const ensemble = arrays.find((array) => rankOf(array) === 3);
  if (ensemble && !options.axes) throw new InputError(`${ensemble.path}: ${AXES_QUESTION}. Choose with --axes.`);
  const table = tableOf(arrays, ensemble && options.axes);
  const notices = files.length > 1 ? [notice('arrays-joined', { arrays: files.length })] : [];
  const run = readStoredTable(reading, table, notices);
  return table.chains > 1 ? { ...run, table: { ...run.table, sampler: 'ensemble' }, burnIn: RAW_MCMC } : run;
};
