// The checks of section 4 of Balkenhol (2024): how the lite likelihood compares with the multi-frequency one.

import { Analysis, type Densities } from '../../chains/analysis';
import { chainOf } from '../../chains/chain';
import { STANDARD_LEVELS } from '../../chains/contours';
import { SmoothFunction } from '../../formula/smooth-function';
import type { Checkpoint } from '../../job';
import type { BandPowers } from '../../likelihoods/bandpowers/band-powers';
import { bandLikelihood } from '../../likelihoods/bandpowers/data-set';
import { compareWithHessian } from '../../lite/gibbs';
import { liteNames } from '../../lite/likelihood';
import { Lite } from '../../lite/lite';
import type { Agreement, GibbsStudy, MockStudy } from '../../lite/reports';
import { CalibrationCentre } from '../../lite/settings';
import { deviations, type Matrix, range, sum } from '../../numerics/matrix';
import { congruence } from '../../numerics/products';
import { Random } from '../../numerics/random';
import type { Model } from '../../theory/model';
import type { Theories, Theory } from '../../theory/theory';
import { findBestFit } from '../best-fit';
import type { Pool } from '../parallel';
import { Posterior } from '../posterior';
import { buildProblem } from '../problem';
import { Sampling } from '../samplers/sampling';
import type { Mock } from './mocks';

/** The paper's parameters. */
const COMPARED = ['H0', 'ombh2', 'omch2', 'ns', 'logA', 'tau', 'nnu', 'Alens'];

export async function fitCosmology(theory: Theory, set: BandPowers, checkpoint: Checkpoint) {
  const problem = buildProblem(theory, [bandLikelihood(set, theory)], {});
  const posterior = new Posterior(problem);
  const best = await findBestFit(posterior, checkpoint);
  const outputs = COMPARED.flatMap((name) => problem.outputs.filter(({ parameter }) => parameter.name === name));
  const smooth = new SmoothFunction(
    outputs.map(({ expression }) => expression),
    posterior.names,
  );
  const widths = deviations(congruence(smooth.jacobian(best.x), best.covariance));
  return {
    problem,
    posterior,
    ...best,
    parameters: outputs.map(({ parameter }) => parameter),
    values: smooth.values(best.x),
    widths,
  };
}

type Cosmology = Awaited<ReturnType<typeof fitCosmology>>;

function agreement({ id, title }: Model, full: Cosmology, lite: Cosmology): Agreement {
  return {
    model: id,
    title,
    parameters: full.parameters,
    shifts: Array.from(full.values, (value, k) => (lite.values[k] - value) / full.widths[k]),
    widths: Array.from(full.widths, (width, k) => lite.widths[k] / width - 1),
  };
}

/** The paper's Table 1, with widths from the Hessians. */
export async function compareModels(
  lite: Lite,
  centre: CalibrationCentre,
  theories: Theories,
  checkpoint: Checkpoint,
): Promise<Agreement[]> {
  const results: Agreement[] = [];
  for (const model of ['lcdm', 'lcdm+neff', 'lcdm+alens'] as const) {
    const theory = await theories(model);
    const report = () => checkpoint(`Fitting ${theory.model.title}`, results.length / 3);
    results.push(
      agreement(
        theory.model,
        await fitCosmology(theory, lite.data.full, report),
        await fitCosmology(theory, lite.likelihood(centre), report),
      ),
    );
  }
  return results;
}

/** Band powers without scatter, at the data's ΛCDM best fit with the nuisance parameters at their priors' centres, and their fits. */
export async function scatterFree(lite: Lite, centre: CalibrationCentre, theories: Theories, checkpoint: Checkpoint) {
  const theory = await theories('lcdm');
  const real = await fitCosmology(theory, lite.data.full, checkpoint);
  const truth = Float64Array.from(real.problem.coordinates, ({ name, start }, k) => {
    const prior = real.problem.outputs.find(({ parameter }) => parameter.name === name)?.parameter.prior;
    return theory.model.free.some((parameter) => parameter.name === name) ? (prior?.mean ?? real.x[k]) : start;
  });
  const [{ model: data }] = real.posterior.fit(truth).bands;
  const replaced = (set: BandPowers) => ({ ...set, noise: { ...set.noise, data } });
  const { full, reconstruction } = lite.data;
  const mock = await Lite.build(
    { full: replaced(full), reconstruction: reconstruction && replaced(reconstruction) },
    {},
    theories,
    checkpoint,
  );
  return {
    theory,
    real,
    data,
    mock,
    full: await fitCosmology(theory, mock.data.full, checkpoint),
    lite: await fitCosmology(theory, mock.likelihood(centre), checkpoint),
  };
}

export async function biasTest(
  lite: Lite,
  centre: CalibrationCentre,
  theories: Theories,
  checkpoint: Checkpoint,
): Promise<Agreement> {
  const fits = await scatterFree(lite, centre, theories, checkpoint);
  return agreement(fits.theory.model, fits.full, fits.lite);
}

const MOCKS_PER_TASK = 4;

