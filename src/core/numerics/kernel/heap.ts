import type { Matrix } from '../matrix';
import { kernelBytes } from './bytes';

interface Kernel {
  memory: WebAssembly.Memory;
  addProduct(
    c: number,
    cStride: number,
    a: number,
    aStride: number,
    b: number,
    bStride: number,
    m: number,
    n: number,
    k: number,
    factor: number,
  ): void;
  applyMatrix(y: number, a: number, x: number, m: number, k: number, lower: number): void;
}

/** A matrix in the kernel's memory, padded with zeros. `start` counts float64 values. */
export interface Block {
  start: number;
  rows: number;
  cols: number;
}

/** A corner of a block: the block, a row and a column. */
export type Corner = readonly [Block, number, number];

export const PADDING = 8;
/** Values at the start of the memory that are the kernel's own. */
const RESERVED = 4096;
const PAGE_BYTES = 65_536;
const module = new WebAssembly.Module(kernelBytes);
const padded = (size: number) => Math.ceil(size / PADDING) * PADDING;
const address = ([block, row, col]: Corner) => 8 * (block.start + row * block.cols + col);

/** One instance of the SIMD kernel, with the memory that it works in. */
export class Heap {
  readonly kernel = new WebAssembly.Instance(module).exports as unknown as Kernel;
  /** Replaced whenever `allocate` grows the memory. */
  values = new Float64Array(this.kernel.memory.buffer);
  private used = RESERVED;

  clear(): void {
    this.used = RESERVED;
  }

  allocate(rows: number, cols: number): Block {
    const block = { start: this.used, rows: padded(rows), cols: padded(cols) };
    this.used += block.rows * block.cols;
    if (this.used > this.values.length) {
      this.kernel.memory.grow(Math.ceil((8 * (this.used - this.values.length)) / PAGE_BYTES));
      this.values = new Float64Array(this.kernel.memory.buffer);
    }
    this.values.fill(0, block.start, this.used);
    return block;
  }

  store({ rows, cols, data }: Matrix): Block {
    const block = this.allocate(rows, cols);
    if (cols === block.cols) this.values.set(data, block.start);
    else
      for (let i = 0; i < rows; i++)
        this.values.set(data.subarray(i * cols, (i + 1) * cols), block.start + i * block.cols);
    return block;
  }

  load(block: Block, rows: number, cols: number): Matrix {
    if (cols === block.cols) return { rows, cols, data: this.values.slice(block.start, block.start + rows * cols) };
    const data = new Float64Array(rows * cols);
    for (let i = 0; i < rows; i++) {
      const start = block.start + i * block.cols;
      data.set(this.values.subarray(start, start + cols), i * cols);
    }
    return { rows, cols, data };
  }

  /** C += factor A Bᵀ, on the m × k part of A and the n × k part of B that begin at the corners. */
  addProduct(c: Corner, a: Corner, b: Corner, m: number, n: number, k: number, factor = 1): void {
    this.kernel.addProduct(
      address(c),
      8 * c[0].cols,
      address(a),
      8 * a[0].cols,
      address(b),
      8 * b[0].cols,
      m,
      n,
      k,
      factor,
    );
  }
}

const shared = new Heap();

/** The heap for one operation, emptied. Operations are synchronous, so they never overlap. */
export function scratchHeap(): Heap {
  shared.clear();
  return shared;
}
