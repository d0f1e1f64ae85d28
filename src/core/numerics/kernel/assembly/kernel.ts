// AssemblyScript. Addresses and strides are in bytes; matrices are row-major float64.

function accumulate(target: usize, left: v128, right: v128, sign: v128): void {
  const sums = f64x2.add(f64x2.shuffle(left, right, 0, 2), f64x2.shuffle(left, right, 1, 3));
  v128.store(target, f64x2.add(v128.load(target), f64x2.mul(sums, sign)));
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
  const length = k << 3;
  for (let i: usize = 0; i < m; i += 4) {
    const a0 = a + i * aStride;
    const a1 = a0 + aStride;
    const a2 = a1 + aStride;
    const a3 = a2 + aStride;
    for (let j: usize = 0; j < n; j += 2) {
      const b0 = b + j * bStride;
      const b1 = b0 + bStride;
      const zero = f64x2.splat(0);
      let s00 = zero,
        s01 = zero,
        s10 = zero,
        s11 = zero,
        s20 = zero,
        s21 = zero,
        s30 = zero,
        s31 = zero;
      for (let p: usize = 0; p < length; p += 16) {
        const y0 = v128.load(b0 + p);
        const y1 = v128.load(b1 + p);
        let x = v128.load(a0 + p);
        s00 = f64x2.add(s00, f64x2.mul(x, y0));
        s01 = f64x2.add(s01, f64x2.mul(x, y1));
        x = v128.load(a1 + p);
        s10 = f64x2.add(s10, f64x2.mul(x, y0));
        s11 = f64x2.add(s11, f64x2.mul(x, y1));
        x = v128.load(a2 + p);
        s20 = f64x2.add(s20, f64x2.mul(x, y0));
        s21 = f64x2.add(s21, f64x2.mul(x, y1));
        x = v128.load(a3 + p);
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
