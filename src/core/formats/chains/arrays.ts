import { RAW_MCMC } from '../../chains/run';
import { fileError, InputError, info } from '../../errors';
import { range } from '../../numerics/matrix';
import { baseName } from '../files';
import { readNpy } from '../npy';
import { assertChainSize } from '../text/columns';
import type { ChainReader } from './source';
import { tableRun } from './table';

export const AXES_QUESTION = 'a three-dimensional array does not say whether steps or walkers come first';

export const readArrays: ChainReader = async (reading) => {
  const { files, options, checkpoint } = reading;
  const { every = 1 } = options;
  const names: string[] = [];
  const columns: Float64Array[] = [];
  let lengths: number[] = [];
  for (const file of files) {
    await checkpoint(`Reading ${baseName(file.path)}`);
    const array = await readNpy(file);
    const { shape, strides, fields } = array;
    const records = fields[0].name !== '';
    const rank = shape.length + (records ? 1 : 0);
    if (shape.length === 0 || rank > 3 || shape.includes(0))
      throw fileError(file.path, `has shape (${shape.join(', ')}), which is not a chain`);
    if (rank === 3 && !options.axes) throw new InputError(`${file.path}: ${AXES_QUESTION}. Choose with --axes.`);
    const [stepAxis, walkerAxis] = rank === 3 && options.axes === 'walkers-first' ? [1, 0] : [0, 1];
    const [steps, walkers] = [Math.ceil(shape[stepAxis] / every), rank === 3 ? shape[walkerAxis] : 1];
    const width = records ? fields.length : rank === 1 ? 1 : shape[rank - 1];
    assertChainSize(file.path, steps * walkers, width);
    lengths = range(0, walkers).map(() => steps);
    const stem = baseName(file.path).replace(/\.npy$/i, '');
    for (const k of range(0, width)) {
      const column = new Float64Array(steps * walkers);
      for (const walker of range(0, walkers)) {
        const first =
          (rank === 3 ? walker * strides[walkerAxis] : 0) + (records || rank === 1 ? 0 : k * strides[rank - 1]);
        array.read(
          column.subarray(walker * steps, (walker + 1) * steps),
          first,
          every * strides[stepAxis],
          records ? k : 0,
        );
      }
      names.push(
        records ? fields[k].name : rank === 1 ? stem : `p${names.filter((name) => /^p\d+$/.test(name)).length}`,
      );
      columns.push(column);
    }
  }
  const notices =
    files.length > 1 ? [info(`${files.length} arrays of equal length are read as columns of one chain.`)] : [];
  const run = tableRun(reading, { names, columns, lengths, notices });
  return lengths.length > 1 ? { ...run, table: { ...run.table, sampler: 'ensemble' }, burnIn: RAW_MCMC } : run;
};
