import { gzipSync, strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { answersTo } from '../../../src/core/formats/chains/source';
import { joinBytes } from '../../../src/core/formats/files';
import { dropped, read, simulated } from '../../support/core.js';
import { hdf5, put } from '../../support/hdf5-files.js';
import { CANDL, CHAINS, lines, npy, table } from '../../support/small-files.js';

const COSMOSIS = CHAINS.cosmosis['run.txt'];
const COBAYA = CHAINS.cobaya['run.1.txt'];
const namesOf = ({ sources }) => sources.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
const said = ({ notices }) => notices.map(({ text }) => text).join('\n');

test.each(
  Object.entries({
    MontePython: {
      ...CHAINS.montepython,
      'out/jumping_factors.txt': lines(() => [2.4]),
      'out/plots/out_a.dat': lines((a, b) => [a, b]),
      'out/fisher.mat': '# a, b\n1 0\n0 1\n',
    },
    Cobaya: {
      ...CHAINS.cobaya,
      'run.minimum.txt': '# weight minuslogpost a b\n1 1 1 1\n',
      'run.covmat': '# a b\n1 0\n0 1\n',
      'run_clusters/run.1.txt': COBAYA,
    },
    CosmoSIS: { ...CHAINS.cosmosis, 'run.sampler_status.hdf5': hdf5((file) => put(file, 'log_l', [1, 2, 3])) },
    PolyChord: {
      ...CHAINS.polychord,
      'run_dead.txt': lines((a, b) => [5, a, b]),
      'clusters/run_1_equal_weights.txt': lines((a, b) => [1, 5, a, b]),
    },
    MultiNest: { ...CHAINS.multinest, 'run-ev.dat': lines((a, b) => [a, b, -5, -9, 1]), 'run-summary.txt': '1 2 3\n' },
    Nested_fit: CHAINS.nested_fit,
    UltraNest: CHAINS.ultranest,
  }),
)('%s’s working files belong to its run', async (_, files) => {
  const found = await dropped(files);
  expect([found.sources.length, found.runs[0].files.length, said(found)]).toEqual([1, Object.keys(files).length, '']);
});

test('a chain is a run of its own, whatever its name ends in', async () =>
  expect(
    namesOf(
      await dropped(
        Object.fromEntries(['a', 'a_IS', 'a_dev', 'a_prior', 'a_summary'].map((name) => [`${name}.txt`, COSMOSIS])),
      ),
    ),
  ).toHaveLength(5));

test('a chain is found by its content under any name, and beside band powers', async () => {
  expect(namesOf(await dropped({ samples: COSMOSIS }))).toEqual(['samples']);
  expect(namesOf(await dropped({ 'run.txt': gzipSync(strToU8(COSMOSIS)) }))).toEqual(['run']);
  expect(namesOf(await dropped({ ...CANDL, 'run.txt': COSMOSIS }))).toEqual(['run', 'set']);
});

test('CmdStanR’s chains are one run for each hash', async () => {
  const names = ['m-202401011200-1-5a3b2c', 'm-202401011200-2-5a3b2c', 'm-202401011200-1-77aa00'];
  const { sources } = await dropped(Object.fromEntries(names.map((name) => [`${name}.csv`, CHAINS.stan['run.csv']])));
  expect(sources.map(({ paths }) => paths.length)).toEqual([2, 1]);
});

test.each([
  ['fisher.txt', '#p--a\tp--b\n#sampler=fisher\n1\t0\n0\t1\n', /fisher.txt: comes from the fisher sampler/],
  ['matrix.txt', '2 1 0\n1 2 0\n0 0 2\n', /no chain.*matrix.txt/],
  ['summary.csv', `name,mean,sd\n${lines((a, b) => ['word', a, b], ',')}`, /no chain.*summary.csv/],
  ['spectrum.txt', `# ell TT\n${lines((a) => [a, 1000])}`, /no chain.*spectrum.txt/],
  ['notes.md', 'To do\n', /no chain.*notes.md/],
  ['other.txt', lines((a, b) => [1, 5, a, b]), /may be chains: other.txt/],
  ['run.1.txt.bak', COBAYA, /may be chains: run.1.txt.bak/],
  ['map.h5', hdf5((file) => put(file, 'map', [1, 2, 3, 4], [2, 2])), /map.h5: holds no emcee run/],
  ['run.2.txt', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n', /run.2.txt: is a Git LFS pointer/],
  ['run.2.txt.xz', Uint8Array.of(0xfd, 0x37, 0x7a, 0x58, 0x5a, 0), /run.2.txt.xz: is packed with xz/],
  ['old.tar.gz', gzipSync(strToU8(`${' '.repeat(257)}ustar\0`)), /old.tar: is packed with tar/],
  ['run.1.txt.gz', gzipSync(strToU8(COBAYA)), /in place of a gzipped file of the same name: run.1.txt/],
  ['broken.zip', 'PK, and no more', /broken.zip: is damaged or cut short/],
])('%s is named, and does not block the run beside it', async (path, content, notice) => {
  const found = await dropped({ ...CHAINS.cobaya, [path]: content });
  expect([found.sources.map(({ paths }) => paths), said(found)]).toEqual([
    [['run.1.txt']],
    expect.stringMatching(notice),
  ]);
});

test('a companion that is a Git LFS pointer is called one', () =>
  expect(read({ ...CANDL, 'covariance.txt': 'version https://git-lfs.github.com/spec/v1\n' })).rejects.toThrow(
    /covariance.txt: is a Git LFS/,
  ));

describe('checksums', () => {
  const flipped = (bytes, text) => {
    const copy = Buffer.from(bytes);
    copy[copy.indexOf(text)] ^= 1;
    return new Uint8Array(copy);
  };
  const rows = strToU8(CHAINS.cosmomc['run_1.txt']);
  const stored = { level: 0 };

  test.each(
    Object.entries({
      'a gzip among good chains': { ...CHAINS.cosmomc, 'run_2.txt.gz': flipped(gzipSync(rows, stored), '7 2') },
      'a large gzip': { 'x.csv.gz': flipped(gzipSync(strToU8(`a,b\n${'1,2\n'.repeat(1e5)}7,7\n`), stored), '7,7') },
      'a zip': { 'x.zip': flipped(zipSync({ 'x.csv': strToU8(CHAINS.table['run.csv']) }, stored), '7,2') },
      'one array of an NPZ': {
        'x.npz': flipped(
          zipSync({ 'a.npy': npy([12], Array(12).fill(1)), 'b.npy': npy([12], Array(12).fill(3)) }, stored),
          '\x08@',
        ),
      },
    }),
  )('%s is refused when a bit has changed', (_, files) => expect(read(files)).rejects.toThrow(/checksum fails/));

  test('a gzip that lacks its end is refused, and joined ones are read whole', async () => {
    await expect(read({ ...CHAINS.gzipped, 'run_1.txt.gz': gzipSync(rows).subarray(0, -4) })).rejects.toThrow(
      /cut short/,
    );
    const { chain } = await read(
      { ...CHAINS.gzipped, 'run_1.txt.gz': joinBytes([gzipSync(rows), gzipSync(rows)]) },
      { burnIn: 0 },
    );
    expect(chain.weights).toHaveLength(24);
  });
});

describe('files that do not say what their columns are', () => {
  const { chain } = simulated(['x', 'y', 'z', 'u'], 300, (normal, uniform) => [
    normal(),
    normal(),
    normal(),
    uniform(),
  ]);
  const samples = Array.from(chain.weights, (_, i) => [0, 1, 2, 3].map((k) => chain.column(k)[i]));
  const chi2 = ([x, y, z]) => x * x + y * y + z * z;
  const LAYOUTS = [
    ['cosmomc', (row) => [Math.ceil(3 * row[3]), chi2(row) / 2, ...row.slice(0, 3)]],
    ['cosmomc', (row) => [row[3], chi2(row) / 2, ...row.slice(0, 3)]],
    ['multinest', (row) => [row[3], chi2(row), ...row.slice(0, 3)]],
    ['equal-weights', (row) => [...row.slice(0, 3), 40 - chi2(row) / 2]],
  ];
  const asArray = (rows) => npy([rows.length, rows[0].length], rows.flat());

  test.each(LAYOUTS)('%s is offered first where it fits, for text and for an array', async (format, layOut) => {
    for (const files of [{ 'x.txt': table(samples.map(layOut)) }, { 'x.npy': asArray(samples.map(layOut)) }]) {
      expect(answersTo((await dropped(files)).sources[0])[0]).toEqual({ format });
      await expect(read(files)).rejects.toThrow(`Choose with --format ${String(format)} (likeliest)`);
      expect((await read(files, { burnIn: 0 }, { format })).column('p1')).toEqual(samples.map(([, y]) => y));
    }
  });

  test('parameters alone are taken for parameters, also where the last is negative', async () => {
    const rows = samples.map(([x, y, z]) => [70 + x, y, z / 10 - 1]);
    expect((await dropped({ 'x.txt': table(rows) })).sources[0].format).toBe('table');
    expect((await read({ 'x.npy': asArray(rows) })).chain.parameters).toHaveLength(3);
  });

  test.each([
    [[50, 6, 4], 'steps-first'],
    [[6, 50, 4], 'walkers-first'],
  ])('an array of shape %j is likeliest %s', async (shape, axes) =>
    expect(answersTo((await dropped({ 'x.npy': npy(shape, samples.flat()) })).sources[0])[0]).toEqual({ axes }),
  );

  test.each(['# chain from my own sampler', '# Planck 2018 baseline LCDM chains', 'Output of the test run'])(
    '“%s” is no header',
    async (title) => {
      const rows = table(samples.map(LAYOUTS[0][1]));
      await expect(read({ 'x.txt': `${title}\n${rows}` })).rejects.toThrow(/bare numbers/);
      const { parameters } = (await read({ 'x.txt': `# weight chi2 a b c\n${title.replace(/^#? ?/, '# ')}\n${rows}` }))
        .chain;
      expect(parameters.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
    },
  );
});
