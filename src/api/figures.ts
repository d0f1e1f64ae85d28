// Results in; figures, tables and sentences out. None of these needs a session.
export { type Convergence, describeVerdict } from '../core/chains/convergence';
export { bandPowerFigure, typesIn } from '../core/figures/band-plots';
export { fitCheckFigure, pairFigure, traceFigure } from '../core/figures/check-plots';
export { type Figure, sceneOf } from '../core/figures/figure';
export {
  correlationFigure,
  errorRatioFigure,
  foregroundFigure,
  liteFigure,
  shiftFigure,
  shiftsFrom,
} from '../core/figures/lite-plots';
export { toPdf } from '../core/figures/pdf';
export { type AxisSettings, posteriorAxes } from '../core/figures/posterior-axes';
export { LAYOUTS, type PosteriorFigure } from '../core/figures/posteriors';
export {
  agreementTable,
  bandTable,
  chi2Table,
  correlationTable,
  describeTension,
  diagnosticsTable,
  eigenmodeTable,
  mockTable,
  nuisanceTable,
  panelTable,
} from '../core/figures/result-tables';
export { type Panel, pathData, type Scale, valueAt } from '../core/figures/scene';
export { isSimulated, stampsFor } from '../core/figures/stamps';
export { COLUMN_WIDTHS, type Columns, FALLBACK_SIZE, labelLayer, toSvg } from '../core/figures/svg';
export {
  type Cell,
  constraintsTable,
  parameterCell,
  significant,
  TABLE_FORMATS,
  type TableFormat,
  type TextTable,
  textOf,
  withNotes,
} from '../core/figures/tables';
export { colourIn, PALETTE_NAMES, THEMES, type ThemeName } from '../core/figures/theme';
export { loadTypesetter, type Typeset } from '../core/figures/typeset';
export { gibbsFigure, mockFigure } from '../core/figures/validation-plots';
export { describeStatus, type SamplingStatus } from '../core/inference/samplers/trace';
