import { addSymmetric, SmoothFunction } from '../../formula/smooth-function';
import { type Matrix, zeros } from '../../numerics/matrix';
import type { Shape } from './band-powers';
import { BinnedShape } from './binned-shape';
import type { Term } from './terms';

/** Where one term's binned spectrum comes from: a foreground's shape, or the CMB band powers from `offset`. */
interface Slot {
  start: number;
  bins: number;
  shape?: BinnedShape;
  offset: number;
}

function overlapAt(a: Float64Array, aStart: number, b: Float64Array, bStart: number, length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += a[aStart + i] * b[bStart + i];
  return sum;
}

/**
 * The model band powers as a function of named parameters and of the CMB terms' band powers, which may come
 * from a spectrum, from an emulator, or be unknowns themselves.
 */
export class BinnedModel {
  readonly bins: number;
  /** The data bin that each CMB band power feeds. */
  readonly powerBins: Int32Array;
  private readonly slots: Slot[];
  private readonly amplitudes: SmoothFunction;
  private readonly scratch: Float64Array;

  constructor(
    terms: readonly Term[],
    private readonly parameters: readonly string[],
  ) {
    const users = new Map<Shape, Term[]>();
    for (const term of terms)
      if (typeof term.source !== 'string') users.set(term.source, [...(users.get(term.source) ?? []), term]);
    const shapes = new Map(
      [...users].map(([shape, usedBy]) => [
        shape,
        new BinnedShape(
          shape,
          usedBy.map(({ windows }) => windows),
          parameters,
        ),
      ]),
    );
    const powerBins: number[] = [];
    this.slots = terms.map((term) => {
      const {
        start,
        source,
        windows: { rows: bins },
      } = term;
      if (typeof source !== 'string')
        return { start, bins, shape: shapes.get(source), offset: (users.get(source) as Term[]).indexOf(term) };
      for (let i = 0; i < bins; i++) powerBins.push(start + i);
      return { start, bins, offset: powerBins.length - bins };
    });
    this.powerBins = Int32Array.from(powerBins);
    this.bins = Math.max(...this.slots.map(({ start, bins }) => start + bins));
    this.amplitudes = new SmoothFunction(
      terms.map(({ amplitude }) => amplitude),
      parameters,
    );
    this.scratch = new Float64Array(terms.length);
  }

  /** Replaces each foreground's shape with its expansion about a point, for fast work near it. */
  expandShapesAbout(point: Float64Array): void {
    for (const shape of new Set(this.slots.map((slot) => slot.shape))) shape?.expandAbout(point);
  }

  /** `include` picks terms by index. */
  predict(
    point: Float64Array,
    powers: Float64Array,
    result: Float64Array = new Float64Array(this.bins),
    include?: (term: number) => boolean,
  ): Float64Array {
    const amplitudes = this.amplitudes.values(point, this.scratch);
    result.fill(0);
    for (let t = 0; t < amplitudes.length; t++) {
      if (include && !include(t)) continue;
      const { start, bins, shape, offset } = this.slots[t];
      const values = shape ? shape.at(point, false)[0][offset] : powers;
      const first = shape ? 0 : offset;
      for (let i = 0; i < bins; i++) result[start + i] += amplitudes[t] * values[first + i];
    }
    return result;
  }

  /**
   * Adds to `gradient` the slopes of a function of the model, whose own gradient is `weights`. Returns its slopes in the CMB
   * band powers. This runs backwards, so it is spared the Jacobian.
   */
  addGradient(point: Float64Array, powers: Float64Array, weights: Float64Array, gradient: Float64Array): Float64Array {
    const pulls = new Float64Array(powers.length);
    const amplitudes = this.amplitudes.expand(point);
    for (let t = 0; t < amplitudes.length; t++) {
      const { start, bins, shape, offset } = this.slots[t];
      const [{ value }] = amplitudes[t];
      const binned = shape?.at(point, true);
      const overlap = overlapAt(weights, start, binned ? binned[0][offset] : powers, binned ? 0 : offset, bins);
      for (const slope of amplitudes[t]) if (slope.by.length === 1) gradient[slope.by[0]] += slope.value * overlap;
      if (!shape || !binned) for (let i = 0; i < bins; i++) pulls[offset + i] = value * weights[start + i];
      else
        for (let k = 1; k < binned.length; k++)
          if (shape.orders[k].length === 1)
            gradient[shape.orders[k][0]] += value * overlapAt(weights, start, binned[k][offset], 0, bins);
    }
    return pulls;
  }

  /**
   * Derivatives by the product rule, from those of each amplitude and shape. `weights` is the gradient of a function of the
   * model; `curvature` and `mixed` are the model's second derivatives summed with them.
   */
  derivatives(point: Float64Array, powers: Float64Array, weights: Float64Array) {
    const size = this.parameters.length;
    /** Parameters by bins. */
    const jacobian = zeros(size, this.bins);
    /** The slope of each CMB band power's bin with respect to it. */
    const gains = new Float64Array(powers.length);
    const curvature = zeros(size);
    /** Parameters by CMB band powers. */
    const mixed: Matrix = zeros(size, powers.length);
    this.amplitudes.expand(point).forEach((amplitude, t) => {
      const { start, bins, shape, offset } = this.slots[t];
      const binned = shape
        ? shape.at(point, true).map((perBin) => perBin[offset])
        : [powers.subarray(offset, offset + bins)];
      for (const { by, value } of amplitude) {
        binned.forEach((values, k) => {
          const other = shape ? shape.orders[k] : [];
          const [p, q, third] = [...by, ...other];
          if (p === undefined || third !== undefined) return;
          if (q === undefined)
            for (let i = 0; i < bins; i++) jacobian.data[p * this.bins + start + i] += value * values[i];
          else {
            const sum = overlapAt(weights, start, values, 0, bins);
            // (a s)″ holds a′s′ twice.
            addSymmetric(curvature, p, q, (by.length === 1 && p === q ? 2 : 1) * value * sum);
          }
        });
        if (shape) continue;
        if (by.length === 0) gains.fill(value, offset, offset + bins);
        if (by.length === 1)
          for (let i = 0; i < bins; i++) mixed.data[by[0] * powers.length + offset + i] = value * weights[start + i];
      }
    });
    return { jacobian, gains, curvature, mixed };
  }
}
