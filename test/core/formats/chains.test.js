import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keysToPlot } from '../../../src/api/choices';
import { convergenceOf } from '../../../src/core/chains/convergence';
import { keyOf } from '../../../src/core/chains/quantities';
import { constraintsTable, TABLE_FORMATS } from '../../../src/core/figures/tables';
import { getDistFiles } from '../../../src/core/formats/chains/write';
import { memoryFile } from '../../../src/core/formats/files';
import { readColumns } from '../../../src/core/formats/text/columns';
import { UNKNOWN } from '../../../src/core/provenance/provenance';
import { dropped, quiet, read, written } from '../../support/core.js';
import { HDF5_CHAINS } from '../../support/hdf5-files.js';
import { CHAINS, lines, npy, ROWS } from '../../support/small-files.js';

const WHOLE = { burnIn: 0 };
const [A, B] = [0, 1].map((k) => ROWS.map((row) => row[k]));
const near = (values) => values.map((value) => expect.closeTo(value, 12));
const cosmomc = (text) => ({ ...CHAINS.cosmomc, 'run_1.txt': text });

test.each(Object.entries({ ...CHAINS, ...HDF5_CHAINS }))('%s gives its rows', async (_, files) => {
  const { chain } = await read(files, WHOLE);
  expect([[...chain.column(0)], [...chain.column(1)]]).toEqual([near(A), near(B)]);
  expect(chain.minusLogPosterior?.[0] ?? 5).toBe(5);
});

test('any number in any notation reads as JavaScript reads it, wherever chunks end', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: -1, max: 20 })), {
        minLength: 1,
        maxLength: 40,
      }),
      fc.integer({ min: 1, max: 64 }),
      async (numbers, chunkBytes) => {
        const texts = numbers.map(([value, digits]) => (digits < 0 ? `${value}` : value.toExponential(digits)));
        const file = memoryFile('x.txt', texts.map((text) => `1.25 ${text}\r\n`).join(''));
        const { columns } = await readColumns([{ ...file, chunks: () => file.chunks(chunkBytes) }], {}, quiet);
        expect([...columns[1]]).toEqual(texts.map(Number));
      },
    ),
    { seed: 1, numRuns: 300 },
  ));

test('an exported chain reads back exactly, with no second burn-in', async () => {
  const { chain } = await read(CHAINS.cosmomc, { derived: [{ name: 'c', formula: 'sqrt(a)' }], logWeight: '-b / 3' });
  const again = (await read(written('out', getDistFiles(chain, UNKNOWN)))).chain;
  expect([again.weights, again.column(2), again.parameters[0].lower]).toEqual([chain.weights, chain.column(2), 0]);
});

