// Compiles the SIMD kernel into a module of bytes, so that core needs no loader in a page, a worker or Node.
import { readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const folder = new URL('../src/core/numerics/kernel/', import.meta.url);
const { binary, error } = await asc.compileString(readFileSync(new URL('assembly/kernel.ts', folder), 'utf8'), {
  optimizeLevel: 3,
  enable: 'simd',
  runtime: 'stub',
  noAssert: true,
});
if (error) throw error;
writeFileSync(new URL('bytes.ts', folder), `export const kernelBytes = new Uint8Array([${binary.join(',')}]);\n`);
