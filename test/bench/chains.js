import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { open } from '../../src/cli/disk';
import { Analysis } from '../../src/core/chains/analysis';
import { STANDARD_LEVELS } from '../../src/core/chains/contours';
import { keyOf } from '../../src/core/chains/quantities';
import { prepare } from '../../src/core/chains/run';
import { sceneOf } from '../../src/core/figures/figure';
import { toSvg } from '../../src/core/figures/svg';
import { readRun } from '../../src/core/formats/chains/read';
import { Comparison } from '../../src/core/normal/comparison';
import { fitPairwise } from '../../src/core/normal/pairwise';
import { range } from '../../src/core/numerics/matrix';
import { quiet } from '../support/core.js';
import { DATA, dataPath } from '../support/data.js';
import { median, report, secondsOf } from './report.js';

const PLANCK = dataPath('chains/planck18_lcdm_cosmomc/base_plikHM_TTTEEE_lowl_lowE_lensing_post_BAO');
const namesOf = (chain, count) => chain.parameters.slice(0, count).map(({ name }) => name);

async function load(root) {
  const { set, sources } = await open(root);
  return prepare(await readRun(set, sources[0], {}, quiet), {}).chain;
}

async function triangle(chain) {
  const densities = await new Analysis(chain).densities(namesOf(chain, 15), STANDARD_LEVELS, quiet);
  const layers = [{ name: 'Chain', colour: 0, filled: true, dash: 'solid', densities }];
  const figure = { kind: 'posteriors', layout: 'triangle', keys: chain.parameters.slice(0, 15).map(keyOf), layers };
  return toSvg(await sceneOf(figure, 'light'), 'two');
}

/** GetDist's seconds, if GETDIST_PYTHON names a Python that has it. */
function getDist(...args) {
  const script = fileURLToPath(new URL('getdist_peer.py', import.meta.url));
  const python = process.env.GETDIST_PYTHON;
  const seconds =
    python &&
    JSON.parse(
      execFileSync(python, [script, ...args], { stdio: 'pipe' })
        .toString()
        .trim()
        .split('\n')
        .at(-1),
    );
  return (key, ratio) => (seconds?.[key] ? { peer: [`GetDist ${seconds.version}`, seconds[key]], ratio } : {});
}

export async function chainBenchmarks(chainOfSize) {
  const root = chainOfSize(1_000_000, 28);
  const [large, planck] = [await load(root), DATA && (await load(PLANCK))];
  const beside = getDist(root, namesOf(large, 15).join(), ...(planck ? [PLANCK, namesOf(planck, 15).join()] : []));
  const row = async (name, work, aims) => report(name, await median(() => secondsOf(work)), aims);
  await row('Load 1,000,000 × 30 (451 MB of text)', () => load(root), beside('load', 2));
  const statistics = (analysis) => analysis.forAll(analysis.constraint, quiet);
  await row('All its marginal statistics', () => statistics(new Analysis(large)), beside('statistics', 4));
  await row('Its 15-parameter triangle, to SVG', () => triangle(large), beside('triangle', 10));
  if (planck) await row('15-parameter triangle of Planck’s chain', () => triangle(planck), beside('planck', 10));

  const small = await load(chainOfSize(30_000, 7));
  await row(
    'Pairwise fit, 30,000 × 7',
    () =>
      fitPairwise(
        range(0, 7).map((k) => small.column(k)),
        small.weights,
        quiet,
      ),
    { limit: 0.3 },
  );
  await row(
    'Automatic map, fit and verdict, 30,000 × 7',
    () => Comparison.fit(new Analysis(small), { map: 'auto', parameters: namesOf(small, 7) }, quiet),
    { limit: 5 },
  );
}
