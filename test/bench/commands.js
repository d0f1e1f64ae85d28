import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { logLike } from '../../src/core/likelihoods/bandpowers/log-like';
import { noiseModel } from '../../src/core/likelihoods/bandpowers/noise';
import { Lite } from '../../src/core/lite/lite';
import { multiFrequency, quiet, realData, sampled, theories } from '../support/core.js';
import { dataPath, EXPERIMENTS_2002 } from '../support/data.js';
import { median, report, secondsOf, timed } from './report.js';

const MAIN = new URL('../../dist/cli/main.js', import.meta.url).pathname;
const PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

// Stated baselines, from the machine that docs/benchmarks.md describes: candl needs an old JAX, and is not installed here.
const CANDL = { warm: 54.1, fromDisk: 90.3, evaluation: 0.0136 };
/** Cobaya's Metropolis with a polynomial emulator, in effective samples per CPU second. It was measured on a faster machine. */
const COBAYA = 358;

/** Runs Node, from its start to its exit. */
async function command(folder, ...args) {
  const { value, seconds } = await timed(() =>
    // A direct child would inherit this process's peak memory.
    spawnSync('sh', ['-c', '"$0" "$@"; exit $?', process.execPath, '--import', PEAK, ...args], {
      cwd: folder,
      encoding: 'utf8',
      maxBuffer: 1e9,
    }),
  );
  if (value.status !== 0) throw new Error(value.stderr);
  return { seconds, note: `${Math.round(value.stderr.trim().split('\n').at(-1) / 1024)} MB`, stdout: value.stdout };
}

function rowsIn(work) {
  const folder = join(work, 'results');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return async (name, args, aims) => {
    const { seconds, note } = await command(folder, MAIN, ...args);
    report(name, seconds, { note, ...aims });
  };
}

export async function growthBenchmarks(work, chainOfSize) {
  const row = rowsIn(work);
  await row('`stats`, 30,000 × 7', ['stats', chainOfSize(30_000, 7)]);
  await row('`stats`, 100,000 × 50 (40 MB as float64)', ['stats', chainOfSize(100_000, 48)]);
  await row('`stats`, 1,000,000 × 50 (400 MB as float64)', ['stats', chainOfSize(1_000_000, 48)]);
  await row('`plot` to PDF, 100,000 × 50', ['plot', chainOfSize(100_000, 48), '--out', 'x.pdf']);
  await row('`fit`, 6 parameters of 1,000,000 × 30', ['fit', chainOfSize(1_000_000, 28), '--out', 'fit.json']);
  await row('`draw`, 100,000 rows', ['draw', 'fit.json', '--rows', '100000', '--out', 'drawn']);
}

export async function likelihoodBenchmarks(work) {
  const [row, spt] = [rowsIn(work), dataPath('spt3g_2018')];
  const data = await multiFrequency('spt3g_2018');
  const seconds = await median(async () => (await Lite.build(data, {}, theories, quiet)).seconds, 5);
  report('Lite, 728 bins: minimum and Hessian', seconds, { peer: ['candl', CANDL.warm], ratio: 100 });
  await row('The same from disk: `lite`', ['lite', spt, '--out', 'lite'], {
    peer: ['candl', CANDL.fromDisk],
    ratio: 40,
  });
  const wide = await command('.', '--import', 'tsx', 'test/bench/two-seasons.js');
  report('Lite, 1,456 bins: minimum and Hessian', Number(wide.stdout), { note: wide.note });
  const theory = await theories('lcdm');
  const [{ model }, noise] = [logLike(data.full, theory.spectra(theory.point()), {}), noiseModel(data.full.noise)];
  report('One exact multi-frequency evaluation', await median(() => secondsOf(() => noise.value(model)), 31), {
    peer: ['candl', CANDL.evaluation],
    ratio: 1,
  });
  await row('1000 mocks: `lite --mocks 1000`', ['lite', spt, '--mocks', '1000', '--out', 'mocks'], { limit: 60 });

  const lite = await realData('spt3g_2018', 'lite');
  const cpu = await median(async () => {
    const before = process.cpuUsage();
    const { sampling } = await sampled([lite], 'lcdm');
    const { user, system } = process.cpuUsage(before);
    return ((user + system) / 1e6) * (10_000 / sampling.status.effectiveSize);
  }, 5);
  report('ΛCDM on SPT-3G lite: CPU time for 10,000 effective samples', cpu, {
    peer: ['Cobaya', 10_000 / COBAYA],
    ratio: 50,
  });
  await row('ΛCDM on Planck lite: `sample`', [
    'sample',
    dataPath('planck_plik_lite_2018'),
    '--model',
    'lcdm',
    '--out',
    'planck',
  ]);
  await row(
    '754,000 Metropolis steps on the 2002 data',
    [
      'sample',
      ...EXPERIMENTS_2002.map(dataPath),
      '--model',
      'chu2003',
      '--sampler',
      'metropolis',
      '--steps',
      '754000',
      '--out',
      'chu',
    ],
    { limit: 10 },
  );
  await row('Multi-frequency ΛCDM, 2,000 effective samples', ['sample', spt, '--model', 'lcdm', '--out', 'full'], {
    limit: 60,
  });
}
