import type { Checkpoint } from '../job';
import { type BandPowers, binsOf } from '../likelihoods/bandpowers/band-powers';
import { isCmb } from '../likelihoods/bandpowers/terms';
import { priorOn } from '../likelihoods/prior';
import { type Notice, notice } from '../notices/notice';
import { chi2Tail } from '../numerics/chi2-tail';
import { correlationOf, deviations } from '../numerics/matrix';
import { once } from '../numerics/once';
import type { Theories } from '../theory/theory';
import { customise } from './customise';
import { coaddOf, liteBlocks, liteLikelihood } from './likelihood';
import { LiteObjective } from './objective';
import { type LiteProblem, liteProblem, type MultiFrequency, needsFiducial } from './problem';
import { type Reconstruction, reconstruct } from './reconstruct';
import type { LiteReport } from './reports';
import { CalibrationCentre, LiteSettings } from './settings';

/** Of a larger χ², below which the model is said not to fit. */
const LEAST_PROBABILITY = 1e-3;

export class Lite {
  private constructor(
    readonly data: MultiFrequency,
    readonly problem: LiteProblem,
    readonly result: Reconstruction,
    readonly seconds: number,
  ) {}

  static async build(
    whole: MultiFrequency,
    settings: LiteSettings,
    theories: Theories,
    checkpoint: Checkpoint,
  ): Promise<Lite> {
    const data = customise(whole, settings);
    const theory = needsFiducial(data) ? await theories('lcdm') : undefined;
    const problem = liteProblem(
      data,
      theory && { name: 'the Planck 2018 ΛCDM spectrum', spectra: theory.spectra(theory.point()) },
    );
    const start = performance.now();
    const result = await reconstruct(problem, checkpoint);
    return new Lite(data, problem, result, (performance.now() - start) / 1000);
  }

  private readonly coadd = once(() => coaddOf(this.data.full.noise.covariance, this.problem.design));
  private readonly blocks = once(() => liteBlocks(this.data.full, this.problem.design, this.coadd().weights));

  get notices(): Notice[] {
    const { notices, noise, design } = this.problem;
    const [{ chi2 }, degrees] = [this.result, noise.data.length - design.bins.length];
    const fits = chi2Tail(chi2, Math.max(1, degrees)) > LEAST_PROBABILITY;
    return fits ? notices : [...notices, notice('lite-misfit', { chi2, degrees })];
  }

  likelihood(centre: CalibrationCentre): BandPowers {
    return liteLikelihood(
      this.data.full,
      { ...this.problem, notices: this.notices },
      this.blocks(),
      this.result,
      centre,
    );
  }

  report(): LiteReport {
    const { problem, result, seconds } = this;
    const { terms, design, noise, name } = problem;
    const set = this.data.reconstruction ?? this.data.full;
    const objective = new LiteObjective(problem);
    const errors = deviations(this.data.full.noise.covariance);
    const labels = new Set(terms.filter((term) => !isCmb(term)).map(({ label }) => label));
    const part = (label: string) =>
      objective.model.predict(result.x, objective.spread(result.x), undefined, (t) => terms[t].label === label);
    return {
      name,
      bins: design.bins,
      powers: result.powers,
      sigma: deviations(result.covariance),
      correlation: correlationOf(result.covariance),
      coaddSigma: this.coadd().sigma,
      data: binsOf(set).map(({ block, ell }, i) => ({
        spectrum: block.name,
        ell,
        value: noise.data[i],
        error: errors[i],
        bin: design.index[i],
      })),
      foregrounds: [...labels].map((label) => ({ label, values: part(label) })),
      nuisance: result.nuisance.map((parameter) => ({ ...parameter, prior: priorOn(set.priors, parameter.name) })),
      negLogLike: result.negLogLike,
      chi2: result.chi2,
      seconds,
      notices: this.notices,
    };
  }
}
