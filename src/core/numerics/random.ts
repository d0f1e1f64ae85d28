import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus, xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

export type RandomState = readonly number[];

export class Random {
  private readonly generator: RandomGenerator;

  constructor(state: RandomState) {
    this.generator = xoroshiro128plusFromState(state);
  }

  /** Streams of one seed do not overlap. */
  static seeded(seed: number, stream = 0): Random {
    const generator = xoroshiro128plus(seed);
    // The first jump also leaves the poorly mixed states that small seeds begin in.
    for (let i = 0; i <= stream; i++) generator.jump();
    return new Random(generator.getState());
  }

  get state(): RandomState {
    return this.generator.getState();
  }

  /** In [0, 1). */
  uniform(): number {
    return uniformFloat64(this.generator);
  }

  /** Fills the array with unit normals, by Marsaglia's polar method. */
  normals(result: Float64Array): Float64Array {
    for (let i = 0; i < result.length; ) {
      const x = (this.generator.next() + 0.5) / 2 ** 31;
      const y = (this.generator.next() + 0.5) / 2 ** 31;
      const radius2 = x * x + y * y;
      if (radius2 >= 1) continue;
      const factor = Math.sqrt((-2 * Math.log(radius2)) / radius2);
      result[i++] = x * factor;
      if (i < result.length) result[i++] = y * factor;
    }
    return result;
  }
}
