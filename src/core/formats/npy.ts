import { fileError } from '../errors';
import { decode, readBytes, type SourceFile } from './files';
import { assertReadable, isNpy } from './signatures';

export interface NpyHeader {
  shape: number[];
  fortranOrder: boolean;
  /** One nameless field, unless the array holds records. */
  fields: { name: string; type: string; offset: number }[];
  itemBytes: number;
  dataStart: number;
}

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
  assertReadable(path, bytes);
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
  strides: number[];
}

const product = (sizes: readonly number[]) => sizes.reduce((a, b) => a * b, 1);

/** Items between neighbours along each axis. */
export const stridesOf = (shape: readonly number[], fortranOrder = false) =>
  shape.map((_, axis) => product(fortranOrder ? shape.slice(0, axis) : shape.slice(axis + 1)));

/** All the values, with the last axis varying fastest. */
export function flattened(array: NpyArray): Float64Array {
  const { shape, strides, fortranOrder } = array;
  const values = array.read(new Float64Array(product(shape)), 0, 1);
  const wanted = stridesOf(shape);
  const placeOf = (i: number) =>
    strides.reduce((place, stride, a) => place + stride * (Math.floor(i / wanted[a]) % shape[a]), 0);
  return fortranOrder ? values.map((_, i) => values[placeOf(i)]) : values;
}

export const readNpy = async (file: SourceFile) => npyArray(file.path, await readBytes(file));

/** With `rows`, only that many of the first axis need be in `bytes`. */
export function npyArray(path: string, bytes: Uint8Array<ArrayBuffer>, rows?: number): NpyArray {
  const header = npyHeader(path, bytes);
  if (rows !== undefined) header.shape[0] = rows;
  const { shape, fortranOrder, fields, itemBytes, dataStart } = header;
  if (dataStart + product(shape) * itemBytes > bytes.length) throw fileError(path, 'is cut short');
  const view = new DataView(bytes.buffer, dataStart);
  return {
    ...header,
    strides: stridesOf(shape, fortranOrder),
    read(into, first, step, field = 0) {
      const { type, offset } = fields[field];
      const get = READERS.get(type.slice(1)) as (view: DataView, offset: number, little: boolean) => number;
      for (let i = 0; i < into.length; i++)
        into[i] = get(view, (first + i * step) * itemBytes + offset, type[0] !== '>');
      return into;
    },
  };
}