/** The paper's Figure 4. Mocks scatter about the scatter-free band powers with the full covariance. */
export async function mockStudy(
  lite: Lite,
  count: number,
  seed: number,
  theories: Theories,
  pool: Pool,
  checkpoint: Checkpoint,
): Promise<MockStudy> {
  const { theory, real, data, mock, full, lite: compressed } = await scatterFree(lite, 'unity', theories, checkpoint);
  const { calibration, nuisance } = mock.problem;
  const calibrations = liteNames(calibration).map((name, k) => ({
    coordinate: compressed.posterior.names.indexOf(name),
    unknown: nuisance.findIndex((parameter) => parameter.name === calibration.names[k]),
  }));
  const team = pool('mocking', {
    full: { problem: full.problem, x: full.x, model: data, covariance: full.covariance },
    reconstruction: { problem: mock.problem, x: mock.result.x, model: data, covariance: mock.result.jointCovariance },
    lite: {
      problem: compressed.problem,
      x: compressed.x,
      covariance: compressed.covariance,
      calibrations,
      calibrationCovariance: calibration.covariance,
    },
    names: full.parameters.map(({ name }) => name),
    seed,
  });
  let mocks: Mock[];
  try {
    const tasks = range(0, Math.ceil(count / MOCKS_PER_TASK)).map((task) =>
      range(task * MOCKS_PER_TASK, Math.min(count, (task + 1) * MOCKS_PER_TASK)),
    );
    mocks = (await team.run(tasks, (done) => checkpoint('Fitting mocks', done / tasks.length))).flat();
  } finally {
    team.close();
  }
  const shiftsFor = async (centre: CalibrationCentre) => ({
    mocks: full.parameters.map((_, k) =>
      Float64Array.from(mocks, (mock) => (mock[centre][k] - mock.full[k]) / real.widths[k]),
    ),
    data: agreement(theory.model, real, await fitCosmology(theory, lite.likelihood(centre), checkpoint)).shifts,
  });
  return {
    parameters: full.parameters,
    shifts: { unity: await shiftsFor('unity'), fitted: await shiftsFor('fitted') },
    systematic: agreement(theory.model, full, compressed).shifts,
    negLogLike: { mocks: Float64Array.from(mocks, ({ negLogLike }) => negLogLike), data: lite.result.negLogLike },
  };
}

const GIBBS_CHAINS = 2;
const GIBBS_ROUND = 25;

/** Runs the Gibbs sampler from the minimum, and reports after each doubling. The first round of each chain is its burn-in. */
export async function gibbsStudy(
  lite: Lite,
  samples: number,
  seed: number,
  pool: Pool,
  checkpoint: Checkpoint,
  onStudy?: (study: GibbsStudy) => void,
): Promise<GibbsStudy> {
  const { problem, result } = lite;
  const team = pool('gibbs', {
    problem,
    minimum: { x: result.x, model: result.model, jointCovariance: result.jointCovariance },
  });
  let states = range(0, GIBBS_CHAINS).map((stream) => ({ x: result.x, random: Random.seeded(seed, stream).state }));
  const kept: Matrix[] = [];
  const study: GibbsStudy = { history: [], acceptance: { draws: 0, sweeps: 0 } };
  let [draws, sweeps] = [0, 0];
  try {
    for (let round = 0, done = 0; done < samples; round++) {
      const rounds = await team.run(
        states.map((state) => ({ state, sweeps: GIBBS_ROUND })),
        () => checkpoint('Gibbs sampling', done / samples),
      );
      states = rounds.map(({ state }) => state);
      if (round === 0) continue;
      kept.push(...rounds.map(({ rows }) => rows));
      done += GIBBS_CHAINS * GIBBS_ROUND;
      draws += sum(rounds.map(({ acceptedDraws }) => acceptedDraws));
      sweeps += sum(rounds.map(({ acceptedSweeps }) => acceptedSweeps));
      if (!Number.isInteger(Math.log2(round)) && done < samples) continue;
      study.history.push(compareWithHessian(kept, { mean: result.powers, covariance: result.covariance }));
      study.acceptance = { draws: draws / done, sweeps: sweeps / done };
      onStudy?.(study);
    }
  } finally {
    team.close();
  }
  return study;
}

/** The ΛCDM spectra that best fit the lite likelihood. */
export async function liteSpectra(lite: Lite, theories: Theories, checkpoint: Checkpoint) {
  const theory = await theories('lcdm');
  const { x, posterior } = await fitCosmology(theory, lite.likelihood('unity'), checkpoint);
  return theory.spectra(Object.fromEntries(posterior.names.map((name, k) => [name, x[k]])));
}

/** The paper's Figure 3: both ΛCDM posteriors, sampled. */
export async function samplePosteriors(
  lite: Lite,
  centre: CalibrationCentre,
  seed: number,
  theories: Theories,
  pool: Pool,
  checkpoint: Checkpoint,
): Promise<Densities[]> {
  const theory = await theories('lcdm');
  const results: Densities[] = [];
  for (const set of [lite.data.full, lite.likelihood(centre)]) {
    const sampling = new Sampling(buildProblem(theory, [bandLikelihood(set, theory)], {}), { sampler: 'normal', seed });
    await sampling.run(pool, checkpoint);
    results.push(
      await new Analysis(chainOf(sampling.table())).densities(COMPARED.slice(0, 6), STANDARD_LEVELS, checkpoint),
    );
  }
  return results;
}