describe('faults that users of other tools have met', () => {
  test('MontePython’s bounds and scales apply', async () => {
    const { chain, column } = await read(CHAINS.montepython);
    expect(chain.parameters).toMatchObject([
      { name: 'a', lower: 0 },
      { name: 'b', derived: true },
    ]);
    expect(column('a')).toEqual(near(A));
  });

  test('steps before MontePython’s last update of the proposal are dropped, and the rule is stated', async () => {
    const [path, text] = Object.entries(CHAINS.montepython)[0];
    const updated = text
      .split('\n')
      .toSpliced(4, 0, '# After 4 accepted steps: update proposal with max(R-1) = 1')
      .join('\n');
    const { column, said } = await read({ ...CHAINS.montepython, [path]: updated });
    expect(column('a')).toEqual(near(A.slice(4)));
    expect(said).toMatch(/4 rows removed.*MontePython’s rule/);
  });

  test('raw MCMC loses 30%; nested samples lose nothing and get no R − 1', async () => {
    expect((await read(CHAINS.cosmomc)).column('a')).toEqual(A.slice(4));
    const { column, analysis } = await read(CHAINS.polychord);
    expect(column('a')).toEqual(A);
    expect(await convergenceOf(analysis, quiet)).toMatchObject({ rMinusOne: null, effectiveSize: expect.closeTo(12) });
  });

  test('Cobaya’s names follow the header, not the order in the YAML', async () => {
    expect((await read(CHAINS.cobaya)).chain.parameters).toMatchObject([
      { name: 'a', upper: 20, derived: false },
      { name: 'b', label: '\\beta', derived: true },
    ]);
  });

  test('a heated Cobaya run is cooled', async () => {
    const { chain } = await read(
      {
        'run.1.txt': '# weight minuslogpost a\n1 1 1\n1 2 2\n',
        'run.updated.yaml': 'sampler: {mcmc: {temperature: 3}}\n',
      },
      WHOLE,
    );
    expect(chain.weights[1] / chain.weights[0]).toBeCloseTo(Math.exp(-2), 12);
  });

  test('CosmoSIS’s log-weights are exponentiated, and superseded dumps left out', async () => {
    const weighted = await read({ 'run.txt': '#p--a\tlog_weight\n#sampler=nautilus\n1\t-1000\n2\t-1001\n' });
    expect([...weighted.chain.weights]).toEqual(near([1, Math.exp(-1)]));
    const dumped = await read({
      'run.txt': `#p--a\tweight\n#sampler=multinest\n${lines((a) => [a, 0.1], '\t')}#nsample=3\n`,
    });
    expect(dumped.column('p--a')).toEqual([10, 11, 12]);
  });

  test('walkers are told apart, and called walkers', async () => {
    const { column, analysis } = await read(
      { 'run.txt': `#p--a\tpost\n#sampler=emcee\n#walkers=3\n${lines((a) => [a, -1], '\t')}` },
      WHOLE,
    );
    expect(column('p--a').slice(0, 4)).toEqual([1, 4, 7, 10]);
    expect(JSON.stringify((await convergenceOf(analysis, quiet)).findings)).toMatch(/3 walkers/);
  });

  test('NaN and constant columns spoil neither the others nor the table', async () => {
    const { analysis } = await read({
      'x.csv': `a,some,none,fixed\n${lines((a, b, i) => [a, i ? b : 'nan', 'NaN', 2], ',')}`,
    });
    const constraints = await analysis.forAll(analysis.constraint, quiet);
    expect(constraints).toMatchObject([
      { mean: 6.5 },
      { mean: expect.closeTo(18 / 11, 12), missing: 1 },
      { fixed: true },
      { fixed: true },
    ]);
    expect(TABLE_FORMATS.text(constraintsTable(constraints))).not.toMatch(/NaN/);
  });

  test('Fortran’s exponents are read', async () => {
    expect((await read(cosmomc('1 1 0.1-100 0\n1 1 1.5D+02 1\n'), WHOLE)).column('a')).toEqual([1e-101, 150]);
  });

  test.each([
    ['zero bytes from a restart', '1 1 1 1\n\0\0\0\0\0\n1 1 2 1\n'],
    ['a half-written last line', '1 1 1 1\n1 1 2 1\n1 1 3'],
  ])('%s cost only their own line', async (_, text) =>
    expect((await read(cosmomc(text), WHOLE)).column('a')).toEqual([1, 2]),
  );

  test('bare numbers are asked about, and can then be named', async () => {
    const files = { 'run.txt': CHAINS.cosmomc['run_1.txt'] };
    await expect(read(files)).rejects.toThrow(/run.paramnames is missing.*--format/);
    expect((await read(files, { edits: { p0: { name: 'H0' } } }, { format: 'cosmomc' })).column('H0')).toEqual(A);
    await expect(read({ 'x.npy': npy([4, 3, 2], ROWS.flat()) })).rejects.toThrow(/--axes/);
  });

  test('formulas derive, cut and reweight', async () => {
    const { column, chain, said } = await read(CHAINS.table, {
      derived: [{ name: 'c', formula: 'a * 2' }],
      cut: 'c > 20',
      logWeight: 'log(a)',
    });
    expect([column('c'), chain.weights[0] / chain.weights[1]]).toEqual([[22, 24], expect.closeTo(11 / 12, 12)]);
    expect(said).toMatch(/worth 2 equal rows/);
  });

  test('quantities match across codes, by meaning, in any order', async () => {
    const cosmosis = await read({
      'run.txt': `#cosmological_parameters--omega_b\tcosmological_parameters--h0\tcosmological_parameters--n_s\n${lines((a, b) => [a, b, a * b], '\t')}`,
    });
    const log = ['n_s', 'omega_b', 'H0']
      .map((name) => `data.parameters['${name}'] = [1, None, None, 1, 1, 'cosmo']\n`)
      .join('');
    const classy = await read({
      'out/2020-01-01_12__1.txt': lines((a, b) => [1, 5, a, b, a * b]),
      'out/log.param': log,
    });
    expect([cosmosis, classy].map(({ chain }) => chain.parameters.map(keyOf))).toEqual([
      ['omegab', 'H0', 'ns'],
      ['ns', 'ombh2', 'H0'],
    ]);
    expect(cosmosis.chain.parameters[1].quantity.scale).toBe(100);
    const runs = await Promise.all([cosmosis, classy].map(({ analysis }) => analysis.forAll(analysis.summary, quiet)));
    for (const order of [runs, runs.toReversed()])
      expect(new Set(keysToPlot(undefined, order))).toEqual(new Set(['H0', 'ns']));
  });

  test('several runs in one drop stay apart', async () => {
    const { sources } = await dropped({
      ...CHAINS.cosmomc,
      ...CHAINS.montepython,
      'other.csv': CHAINS.table['run.csv'],
    });
    expect(sources.map(({ format }) => format).sort((a, b) => a.localeCompare(b))).toEqual([
      'cosmomc',
      'montepython',
      'table',
    ]);
  });
});

