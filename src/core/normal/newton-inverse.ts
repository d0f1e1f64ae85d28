import { derivative } from '../formula/derivative';
import type { Expression } from '../formula/expression';
import { Program } from '../formula/program';

const ITERATIONS = 30;

/** Solves the `size` equations held as rows of [matrix | right side], in place. The solution replaces the right side. */
function eliminate(system: Float64Array, size: number): void {
  const width = size + 1;
  for (let c = 0; c < size; c++) {
    let pivot = c;
    for (let r = c + 1; r < size; r++)
      if (Math.abs(system[r * width + c]) > Math.abs(system[pivot * width + c])) pivot = r;
    const scale = 1 / system[pivot * width + c];
    for (let k = c; k < width; k++) {
      const value = system[pivot * width + k];
      system[pivot * width + k] = system[c * width + k];
      system[c * width + k] = value * scale;
    }
    for (let r = 0; r < size; r++) {
      const factor = system[r * width + c];
      if (r !== c && factor !== 0)
        for (let k = c; k < width; k++) system[r * width + k] -= factor * system[c * width + k];
    }
  }
}

/** Inverts a map that has no closed form, row by row, by Newton's method from `centre`. The caller checks the results. */
export function newtonInverse(
  map: readonly Expression[],
  names: readonly string[],
  centre: readonly number[],
  targets: readonly Float64Array[],
): Float64Array[] {
  const size = names.length;
  const program = new Program(
    map.flatMap((expression) => [...names.map((name) => derivative(expression, name)), expression]),
    names,
  );
  const columns = names.map(() => new Float64Array(targets[0].length));
  const [system, x, step] = [new Float64Array(size * (size + 1)), new Float64Array(size), new Float64Array(size)];
  for (let i = 0; i < targets[0].length; i++) {
    x.set(centre);
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      program.evaluate(x, system);
      for (let r = 0; r < size; r++) system[r * (size + 1) + size] -= targets[r][i];
      eliminate(system, size);
      let [change, left] = [0, false];
      for (let k = 0; k < size; k++) left ||= !Number.isFinite(system[k * (size + 1) + size]);
      for (let k = 0; k < size; k++) {
        // After a step out of the map's domain, go half of it back.
        step[k] = left ? step[k] / 2 : system[k * (size + 1) + size];
        x[k] += left ? step[k] : -step[k];
        change = Math.max(change, Math.abs(step[k]) / (Math.abs(x[k]) + Math.abs(centre[k])) || 0);
      }
      if (change < 1e-7 && !left) break;
    }
    for (let k = 0; k < size; k++) columns[k][i] = x[k];
  }
  return columns;
}
