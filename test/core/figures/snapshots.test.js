// Each kind of figure, as text that reads in a diff. The data are simulated. `npx vitest run snapshots -u` accepts a change.
import { beforeAll, expect, test } from 'vitest';
import * as figures from '../../../src/api/figures';
import { Session } from '../../../src/api/session';
import { independentRows, parameter } from '../../../src/core/chains/chain';
import { noBurnIn } from '../../../src/core/chains/run';
import { FileSet } from '../../../src/core/formats/files';
import { serialPool } from '../../../src/core/inference/parallel';
import { UNKNOWN } from '../../../src/core/provenance/provenance';
import { emulatorBytes, simulated } from '../../support/core.js';

const session = new Session({ pool: serialPool, emulator: emulatorBytes });
const ask = (kind, request) => session.run({ kind, ...request });

function runAt(name, shift) {
  const names = ['x', 'y', 'z'];
  const { chain } = simulated(names, 2000, (normal) => [
    normal() + shift,
    Math.abs(normal()),
    Math.exp(0.3 * normal()),
  ]);
  const table = independentRows(
    names.map((own) => parameter(own, own === 'y' ? { lower: 0 } : {})),
    names.map((_, k) => chain.column(k)),
  );
  return session.keep({
    name,
    table: { ...table, sampler: 'mcmc' },
    burnIn: noBurnIn(''),
    notices: [],
    provenance: UNKNOWN,
  });
}

const [run, shifted] = [runAt('First', 0), runAt('Second', 1)];
let lite;

beforeAll(async () => {
  const drop = session.attach(new FileSet((await ask('example', { id: 'survey' })).files));
  lite = { drop, source: { kind: 'data', name: '', path: 'simulated_survey.yaml', format: 'candl', variants: [] } };
});

const posteriors = async (figure) => (await ask('posteriors', { layers: [{ run }, { run: shifted }], figure })).figure;
const report = (settings) => ask('lite', { lite: { ...lite, settings } });

const FIGURES = {
  triangle: () => posteriors({ titles: true }),
  pair: () => posteriors({ layout: 'pair', colourBy: 'z' }),
  grid: () => posteriors({ layout: 'grid' }),
  traces: async () => figures.traceFigure(await ask('traces', { run, keys: ['x'] }), []),
  fit: async () => (await ask('fitFigure', { run })).figure,
  'fit-checks': () =>
    ask('fit', { run }).then(({ report: { chi2, changes } }) => figures.fitCheckFigure(chi2, changes, [])),
  'fit-pair': async () => figures.pairFigure(await ask('fitPair', { run, pair: [0, 2] }), []),
  'band-powers': () =>
    ask('bestFit', { data: [{ ...lite, cuts: ['150 only'] }] }).then(({ bands, spectra, notices }) =>
      figures.bandPowerFigure(bands, spectra, figures.stampsFor(notices)),
    ),
  lite: async () => figures.liteFigure(await report(), await ask('liteSpectra', { lite })),
  'lite-errors': async () => figures.errorRatioFigure(await report()),
  'lite-correlations': async () => figures.correlationFigure(await report()),
  'lite-foregrounds': async () => figures.foregroundFigure(await report(), 'TT'),
  'lite-changes': async () => figures.shiftFigure(await report({ bandsOff: ['220'] }), await report()),
  mocks: async () => figures.mockFigure(await ask('liteMocks', { lite, mocks: 8 }), 'fitted', []),
  gibbs: async () => figures.gibbsFigure(await ask('liteGibbs', { lite, samples: 100 }), []),
};

/** A label becomes its LaTeX and its place, and a path its first points, its number of points and their mean. */
function readable(svg) {
  const numbersIn = (text) => text.match(/-?[\d.]+(e-?\d+)?/g)?.map(Number) ?? [];
  const summary = (path) => {
    const numbers = numbersIn(path);
    const mean = (axis) =>
      (2 * numbers.reduce((total, value, i) => total + (i % 2 === axis ? value : 0), 0)) / numbers.length;
    const rest =
      numbers.length > 8 ? ` … ${numbers.length / 2} points about ${mean(0).toFixed(1)} ${mean(1).toFixed(1)}` : '';
    return numbers.slice(0, 8).map(Math.round).join(' ') + rest;
  };
  return svg
    .replace(/<defs>.*<\/defs>\n/s, '')
    .replace(/<desc>.*<\/desc>\n/s, '')
    .replace(
      /><(?:use|text)[^\n]*?matrix\(([^)]*)\)[^\n]*<\/g>/g,
      (_, matrix) => ` at="${numbersIn(matrix).slice(4).map(Math.round).join(' ')}"/>`,
    )
    .replace(/ d="([^"]*)"/g, (_, path) => ` d="${summary(path)}"`);
}

test.each(Object.keys(FIGURES))('the %s figure is as it was', async (name) =>
  expect(readable(figures.toSvg(await figures.sceneOf(await FIGURES[name](), 'light'), 'two'))).toMatchFileSnapshot(
    `snapshots/${name}.txt`,
  ),
);
