import { z } from '../../zod';

export const SamplerSettings = z.strictObject({
  sampler: z.enum(['normal', 'metropolis']).default('normal'),
  seed: z.number().int().default(1),
  /** Effective samples of the worst parameter at which the run may stop. */
  effectiveSize: z.number().positive().optional(),
  /** Instead, stop after this many steps over all chains, burn-in included. */
  steps: z.number().int().positive().optional(),
});
export type SamplerSettings = z.output<typeof SamplerSettings>;

/** Fixed, so that a seed gives the same chains on any number of cores. */
export const CHAINS = 4;
