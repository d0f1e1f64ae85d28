import { fileError } from '../errors';

const startsWith = (bytes: Uint8Array, mark: string, at = 0) =>
  mark.split('').every((character, i) => bytes[at + i] === character.charCodeAt(0));

export const isGzip = (bytes: Uint8Array) => startsWith(bytes, '\x1f\x8b');
export const isZip = (bytes: Uint8Array) => startsWith(bytes, 'PK');
export const isHdf5 = (bytes: Uint8Array) => startsWith(bytes, '\x89HDF\r\n\x1a\n');
export const isNpy = (bytes: Uint8Array) => startsWith(bytes, '\x93NUMPY');

const packed = (form: string) => `is packed with ${form}, which normalite does not read. Unpack it, or use gzip or zip`;
const stored = (form: string) => `is ${form}, which normalite does not read. Save its table as CSV`;

/** First bytes, where they lie, and what to tell the user. */
const UNREAD: [mark: string, at: number, cause: string][] = [
  ['version https://git-lfs.', 0, 'is a Git LFS pointer, not the data. Fetch the data with “git lfs pull”'],
  ['1AY&SY', 4, packed('bzip2')],
  ['\xfd7zXZ', 0, packed('xz')],
  ['\x28\xb5\x2f\xfd', 0, packed('Zstandard')],
  ['\x04\x22\x4d\x18', 0, packed('LZ4')],
  ['\x1f\x9d', 0, packed('Unix compress')],
  ['7z\xbc\xaf', 0, packed('7-Zip')],
  ['Rar!\x1a', 0, packed('RAR')],
  ['ustar\0', 257, packed('tar')],
  ['ustar  \0', 257, packed('tar')],
  ['CDF\x01', 0, 'is classic NetCDF; only NetCDF-4, which ArviZ writes, is read'],
  ['CDF\x02', 0, 'is classic NetCDF; only NetCDF-4, which ArviZ writes, is read'],
  ['SIMPLE  =', 0, stored('a FITS file')],
  ['PAR1\x15', 0, stored('a Parquet file')],
];

/** Enough of a file for every signature. */
export const SIGNATURE_BYTES = 512;

/** Refuses a file that stands for data which cannot be reached, and says why. */
export function assertReadable(path: string, head: Uint8Array): void {
  const cause = UNREAD.find(([mark, at]) => startsWith(head, mark, at))?.[2];
  if (cause) throw fileError(path, cause);
}
