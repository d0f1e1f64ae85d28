import { derivativesOf } from '../../formula/derivative';
import { namesIn } from '../../formula/expression';
import { Program } from '../../formula/program';
import { type Matrix, row, vector } from '../../numerics/matrix';
import { once } from '../../numerics/once';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import { ELL, type Shape } from './band-powers';

/** Windows with each bin's run of non-zero weights marked, since most of a window is empty. */
class SparseWindows {
  private readonly spans: [number, number][];

  constructor(private readonly windows: Matrix) {
    this.spans = Array.from({ length: windows.rows }, (_, bin) => {
      const weights = row(windows, bin);
      let [first, end] = [0, weights.length];
      while (first < end && weights[first] === 0) first++;
      while (end > first && weights[end - 1] === 0) end--;
      return [first, end];
    });
  }

  bin(spectrum: Float64Array): Float64Array {
    const { data, cols, rows } = this.windows;
    return vector(rows, (bin) => {
      const [first, end] = this.spans[bin];
      const start = bin * cols;
      // Four sums, so that additions overlap.
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      let k = first;
      for (; k + 3 < end; k += 4) {
        a += data[start + k] * spectrum[k];
        b += data[start + k + 1] * spectrum[k + 1];
        c += data[start + k + 2] * spectrum[k + 2];
        d += data[start + k + 3] * spectrum[k + 3];
      }
      for (; k < end; k++) a += data[start + k] * spectrum[k];
      return a + b + c + d;
    });
  }
}

const sparseWindows = new WeakMap<Matrix, SparseWindows>();

/** A foreground's shape in the bins of every spectrum that has it. It is recomputed only when its own parameters move. */
export class BinnedShape {
  /** Which derivative each result is: the shape itself comes first. */
  readonly orders: (readonly number[])[];
  private readonly windows: SparseWindows[];
  private readonly ells: Float64Array;
  private readonly indices: number[];
  private readonly programs: (() => Program)[];
  private last: number[] = [];
  private results: Float64Array[][] = [];
  private anchor?: { point: Float64Array; results: Float64Array[][] };

  constructor(
    private readonly shape: Shape,
    windows: readonly Matrix[],
    parameters: readonly string[],
  ) {
    const shapeNames = namesIn(shape.formula).filter((name) => name !== ELL);
    const derivatives = derivativesOf(shape.formula, parameters);
    this.orders = derivatives.map(({ by }) => by);
    this.indices = shapeNames.map((name) => parameters.indexOf(name));
    this.programs = [derivatives.slice(0, 1), derivatives.slice(1)].map((part) =>
      once(
        () =>
          new Program(
            part.map(({ expression }) => expression),
            [ELL, ...shapeNames],
          ),
      ),
    );
    this.windows = windows.map((matrix) => {
      if (!sparseWindows.has(matrix)) sparseWindows.set(matrix, new SparseWindows(matrix));
      return sparseWindows.get(matrix) as SparseWindows;
    });
    this.ells = vector(Math.max(...windows.map(({ cols }) => cols)), (k) => k + FIRST_MULTIPOLE);
  }

  private compute(program: Program): Float64Array[][] {
    const { template } = this.shape;
    return program.evaluateColumns([this.ells, ...this.last], this.ells.length).map((spectrum) => {
      if (template) for (let k = 0; k < spectrum.length; k++) spectrum[k] *= template[k];
      return this.windows.map((windows) => windows.bin(spectrum));
    });
  }

  /** From now on the shape is its own second-order expansion about this point, which spares the sum over multipoles. */
  expandAbout(point: Float64Array): void {
    this.anchor = undefined;
    this.results = [];
    const results = this.at(point, true);
    if (this.indices.length) this.anchor = { point: point.slice(), results };
  }

  private expanded(
    point: Float64Array,
    { point: centre, results }: NonNullable<BinnedShape['anchor']>,
    derivatives: boolean,
  ): Float64Array[][] {
    return (derivatives ? this.orders : [[]]).map((wanted) => {
      const sums = results[0].map(({ length }) => new Float64Array(length));
      this.orders.forEach((order, k) => {
        const rest = wanted.reduce<readonly number[] | undefined>(
          (left, index) => (left?.includes(index) ? left.toSpliced(left.indexOf(index), 1) : undefined),
          order,
        );
        if (!rest) return;
        const factor = rest.reduce(
          (product, index) => product * (point[index] - centre[index]),
          rest.length === 2 && rest[0] === rest[1] ? 0.5 : 1,
        );
        sums.forEach((perBin, w) => {
          for (let i = 0; i < perBin.length; i++) perBin[i] += factor * results[k][w][i];
        });
      });
      return sums;
    });
  }

  /** By derivative, then by the windows given. Without `derivatives`, only the first is sure to be there. */
  at(point: Float64Array, derivatives: boolean): Float64Array[][] {
    if (this.results.length === 0 || this.indices.some((index, k) => point[index] !== this.last[k])) {
      this.last = this.indices.map((index) => point[index]);
      this.results = this.anchor ? this.expanded(point, this.anchor, false) : this.compute(this.programs[0]());
    }
    if (derivatives && this.results.length < this.orders.length)
      this.results = this.anchor
        ? this.expanded(point, this.anchor, true)
        : [...this.results, ...this.compute(this.programs[1]())];
    return this.results;
  }
}
