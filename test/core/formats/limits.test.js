import { gzipSync, strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { joinBytes, memoryFile } from '../../../src/core/formats/files';
import { readColumns } from '../../../src/core/formats/text/columns';
import { LIMITS } from '../../../src/core/limits';
import { quiet, read } from '../../support/core.js';
import { HDF5_CHAINS } from '../../support/hdf5-files.js';
import { CANDL, CHAINS, gridRows, ROWS, table } from '../../support/small-files.js';

/** A file that says it is `size` bytes long, and that fails if it is read far. */
function endless(line, size) {
  const chunk = strToU8(line.repeat(Math.ceil(1e6 / line.length)));
  return {
    path: 'huge.txt',
    size,
    *chunks() {
      for (let k = 0; k < 8; k++) yield chunk;
      throw new Error('Read too far');
    },
  };
}

test('too many values are refused from the first chunk, with the thinning that would fit', () =>
  expect(readColumns([endless('1 2 3 4\n', 1e10)], {}, quiet)).rejects.toThrow(
    /the limit is 250 million.*--load-every \d+/,
  ));

test('a small gzip of too many values is refused early', () => {
  const member = gzipSync(strToU8('1,2,3\n'.repeat(1e6)));
  const bytes = joinBytes([gzipSync(strToU8('a,b,c\n')), ...Array.from({ length: 400 }, () => member)]);
  return expect(read({ 'x.csv.gz': bytes })).rejects.toThrow(/about 1\d{3} million values/);
});

test('a line without end is refused', () =>
  expect(readColumns([endless('1 ', 1e10)], {}, quiet)).rejects.toThrow(/huge.txt.*line/));

test('columns load up to the limit, and not past it', async () => {
  const wide = (columns) => readColumns([memoryFile('wide.txt', `${'1 '.repeat(columns)}\n`.repeat(3))], {}, quiet);
  expect((await wide(LIMITS.columns)).columns).toHaveLength(LIMITS.columns);
  await expect(wide(LIMITS.columns + 1)).rejects.toThrow(/the limit is 5000/);
});

test.each(Object.entries({ ...CHAINS, ...HDF5_CHAINS }))(
  '%s loads thinned, and with chosen columns',
  async (_, files) => {
    const { name } = (await read(files)).chain.parameters[1];
    const { chain, column } = await read(files, { burnIn: 0 }, { every: 5, only: [name] });
    expect([chain.parameters.length, column(name)]).toEqual([1, [0, 5, 10].map((row) => ROWS[row][1])]);
  },
);

test('a grid is not loaded in part', () =>
  expect(read({ 'x.txt': `x y chi2\n${table(gridRows())}` }, {}, { every: 11 })).rejects.toThrow(
    /is a grid, which is read whole/,
  ));

test('columns that were not chosen are not stored', async () => {
  const { run, column } = await read({ 'x.csv': 'a,b,c,weight,d\n1,2,3,4,5\n6,7,8,9,10\n' }, {}, { only: ['d'] });
  expect([column('d'), [...run.table.weights]]).toEqual([
    [5, 10],
    [4, 9],
  ]);
  const { columns } = await readColumns([memoryFile('x', '1 2 3\n')], { skipped: new Set([0, 2]) }, quiet);
  expect(columns[0].buffer).toBe(columns[2].buffer);
});

test('too many bins are refused before any matrix is read', () =>
  expect(read({ ...CANDL, 'set.yaml': CANDL['set.yaml'].replace('90: 2', '90: 100000') })).rejects.toThrow(
    /the limit is 4000/,
  ));

test('YAML whose aliases multiply is refused', () => {
  const levels = Array.from({ length: 12 }, (_, k) => `l${k + 1}: &l${k + 1} [${`*l${k}, `.repeat(9)}]\n`);
  return expect(read({ ...CHAINS.cobaya, 'run.updated.yaml': `l0: &l0 [1]\n${levels.join('')}` })).rejects.toThrow(
    /run.updated.yaml.*alias/,
  );
});

test('an entry that would unpack past the limit is refused unread', () => {
  const zip = Buffer.from(zipSync({ 'run.csv': strToU8(CHAINS.table['run.csv']) }));
  zip.writeUInt32LE(2e9, zip.indexOf('PK\x01\x02') + 24);
  return expect(read({ 'x.zip': new Uint8Array(zip) })).rejects.toThrow(
    /^x.zip.*(larger than 1 GB|cannot be unpacked)/,
  );
});
