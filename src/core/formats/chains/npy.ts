import { RAW_MCMC } from '../../chains/run';
import { fileError, InputError, info } from '../../errors';
import { range } from '../../numerics/matrix';
import { baseName, decode, readBytes, type SourceFile } from '../files';
import { assertChainSize } from '../text/columns';
import type { ChainReader } from './source';
import { tableRun } from './table';

export interface NpyHeader {
  shape: number[];
  fortranOrder: boolean;
  /** One nameless field, unless the array holds records. */
  fields: { name: string; type: string; offset: number }[];
  itemBytes: number;
  dataStart: number;
}

export const isNpy = (bytes: Uint8Array) => bytes[0] === 0x93 && decode(bytes.subarray(1, 6)) === 'NUMPY';

const READERS = new Map<string, (view: DataView, offset: number, little: boolean) => number>([
  ['f8', (view, offset, little) => view.getFloat64(offset, little)],
  ['f4', (view, offset, little) => view.getFloat32(offset, little)],
  ['i8', (view, offset, little) => Number(view.getBigInt64(offset, little))],
  ['u8', (view, offset, little) => Number(view.getBigUint64(offset, little))],
  ['i4', (view, offset, little) => view.getInt32(offset, little)],
  ['u4', (view, offset, little) => view.getUint32(offset, little)],
  ['i2', (view, offset, little) => view.getInt16(offset, little)],
  ['u2', (view, offset, little) => view.getUint16(offset, little)],
  ['i1', (view, offset) => view.getInt8(offset)],
  ['u1', (view, offset) => view.getUint8(offset)],
  ['b1', (view, offset) => view.getUint8(offset)],
]);

/** npyjs reads neither big-endian data nor records, so the header is read here. */
export function npyHeader(path: string, bytes: Uint8Array): NpyHeader {
  if (!isNpy(bytes) || bytes.length < 12) throw fileError(path, 'is not a NumPy array');
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const dataStart = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const text = decode(bytes.subarray(10, dataStart));
  const shape = /'shape':\s*\(([\d\s,L]*)\)/.exec(text)?.[1];
  const description = /'descr':\s*('[^']*'|\[.*\])/.exec(text)?.[1];
  if (shape === undefined || !description) throw fileError(path, 'has a damaged header');
  const entries = description.startsWith('[')
    ? [...description.matchAll(/\(\s*'([^']*)',\s*(.*?)\)/g)].map(([, name, type]) => [name, type])
    : [['', description]];
  let itemBytes = 0;
  const fields = entries.map(([name, quoted]) => {
    const type = quoted.slice(1, -1);
    if (type.startsWith('|O'))
      throw fileError(path, 'holds pickled Python objects, which are never loaded; save a plain array of numbers');
    if (!READERS.has(type.slice(1))) throw fileError(path, `holds values of type ${quoted}, not plain numbers`);
    itemBytes += Number(type.slice(2));
    return { name, type, offset: itemBytes - Number(type.slice(2)) };
  });
  const fortranOrder = /'fortran_order':\s*True/.test(text);
  return { shape: (shape.match(/\d+/g) ?? []).map(Number), fortranOrder, fields, itemBytes, dataStart };
}

export interface NpyArray extends NpyHeader {
  /** The values of one field at `first`, `first + step`, …, in items. */
  read(into: Float64Array, first: number, step: number, field?: number): Float64Array;
  /** Items between neighbours along each axis. */
  strides: number[];
}

export async function readNpy(file: SourceFile): Promise<NpyArray> {
  const bytes = await readBytes(file);
  const header = npyHeader(file.path, bytes);
  const { shape, fortranOrder, fields, itemBytes, dataStart } = header;
  const product = (sizes: number[]) => sizes.reduce((a, b) => a * b, 1);
  if (dataStart + product(shape) * itemBytes > bytes.length) throw fileError(file.path, 'is cut short');
  const view = new DataView(bytes.buffer, dataStart);
  return {
    ...header,
    strides: shape.map((_, axis) => product(fortranOrder ? shape.slice(0, axis) : shape.slice(axis + 1))),
    read(into, first, step, field = 0) {
      const { type, offset } = fields[field];
      const get = READERS.get(type.slice(1)) as (view: DataView, offset: number, little: boolean) => number;
      for (let i = 0; i < into.length; i++)
        into[i] = get(view, (first + i * step) * itemBytes + offset, type[0] !== '>');
      return into;
    },
  };
}

export const AXES_QUESTION = 'a three-dimensional array does not say whether steps or walkers come first';

export const readArrays: ChainReader = async (reading) => {
  const { files, options, checkpoint } = reading;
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
    const [steps, walkers] = [shape[stepAxis], rank === 3 ? shape[walkerAxis] : 1];
    const width = records ? fields.length : rank === 1 ? 1 : shape[rank - 1];
    assertChainSize(file.path, steps * walkers, width);
    lengths = range(0, walkers).map(() => steps);
    const stem = baseName(file.path).replace(/\.npy$/i, '');
    for (const k of range(0, width)) {
      const column = new Float64Array(steps * walkers);
      for (const walker of range(0, walkers)) {
        const first =
          (rank === 3 ? walker * strides[walkerAxis] : 0) + (records || rank === 1 ? 0 : k * strides[rank - 1]);
        array.read(column.subarray(walker * steps, (walker + 1) * steps), first, strides[stepAxis], records ? k : 0);
      }
      names.push(
        records ? fields[k].name : rank === 1 ? stem : `p${names.filter((name) => /^p\d+$/.test(name)).length}`,
      );
      columns.push(column);
    }
  }
  const notices =
    files.length > 1 ? [info(`${files.length} arrays of equal length are read as columns of one chain.`)] : [];
  const run = tableRun(reading, names, columns, lengths, notices);
  return lengths.length > 1 ? { ...run, table: { ...run.table, sampler: 'ensemble' }, burnIn: RAW_MCMC } : run;
};
