// AssemblyScript. Addresses and strides are in bytes; matrices are row-major float64.

function accumulate(target: usize, left: v128, right: v128, sign: v128): void {
  const sums = f64x2.add(f64x2.shuffle(left, right, 0, 2), f64x2.shuffle(left, right, 1, 3));
  v128.store(target, f64x2.add(v128.load(target), f64x2.mul(sums, sign)));
}

/** Bytes of a row that are taken at once. Four such stretches fill the memory's first 32 kB, which heap.ts leaves free. */
const STRETCH: usize = 8192;

/** Copies four rows to address 0, pair by pair, so that the inner loop reads them all through one pointer. */
function interleave(a: usize, stride: usize, length: usize): void {
  for (let p = a, q: usize = 0; p < a + length; p += 16, q += 64) {
    v128.store(q, v128.load(p));
    v128.store(q, v128.load(p + stride), 16);
    v128.store(q, v128.load(p + 2 * stride), 32);
    v128.store(q, v128.load(p + 3 * stride), 48);
  }
}

/** C += factor A Bᵀ, for A of m × k and B of n × k. m is a multiple of 4; n and k are even. */
export function addProduct(
  c: usize,
  cStride: usize,
  a: usize,
  aStride: usize,
  b: usize,
  bStride: usize,
  m: usize,
  n: usize,
  k: usize,
  factor: f64,
): void {
  const sign = f64x2.splat(factor);
  for (let first: usize = 0; first < k << 3; first += STRETCH) {
    const length = min(STRETCH, (k << 3) - first);
    for (let i: usize = 0; i < m; i += 4) {
      interleave(a + i * aStride + first, aStride, length);
      for (let j: usize = 0; j < n; j += 2) {
        const b0 = b + j * bStride + first;
        const zero = f64x2.splat(0);
        let s00 = zero,
          s01 = zero,
          s10 = zero,
          s11 = zero,
          s20 = zero,
          s21 = zero,
          s30 = zero,
          s31 = zero;
        for (let p = b0, q: usize = 0; q < length << 2; p += 16, q += 64) {
          const y0 = v128.load(p);
          const y1 = v128.load(p + bStride);
          let x = v128.load(q, 0);
          s00 = f64x2.add(s00, f64x2.mul(x, y0));
          s01 = f64x2.add(s01, f64x2.mul(x, y1));
          x = v128.load(q, 16);
          s10 = f64x2.add(s10, f64x2.mul(x, y0));
          s11 = f64x2.add(s11, f64x2.mul(x, y1));
          x = v128.load(q, 32);
          s20 = f64x2.add(s20, f64x2.mul(x, y0));
          s21 = f64x2.add(s21, f64x2.mul(x, y1));
          x = v128.load(q, 48);
          s30 = f64x2.add(s30, f64x2.mul(x, y0));
          s31 = f64x2.add(s31, f64x2.mul(x, y1));
        }
        const target = c + i * cStride + (j << 3);
        accumulate(target, s00, s01, sign);
        accumulate(target + cStride, s10, s11, sign);
        accumulate(target + 2 * cStride, s20, s21, sign);
        accumulate(target + 3 * cStride, s30, s31, sign);
      }
    }
  }
}

/** y = A x, for a contiguous A of m × k. m is a multiple of 4; k is even. If A is `lower` triangular, its zeros are not read. */
export function applyMatrix(y: usize, a: usize, x: usize, m: usize, k: usize, lower: bool): void {
  const one = f64x2.splat(1);
  const length = k << 3;
  memory.fill(y, 0, m << 3);
  for (let i: usize = 0; i < m; i += 4) {
    const a0 = a + i * length;
    const a1 = a0 + length;
    const a2 = a1 + length;
    const a3 = a2 + length;
    const zero = f64x2.splat(0);
    let s0 = zero,
      s1 = zero,
      s2 = zero,
      s3 = zero;
    const end = lower ? (i + 4) << 3 : length;
    for (let p: usize = 0; p < end; p += 16) {
      const value = v128.load(x + p);
      s0 = f64x2.add(s0, f64x2.mul(value, v128.load(a0 + p)));
      s1 = f64x2.add(s1, f64x2.mul(value, v128.load(a1 + p)));
      s2 = f64x2.add(s2, f64x2.mul(value, v128.load(a2 + p)));
      s3 = f64x2.add(s3, f64x2.mul(value, v128.load(a3 + p)));
    }
    accumulate(y + (i << 3), s0, s1, one);
    accumulate(y + (i << 3) + 16, s2, s3, one);
  }
}
