// What a sampler's own files say of its model and its data.
import type { Parameter } from '../../chains/chain';
import { type ChainTable, parameter } from '../../chains/chain';
import { type Code, identify, isExtension, keyOf } from '../../chains/quantities';
import { fingerprint } from '../../provenance/observation';
import { after, type Provenance, UNKNOWN } from '../../provenance/provenance';

export interface RunOrigin {
  /** Sampled parameters that the files give to the cosmology, whatever they are called. */
  cosmological?: string[];
  /** By quantity. It is there only if the files say what was fixed. */
  held?: Record<string, number>;
  likelihoods?: string[];
}

/** Of a sampler's fixed values, those of the cosmological quantities, in their usual units. */
export function heldAmong(
  values: Iterable<readonly [string, number | undefined]>,
  ...codes: Code[]
): Record<string, number> {
  const held = [...values].flatMap(([name, value]) => {
    const [{ quantity }] = identify([parameter(name)], ...codes);
    return quantity && value !== undefined && Number.isFinite(value)
      ? [[quantity.id, value * quantity.scale] as const]
      : [];
  });
  return Object.fromEntries(held);
}

const ROWS_FINGERPRINTED = 200;

/** `stored` is false if some columns were not loaded, and so cannot be seen to vary. */
export function provenanceOf(
  { parameters, columns }: ChainTable,
  { cosmological = [], held, likelihoods }: RunOrigin,
  format: string,
  stored: boolean,
): Provenance {
  const varies = (k: number) => !stored || columns[k].some((value) => Math.abs(value - columns[k][0]) > 0);
  // An extension that is derived and varies was free under another name.
  const isCosmological = ({ name, quantity, derived }: Parameter) =>
    derived ? quantity && isExtension(quantity.id) : (quantity ?? (cosmological.includes(name) || isExtension(name)));
  const free = parameters.filter((candidate, k) => isCosmological(candidate) && varies(k));
  const read: Provenance = {
    ...UNKNOWN,
    model: { free: free.map(keyOf), held },
    data: likelihoods?.length ? likelihoods.map((name) => ({ name, observations: [] })) : undefined,
    samples: stored ? fingerprint(columns[0].subarray(0, ROWS_FINGERPRINTED)) : undefined,
  };
  return after(read, 'read', { format });
}
