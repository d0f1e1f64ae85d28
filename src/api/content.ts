// The built-in models, maps, lessons and catalogue, as the shells list them.
export { CATALOGUE } from '../content/catalogue';
export type { ExampleId } from '../content/examples/ids';
export { LESSONS, type LessonId } from '../content/lessons/lessons';
export { MODEL_SYNTAX, MODELS, modelNamed } from '../content/models';
export { PUBLISHED_MAPS, RECIPE } from '../content/presets';
