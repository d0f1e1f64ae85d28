import { join } from 'node:path';
import { Lite } from '../../core/analyses/lite';
import { biasTest, compareModels, mockStudy } from '../../core/analyses/validation';
import { warningsIn } from '../../core/analyses/views';
import { errorRatioFigure, liteFigure } from '../../core/figures/lite-plots';
import { agreementTable, bandTable, mockTable } from '../../core/figures/result-tables';
import { stampsFor } from '../../core/figures/stamps';
import { TABLE_FORMATS } from '../../core/figures/tables';
import { mockFigure } from '../../core/figures/validation-plots';
import { candlFiles, LITE_DESCRIPTION } from '../../core/formats/candl/write';
import { readMultiFrequency } from '../../core/formats/data';
import { prettyJson } from '../../core/formats/documents';
import { type CalibrationCentre, USUAL_CENTRE } from '../../core/lite/likelihood';
import { deviations, toRows } from '../../core/numerics/matrix';
import { LITE_FIGURES, liteAt } from '../destinations';
import { figureAt, figureOutput } from '../figures';
import { sourcesAt, theOne } from '../inputs';
import { under } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { pool, theories } from '../runtime';
import { checkpoint, print, showNotices, tell } from '../terminal';

export interface LiteOptions extends WriteOptions {
  select?: string[];
  without?: string[];
  prior?: [string, { mean: number; sd: number } | null][];
  fromFull?: boolean;
  calibration?: CalibrationCentre;
  figures?: boolean;
  validate?: boolean;
  mocks?: number;
  seed: number;
  out: string;
  json?: boolean;
}

export async function lite(path: string, options: LiteOptions): Promise<void> {
  const { select: hints, without: foregroundsOff, prior = [], fromFull, calibration = USUAL_CENTRE, out } = options;
  const { set, sources } = await sourcesAt(path, ['data'], 'multi-frequency data set');
  const source = theOne(path, sources);
  const [powersFigure, ratiosFigure, mocksFigure] = LITE_FIGURES.map((name) => `${out}/${name}`);
  const figures = options.figures ? [powersFigure, ratiosFigure, ...(options.mocks ? [mocksFigure] : [])] : [];
  const write = await reserve([liteAt(out), ...figures.map(figureAt)], options, [source.path]);
  const data = await readMultiFrequency(set, source, checkpoint);
  const built = await Lite.build(
    data,
    { hints, foregroundsOff, fromFull, priors: Object.fromEntries(prior) },
    theories,
    checkpoint,
  );
  const report = built.report();
  const notes = warningsIn(report.notices);
  showNotices(report.notices);
  const likelihood = built.likelihood(calibration);
  const outputs = under(`${out}/`, candlFiles(likelihood));
  const models = options.validate ? await compareModels(built, calibration, theories, checkpoint) : undefined;
  const bias = options.validate ? await biasTest(built, calibration, theories, checkpoint) : undefined;
  const mocks = options.mocks
    ? await mockStudy(built, options.mocks, options.seed, theories, pool, checkpoint)
    : undefined;
  if (options.figures) {
    outputs.push(
      await figureOutput(powersFigure, liteFigure(report)),
      await figureOutput(ratiosFigure, errorRatioFigure(report)),
    );
    if (mocks) outputs.push(await figureOutput(mocksFigure, mockFigure(mocks, calibration, stampsFor(report.notices))));
  }
  await write(outputs);

  const tables = [
    bandTable(report, []),
    models && agreementTable(models, notes),
    bias && agreementTable([bias], ['Without scatter.']),
    mocks && mockTable(mocks),
  ];
  const summary = `−ln L = ${report.negLogLike.toFixed(4)} and χ² = ${report.chi2.toFixed(2)} for ${report.data.length} bins, in ${report.seconds.toFixed(2)} s.`;
  const json = () => ({
    name: report.name,
    cmb_bins: report.bins,
    cmb_band_powers: [...report.powers],
    cmb_sigma: [...deviations(built.result.covariance)],
    cmb_covariance: toRows(built.result.covariance),
    coadd_sigma: [...report.coaddSigma],
    neg_log_like: report.negLogLike,
    chi2: report.chi2,
    nuisance: Object.fromEntries(report.nuisance.map(({ name, value }) => [name, value])),
    nuisance_sigma: Object.fromEntries(report.nuisance.map(({ name, sd }) => [name, sd])),
    seconds: report.seconds,
    models,
    bias,
    notices: report.notices,
  });
  print(
    options.json
      ? prettyJson(json())
      : [...tables.flatMap((table) => (table ? TABLE_FORMATS.text(table) : [])), summary].join('\n\n'),
  );
  tell(`Wrote ${join(out, LITE_DESCRIPTION)}`);
}
