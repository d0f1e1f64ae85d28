import { closeSync, existsSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/core/numerics/random';
import { normalShare } from '../../src/core/numerics/special';

/** As Fortran's E15.7 in C's style. */
const printed = (value) =>
  value
    .toExponential(7)
    .toUpperCase()
    .replace(/E([-+])(\d)$/, (_, sign, digit) => `E${sign}0${digit}`)
    .padStart(15);

/**
 * A simulated run in CosmoMC's layout: four files, whole weights, rows correlated at 0.9. The second parameter is a banana
 * with the first, the third a half-normal at a bound, the fourth log-normal and the fifth uniform. Returns its root.
 */
export function writeLargeChain(folder, rows, parameters) {
  const root = join(folder, 'chain');
  if (existsSync(`${root}.paramnames`)) return root;
  mkdirSync(folder, { recursive: true });
  for (let file = 1; file <= 4; file++) {
    const random = Random.seeded(11, file);
    const [state, kick] = [random.normals(new Float64Array(parameters)), new Float64Array(parameters)];
    const descriptor = openSync(`${root}_${file}.txt`, 'w');
    for (let done = 0; done < rows / 4; done += 1000) {
      const lines = Array.from({ length: Math.min(1000, rows / 4 - done) }, () => {
        random.normals(kick).forEach((z, k) => (state[k] = 0.9 * state[k] + Math.sqrt(0.19) * z));
        const shaped = [
          state[0],
          0.5 * state[1] + 0.4 * state[0] ** 2,
          Math.abs(state[2]),
          Math.exp(0.5 * state[3]),
          normalShare(state[4]),
        ];
        const values = Array.from(state, (z, k) => shaped[k] ?? k + 0.1 * (z + 0.7 * state[k - 1]));
        const weight = 1 + Math.floor(-2 * Math.log(1 - random.uniform()));
        return `${[weight, state.reduce((total, z) => total + (z * z) / 2, 0), ...values].map(printed).join('')}\n`;
      });
      writeSync(descriptor, lines.join(''));
    }
    closeSync(descriptor);
  }
  writeFileSync(`${root}.ranges`, 'x2 0 N\nx4 0 1\n');
  writeFileSync(`${root}.properties.ini`, 'burn_removed = T\n');
  writeFileSync(`${root}.paramnames`, Array.from({ length: parameters }, (_, k) => `x${k} x_{${k}}\n`).join(''));
  return root;
}
