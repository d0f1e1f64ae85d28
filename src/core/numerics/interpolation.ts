const ORDER = 6;

/** Interpolates from values at whole-numbered nodes to every whole number between the first and the last. */
export class Interpolator {
  readonly length: number;
  private readonly first: Int32Array;
  private readonly weights: Float64Array;

  /** Each point takes the Lagrange polynomial through the six nodes around it. */
  constructor(private readonly nodes: readonly number[]) {
    this.length = nodes[nodes.length - 1] - nodes[0] + 1;
    this.first = new Int32Array(this.length);
    this.weights = new Float64Array(ORDER * this.length);
    for (let i = 0, below = 0; i < this.length; i++) {
      const x = nodes[0] + i;
      if (nodes[below + 1] <= x) below++;
      const first = Math.max(0, Math.min(nodes.length - ORDER, below + 1 - ORDER / 2));
      this.first[i] = first;
      for (let a = first; a < first + ORDER; a++) {
        let weight = 1;
        for (let b = first; b < first + ORDER; b++) if (b !== a) weight *= (x - nodes[b]) / (nodes[a] - nodes[b]);
        this.weights[ORDER * i + a - first] = weight;
      }
    }
  }

  expand(values: Float64Array): Float64Array {
    const { first, weights } = this;
    const result = new Float64Array(this.length);
    for (let i = 0; i < result.length; i++) {
      let total = 0;
      for (let k = 0; k < ORDER; k++) total += weights[ORDER * i + k] * values[first[i] + k];
      result[i] = total;
    }
    return result;
  }

  /** The transpose of `expand`: weights on the nodes that give the same sum as `window` gives on every point. */
  contract(window: Float64Array): Float64Array {
    const result = new Float64Array(this.nodes.length);
    for (let i = 0; i < Math.min(window.length, this.length); i++) {
      for (let k = 0; k < ORDER; k++) result[this.first[i] + k] += this.weights[ORDER * i + k] * window[i];
    }
    return result;
  }
}
