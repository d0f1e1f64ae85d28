import { exampleFiles, reconstructSurvey } from '../../content/examples/examples';
import type { LessonId } from '../../content/lessons/lessons';
import { LESSON_VIEWS } from '../../content/lessons/views';
import { InputError } from '../../core/errors';
import type { Lite } from '../../core/lite/lite';
import type { Answers, Context } from '../context';
import type { CONTENT_REQUESTS } from '../requests';

export function contentAnswers({ theories, pool, cache }: Context) {
  const surveys = cache<Lite>(1);
  return {
    example: async ({ id }, { checkpoint }) => ({ files: await exampleFiles(id, theories, checkpoint) }),

    async lesson({ id, values, sliders }, { checkpoint }) {
      if (!Object.hasOwn(LESSON_VIEWS, id)) throw new InputError(`There is no lesson “${id}”`);
      const survey = () => surveys.get('survey', () => reconstructSurvey(theories, checkpoint));
      return LESSON_VIEWS[id as LessonId]({ values, sliders, theories, pool, survey, checkpoint });
    },
  } satisfies Answers<typeof CONTENT_REQUESTS>;
}