describe('a table as people save it', () => {
  const clean = `Weight,H0,é\n${lines((a, b) => [b + 1, a + 0.25, b], ',')}`;
  test.each(
    Object.entries({
      'Windows line ends and a byte-order mark': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      'old Mac line ends': clean.replaceAll('\n', '\r'),
      tabs: clean.replaceAll(',', '\t'),
      'semicolons and decimal commas': clean.replaceAll(',', ';').replaceAll('.', ','),
      'a title and empty rows': `Run of 3 March,,\n,,\n${clean.replaceAll('\n', '\n,,\n\n')}`,
      'a row of units': clean.replace('\n', '\n-,km/s/Mpc,eV\n'),
      'a column of remarks': clean.replaceAll('\n', ',seen twice\n'),
      'a line break in a quoted name and in a remark': clean
        .replace('é', 'é,"my\nnotes"')
        .replace(/(\d)\n/g, '$1,"seen,\ntwice"\n'),
      'notes that begin late, and with a number': clean.replace('é', 'é,Notes').replace('3.25,2', '3.25,2,3 sigma off'),
      'a long remark among blanks': clean
        .replaceAll(',', ' ')
        .replace('é', 'é why')
        .replace(/(\d)\n/g, '$1 seen twice in two of the fields\n'),
      'an empty last column': clean.replaceAll('\n', ',\n').replace(',\n', ',notes\n'),
      'every cell quoted': clean.replace(/[^,\n]+/g, '"$&"'),
      'capitals and no last line end': clean.replace('Weight', 'WEIGHT').trimEnd(),
    }),
  )('%s', async (_, text) => {
    const { chain, column } = await read({ 'x.csv': text });
    expect([[...chain.weights], column('H0'), column('é')]).toEqual([B.map((b) => b + 1), A.map((a) => a + 0.25), B]);
  });
});

test('a spreadsheet’s error cells are missing values, not comments', async () => {
  const { column } = await read({ 'x.csv': 'a,b\n1,#DIV/0!\n#N/A,4\n5,6 # a comment\n' });
  expect([column('a'), column('b')]).toEqual([
    [1, Number.NaN, 5],
    [Number.NaN, 4, 6],
  ]);
});

test.each([
  ['a word before a number', { 'x.csv': 'a,b,c\n1,about 2,3\n4,5,6\n' }, /x.csv, line 2: “about”/],
  ['a word in a row', cosmomc('1 1 1 1\n1 1 oops 1\n1 1 1 1\n'), /run_1.txt, line 2: .*oops/],
  ['a short row in a table', { 'x.csv': 'a,b\n1,2\n3\n4,5\n' }, /x.csv, line 3/],
  ['a negative weight', cosmomc('1 1 1 1\n-1 1 1 1\n'), /run_1.txt: row 2 has the weight -1/],
  [
    'too few names',
    { ...CHAINS.cosmomc, 'run.paramnames': 'a\n' },
    /run.paramnames: names 1 parameter, but the chain has 2/,
  ],
  ['no log.param', { 'out/2020-01-01_12__1.txt': '1 1 1\n' }, /needs log.param, which is missing/],
  ['commas that may group thousands', { 'x.txt': 'a\tb\n1,234\t2,500\n3,100\t4,000\n' }, /x.txt.*thousand/],
  ['UTF-16', { 'x.csv': new Uint8Array(Buffer.from(`\uFEFF${CHAINS.table['run.csv']}`, 'utf16le')) }, /x.csv.*UTF-8/],
  ['pickled objects', { 'x.npy': npy([2], [1, 2], { type: '|O' }) }, /never loaded/],
])('%s is refused with its cause', (_, files, message) => expect(read(files)).rejects.toThrow(message));
