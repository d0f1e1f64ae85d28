import { InputError } from '../../errors';
import { call, type Expression, namesIn, substitute } from '../../formula/expression';
import { concatenate, dot, type Matrix, row, vector, zeros } from '../../numerics/matrix';
import type { Spectra, SpectrumType } from '../../theory/theory';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import { type BandPowers, ELL, type Shape } from './band-powers';

/** The model is a sum of terms: each is an amplitude times a binned spectrum, on the bins from `start`. */
export interface Term {
  start: number;
  amplitude: Expression;
  windows: Matrix;
  /** A CMB spectrum, or a foreground's shape. */
  source: SpectrumType | Shape;
  /** The step that added it, or the CMB. */
  label: string;
}

export interface CmbTerm extends Term {
  source: SpectrumType;
}

export const isCmb = (term: Term): term is CmbTerm => typeof term.source === 'string';

/** level × D + slope × G[D]. */
interface Operator {
  level: number;
  slope: number;
}

/** Windows that give, from D, what `windows` give from the operator's result. G takes central differences of C_ℓ. */
function absorb(windows: Matrix, { level, slope }: Operator): Matrix {
  const { rows, cols, data } = windows;
  const result = zeros(rows, cols);
  const norm = (k: number) => (k + FIRST_MULTIPOLE) * (k + FIRST_MULTIPOLE + 1);
  for (let bin = 0, p = 0; bin < rows; bin++, p += cols) {
    for (let k = 0; k < cols; k++) {
      const below = k > 0 ? k - 1 : k;
      const above = k < cols - 1 ? k + 1 : k;
      const weight = (slope * data[p + k] * (k + FIRST_MULTIPOLE) * norm(k)) / (above - below);
      result.data[p + k] += level * data[p + k];
      result.data[p + above] += weight / norm(above);
      result.data[p + below] -= weight / norm(below);
    }
  }
  return result;
}

/** Applies the steps, in order, to each block's signals. Every step is linear in the spectrum, so terms stay terms. */
export function termsOf({ blocks, steps }: Pick<BandPowers, 'blocks' | 'steps'>): Term[] {
  let end = 0;
  return blocks.flatMap(({ name, signals, ells }) => {
    const start = end;
    end += ells.length;
    let terms = signals.map(({ type, windows, amplitude }): Term & { operators: Operator[] } => {
      return { start, amplitude, windows, source: type, label: 'CMB', operators: [] };
    });
    const times = (factor: Expression) =>
      terms.map((term) => ({ ...term, amplitude: call('*', term.amplitude, factor) }));
    const after = (group: typeof terms, operator: Operator) =>
      group.map((term) => ({ ...term, operators: [operator, ...term.operators] }));
    for (const step of steps) {
      if (step.kind === 'add') {
        const added = step.components.get(name);
        if (added)
          terms.push({
            start,
            amplitude: added.amplitude,
            windows: signals[0].windows,
            source: added.shape,
            label: step.label,
            operators: [],
          });
      } else if (step.kind === 'multiply') {
        const factor = step.factors.get(name);
        if (factor) terms = times(factor);
      } else if (step.coefficient.kind === 'number') {
        terms = after(terms, { level: 1 + step.coefficient.value * step.level, slope: step.coefficient.value });
      } else terms = [...terms, ...after(times(step.coefficient), { level: step.level, slope: 1 })];
    }
    return terms.map(({ operators, ...term }) => ({ ...term, windows: operators.reduce(absorb, term.windows) }));
  });
}

export function substituteTerms(terms: readonly Term[], values: ReadonlyMap<string, Expression>): Term[] {
  // Terms that share a shape go on sharing it, so that it is evaluated once.
  const shapes = new Map<Shape, Shape>();
  return terms.map((term) => {
    let { source } = term;
    if (typeof source !== 'string') {
      if (!shapes.has(source)) shapes.set(source, { ...source, formula: substitute(source.formula, values) });
      source = shapes.get(source) as Shape;
    }
    return { ...term, source, amplitude: substitute(term.amplitude, values) };
  });
}

export function parametersOf(terms: readonly Term[]): string[] {
  const expressions = terms.flatMap(({ amplitude, source }) =>
    typeof source === 'string' ? amplitude : [amplitude, source.formula],
  );
  return namesIn(...expressions).filter((name) => name !== ELL);
}

/** The CMB terms' band powers, end to end, before their amplitudes. Weight beyond a spectrum's end is lost. */
export function binSpectra(terms: readonly Term[], spectra: Spectra): Float64Array {
  return concatenate(
    terms.filter(isCmb).map(({ windows, source }) => {
      const spectrum = spectra[source]?.subarray(0, windows.cols);
      if (!spectrum) throw new InputError(`The theory has no ${source} spectrum`);
      return vector(windows.rows, (bin) => dot(spectrum, row(windows, bin)));
    }),
  );
}
