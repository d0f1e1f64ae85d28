import { InputError } from '../errors';
import type { BandPowers } from '../likelihoods/bandpowers/band-powers';
import { sum } from '../numerics/matrix';
import type { SpectrumType } from '../theory/theory';
import { SPECTRUM_TYPES } from '../theory/theory';

/** The design matrix A, which has a single 1 in each row. */
export interface Design {
  /** The CMB-only bins, by type and then by ℓ. */
  bins: { type: SpectrumType; ell: number }[];
  /** The CMB-only bin of each data bin. */
  index: Int32Array;
}

/** Bins whose centres differ by less than this share of their spacing are the same bin. */
const SAME = 0.25;
const DISTINCT = 0.6;

/** Files state no bin edges, so bins are matched by their effective multipoles. */
export function designOf({ blocks, name }: BandPowers): Design {
  const all = blocks.flatMap((block) =>
    Array.from(block.ells, (ell, i) => {
      const gaps = [ell - block.ells[i - 1], block.ells[i + 1] - ell].map(Math.abs).filter(Number.isFinite);
      return { block, ell, spacing: gaps.length ? Math.min(...gaps) : 0.03 * ell, group: -1 };
    }),
  );
  const bins: Design['bins'] = [];
  for (const type of SPECTRUM_TYPES) {
    const groups: (typeof all)[] = [];
    for (const bin of all.filter(({ block }) => block.type === type).sort((a, b) => a.ell - b.ell)) {
      const [first] = groups.at(-1) ?? [];
      const distance = first ? (bin.ell - first.ell) / Math.min(bin.spacing, first.spacing) : Infinity;
      if (distance > DISTINCT) groups.push([bin]);
      else if (distance < SAME) groups[groups.length - 1].push(bin);
      else {
        throw new InputError(
          `${name}: ${first.block.name} has a bin at ℓ = ${Math.round(first.ell)} and ${bin.block.name} one at ℓ = ${Math.round(bin.ell)}. The spectra must share their bins.`,
        );
      }
    }
    for (const group of groups) {
      for (const bin of group) bin.group = bins.length;
      bins.push({ type, ell: sum(group.map(({ ell }) => ell)) / group.length });
    }
  }
  return { bins, index: Int32Array.from(all, ({ group }) => group) };
}
