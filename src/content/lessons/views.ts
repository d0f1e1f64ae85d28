import { gibbsFigure } from '../../core/figures/validation-plots';
import type { Pool } from '../../core/inference/parallel';
import { gibbsStudy } from '../../core/inference/validation/checks';
import type { Checkpoint } from '../../core/job';
import type { Lite } from '../../core/lite/lite';
import type { Theories, Values } from '../../core/theory/theory';
import {
  bananaLesson,
  foregroundLesson,
  type LessonView,
  metropolisLesson,
  SIMULATED,
  spectrumLesson,
} from './figures';
import type { LessonId } from './lessons';

interface Classroom {
  values: Values;
  /** Those that the step shows. */
  sliders: string[];
  theories: Theories;
  pool: Pool;
  /** The reconstruction of the simulated survey. */
  survey: () => Promise<Lite>;
  checkpoint: Checkpoint;
}

export const LESSON_VIEWS: Record<LessonId, (classroom: Classroom) => LessonView | Promise<LessonView>> = {
  spectrum: ({ values, theories }) => spectrumLesson(values, theories),
  metropolis: ({ values: { scale, steps } }) => metropolisLesson(scale, steps),
  normal: ({ values: { exponent }, checkpoint }) => bananaLesson(exponent, checkpoint),
  async foregrounds({ values, sliders, survey, pool, checkpoint }) {
    if (!sliders.includes('samples')) return foregroundLesson((await survey()).report(), values);
    const study = await gibbsStudy(await survey(), values.samples, 1, pool, checkpoint);
    const { sigmaNoise } = study.history[study.history.length - 1];
    return {
      figures: [gibbsFigure(study, SIMULATED)],
      readouts: [['Noise on each error bar', `${(100 * sigmaNoise).toFixed(1)}%`]],
    };
  },
};
