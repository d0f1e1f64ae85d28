import { Bounds, Gaussians } from '../likelihoods/prior-settings';
import { z } from '../zod';

const names = z.array(z.string());

/** D_ℓ in μK², as a formula of `ell`, the two bands' frequencies `nu1` and `nu2` in GHz, and new parameters, with the types of spectrum that it adds to. */
export const TypedForeground = z.strictObject({ formula: z.string(), types: names });
export type TypedForeground = z.output<typeof TypedForeground>;

/** What the user has changed about a multi-frequency data set. */
export const LiteSettings = z.strictObject({
  cuts: names.optional(),
  /** Frequency bands, types of spectrum, and the labels of foregrounds, that are switched off. */
  bandsOff: names.optional(),
  typesOff: names.optional(),
  foregroundsOff: names.optional(),
  ellRange: Bounds.optional(),
  priors: Gaussians.optional(),
  foregrounds: z.array(TypedForeground).optional(),
  /** Start from the full variant, even if there is one made for reconstruction. */
  fromFull: z.boolean().optional(),
});
export type LiteSettings = z.output<typeof LiteSettings>;

/** Where the lite likelihood centres its prior on the absolute calibration: on the fitted value, or on 1 as the paper does. */
export const CalibrationCentre = z.enum(['fitted', 'unity']);
export type CalibrationCentre = z.output<typeof CalibrationCentre>;
