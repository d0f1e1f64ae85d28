import { z } from '../zod';

/** One probe of one survey, over a range of multipole or redshift. With no range, all of it. */
export const Observation = z.object({
  survey: z.string(),
  probe: z.string(),
  range: z.tuple([z.number(), z.number()]).optional(),
});
export type Observation = z.output<typeof Observation>;

function overlap(a: Observation, b: Observation): boolean {
  const isApart = a.range && b.range && (a.range[1] < b.range[0] || b.range[1] < a.range[0]);
  return a.survey === b.survey && a.probe === b.probe && !isApart;
}

export const sharedObservation = (first: readonly Observation[], second: readonly Observation[]) =>
  first.find((a) => second.some((b) => overlap(a, b)));

/** Stands for a survey where nothing but the numbers tells that two files hold the same measurements. */
export function fingerprint(values: ArrayLike<number>): string {
  let [total, moment] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    total += values[i];
    moment += (i + 1) * values[i];
  }
  return `${values.length} values, ${total.toPrecision(6)}, ${moment.toPrecision(6)}`;
}
