// What a sampler's own files say of its model and its data.
import type { Parameter } from '../../chains/chain';
import { type ChainTable, parameter } from '../../chains/chain';
import { type Code, identify, isExtension, keyOf, UNMODELLED } from '../../chains/quantities';
import { fingerprint } from '../../provenance/observation';
import { after, type Provenance, UNKNOWN } from '../../provenance/provenance';

export interface RunOrigin {
  /** Sampled parameters that the files give to the cosmology, whatever they are called. */
  cosmological?: string[];
  /** By quantity. It is there only if the files say what was fixed. */
  held?: Record<string, number>;
  likelihoods?: string[];
}

type FixedValues = Iterable<readonly [string, number | undefined]>;

/** Σm_ν over Ω_ν h². */
const EV_PER_DENSITY = 93.14;

/** Of a sampler's fixed values, those of the cosmological quantities, in their usual units. */
export function heldAmong(values: FixedValues, ...codes: Code[]): Record<string, number> {
  const held = [...values].flatMap(([name, value]) => {
    if (value === undefined || !Number.isFinite(value)) return [];
    if (name === 'omnuh2') return [['mnu', +(EV_PER_DENSITY * value).toPrecision(3)] as const];
    const [{ quantity }] = identify([parameter(name)], ...codes);
    if (quantity) return [[quantity.id, value * quantity.scale] as const];
    return Object.hasOwn(UNMODELLED, name) && value !== UNMODELLED[name] ? [[name, value] as const] : [];
  });
  return Object.fromEntries(held);
}

/** What one of CLASS's massive species adds to N_eff, at its default temperature. */
const MASSIVE_SPECIES = 1.0132;

/** CLASS states its neutrinos species by species, and has no massive one unless it is told. */
export function heldInClass(values: FixedValues): Record<string, number> {
  const given = new Map(values);
  const [species, massless, mass] = [given.get('N_ncdm') ?? 0, given.get('N_ur'), given.get('m_ncdm')];
  const massive = species * (given.get('deg_ncdm') ?? 1);
  const usual = [
    ['N_eff', massless && +(massless + MASSIVE_SPECIES * massive).toFixed(4)],
    ['M_tot', massive && mass && mass * massive],
    ['nrun', given.get('alpha_s')],
    ['TCMB', given.get('T_cmb')],
    ['pivot_scalar', given.get('k_pivot')],
  ] as const;
  return heldAmong([...usual, ...given], 'class', 'camb');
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
  const varying = parameters.filter(({ quantity }, k) => quantity && varies(k)).map(keyOf);
  const read: Provenance = {
    ...UNKNOWN,
    model: {
      free: free.map(keyOf),
      // Files give a nominal value to some that are derived.
      held: held && Object.fromEntries(Object.entries(held).filter(([key]) => !varying.includes(key))),
    },
    constrained: free.filter(({ prior }) => prior).map(keyOf),
    data: likelihoods?.length ? likelihoods.map((name) => ({ name, observations: [] })) : undefined,
    samples: stored ? fingerprint(columns[0].subarray(0, ROWS_FINGERPRINTED)) : undefined,
  };
  return after(read, 'read', { format });
}
