import { type ContourLevels, STANDARD_LEVELS } from '../../core/chains/contours';
import { InputError } from '../../core/errors';
import { fitFigure, fitStamps } from '../../core/figures/fit-figure';
import { fitJson } from '../../core/formats/fit-file';
import { fitPython } from '../../core/formats/python';
import type { Checkpoint } from '../../core/job';
import { LIMITS } from '../../core/limits';
import type { FitReport } from '../../core/normal/comparison';
import { drawRun } from '../../core/normal/drawing';
import type { SavedFit } from '../../core/normal/saved-fit';
import { provenanceText } from '../../core/provenance/describe';
import { after } from '../../core/provenance/provenance';
import { chosenFit, spaceOf } from '../choices';
import type { Answers, Context } from '../context';
import type { RunInput } from '../inputs';
import type { Parsed, RUN_REQUESTS } from '../requests';
import { openFit } from './open-fit';
import type { Prepared } from './open-run';

const PAPER_LEVELS: ContourLevels = { kind: 'chi2', values: [2.3, 6.17] };

export function fitAnswers(context: Context, preparedOf: (run: RunInput, checkpoint: Checkpoint) => Promise<Prepared>) {
  async function fitted({ run, fit: wanted, name = run.source.name }: Parsed<'fit'>, checkpoint: Checkpoint) {
    const prepared = await preparedOf(run, checkpoint);
    const choice = chosenFit(wanted, await prepared.analysis.forAll(prepared.analysis.summary, checkpoint));
    const comparison = await prepared.comparison(choice, checkpoint);
    const { fit, verdict } = comparison.report;
    const settings = { ...choice, parameters: fit.map.parameters.map((parameter) => parameter.name) };
    const saved: SavedFit = { name, fit, verdict, provenance: after(prepared.provenance, 'fit', settings) };
    return { comparison, saved, notices: prepared.notices };
  }

  /** A fit that was opened is itself; a chain is fitted, and has a report. */
  async function fit(request: Parsed<'fit'>, checkpoint: Checkpoint): Promise<{ saved: SavedFit; report?: FitReport }> {
    if (request.run.source.kind === 'fit') return { saved: await openFit(context, request.run) };
    const { saved, comparison } = await fitted(request, checkpoint);
    return { saved, report: comparison.report };
  }

  return {
    fit: (request, { checkpoint }) => fit(request, checkpoint),

    async fitFiles(request, { checkpoint }) {
      const { saved } = await fit(request, checkpoint);
      return { json: fitJson(saved), python: fitPython(saved) };
    },

    async fitFigure(request, { checkpoint }) {
      const { comparison, saved, notices } = await fitted(request, checkpoint);
      const { map } = saved.fit;
      const shown = spaceOf(request.fit, saved.fit) === 'normal' ? map.normal : map.parameters;
      const view = await comparison.view(
        shown.map(({ name }) => name),
        request.fit.paperLevels ? PAPER_LEVELS : STANDARD_LEVELS,
        checkpoint,
      );
      const style = { name: saved.name, colour: request.colour, layout: request.fit.layout };
      const figure = {
        ...fitFigure(style, view, fitStamps(saved.verdict, notices)),
        sources: provenanceText(saved.provenance),
      };
      return { saved, report: comparison.report, panels: view.panels, figure };
    },

    fitPair: async (request, { checkpoint }) => (await fitted(request, checkpoint)).comparison.pair(...request.pair),

    async draw({ run, rows, derived }, { checkpoint }) {
      if (Object.keys(run.settings).length)
        throw new InputError('Draws take no settings. Keep them as a chain, and give the settings to that.');
      const saved = await openFit(context, run);
      if (rows * (saved.fit.mean.length + 2) > LIMITS.chainValues)
        throw new InputError(`That is more than ${LIMITS.chainValues / 1e6} million values, the limit for a chain`);
      return drawRun(saved, rows, run.seed, checkpoint, derived ? context.theories : undefined);
    },
  } satisfies Partial<Answers<typeof RUN_REQUESTS>>;
}
