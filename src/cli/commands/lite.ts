import { join } from 'node:path';
import {
  agreementTable,
  bandTable,
  errorRatioFigure,
  liteFigure,
  mockFigure,
  mockTable,
  stampsFor,
  TABLE_FORMATS,
} from '../../api/figures';
import { LITE_DESCRIPTION } from '../../api/files';
import { Calibration } from '../../api/inputs';
import { InputError, warningsIn } from '../../api/notices';
import { CalibrationCentre, toRows } from '../../api/parameters';
import { LITE_FIGURES, liteAt } from '../destinations';
import { figureAt, figureOutput } from '../figures';
import { sourcesAt, theOne } from '../inputs';
import { outputsOf } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { ask } from '../session';
import { print, printJson, showNotices, tell } from '../terminal';

export interface LiteOptions extends WriteOptions {
  select?: string[];
  without?: string[];
  prior?: [string, { mean: number; sd: number } | null][];
  fromFull?: boolean;
  calibration?: CalibrationCentre;
  figures?: boolean;
  validate?: boolean;
  mocks?: number;
  seed?: number;
  out: string;
  json?: boolean;
}

export async function lite(path: string, options: LiteOptions): Promise<void> {
  const { select: cuts, without: foregroundsOff, prior, fromFull, seed, out } = options;
  if (seed !== undefined && !options.mocks) throw new InputError('--seed applies only to --mocks');
  const calibration = Calibration.parse(options.calibration);
  const { drop, sources } = await sourcesAt(path, ['data'], 'multi-frequency data set');
  const source = theOne(path, sources);
  const [powersFigure, ratiosFigure, mocksFigure] = LITE_FIGURES.map((name) => `${out}/${name}`);
  const figures = options.figures ? [powersFigure, ratiosFigure, ...(options.mocks ? [mocksFigure] : [])] : [];
  const write = await reserve([liteAt(out), ...figures.map(figureAt)], options, [source.path]);
  const input = {
    drop,
    source,
    settings: { cuts, foregroundsOff, fromFull, priors: prior && Object.fromEntries(prior) },
  };
  const report = await ask({ kind: 'lite', lite: input });
  const notes = warningsIn(report.notices);
  showNotices(report.notices);
  const likelihood = await ask({ kind: 'liteFiles', lite: input, calibration, folder: out });
  const outputs = outputsOf(likelihood);
  const models = options.validate ? await ask({ kind: 'liteModels', lite: input, calibration }) : undefined;
  const bias = options.validate ? await ask({ kind: 'liteBias', lite: input, calibration }) : undefined;
  const mocks = options.mocks ? await ask({ kind: 'liteMocks', lite: input, mocks: options.mocks, seed }) : undefined;
  if (options.figures) {
    outputs.push(
      await figureOutput(powersFigure, liteFigure(report)),
      await figureOutput(ratiosFigure, errorRatioFigure(report)),
    );
    if (mocks) outputs.push(await figureOutput(mocksFigure, mockFigure(mocks, calibration, stampsFor(report.notices))));
  }
  const files = await write(outputs);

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
    cmb_sigma: [...report.sigma],
    cmb_covariance: toRows(report.covariance),
    coadd_sigma: [...report.coaddSigma],
    neg_log_like: report.negLogLike,
    chi2: report.chi2,
    nuisance: Object.fromEntries(report.nuisance.map(({ name, value }) => [name, value])),
    nuisance_sigma: Object.fromEntries(report.nuisance.map(({ name, sd }) => [name, sd])),
    seconds: report.seconds,
    models,
    bias,
    files,
    provenance: likelihood.provenance,
    notices: report.notices,
  });
  if (options.json) printJson(json());
  else print([...tables.flatMap((table) => (table ? TABLE_FORMATS.text(table) : [])), summary].join('\n\n'));
  tell(`Wrote ${join(out, LITE_DESCRIPTION)}`);
}
