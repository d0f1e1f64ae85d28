/** What was assumed is `info`. What puts a result in doubt is a `warning`. */
export type Level = 'info' | 'warning';

export interface Wording<Values extends unknown[]> {
  level: Level;
  word: (...values: Values) => string;
}

export const info = <Values extends unknown[]>(word: (...values: Values) => string): Wording<Values> => ({
  level: 'info',
  word,
});
export const warning = <Values extends unknown[]>(word: (...values: Values) => string): Wording<Values> => ({
  level: 'warning',
  word,
});
