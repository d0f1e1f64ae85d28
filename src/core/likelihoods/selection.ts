import { InputError } from '../errors';
import { extent } from '../numerics/matrix';
import { type BandPowers, type Bin, binsOf, selectBins } from './band-powers';

function matcher(target: string, bins: readonly Bin[]): ((bin: Bin) => boolean) | undefined {
  const [, side, edge] = /^(?:ell|l|ℓ)\s*([<>])\s*(\d+\.?\d*)$/.exec(target) ?? [];
  if (side) return ({ ell }) => (side === '<' ? ell < Number(edge) : ell > Number(edge));
  // A lone band means its auto spectra, and leaves the cross spectra alone.
  const [first, second = first] = target.split('x');
  const candidates = [
    ({ block }: Bin) => block.name.toLowerCase() === target || block.type.toLowerCase() === target,
    ({ block }: Bin) => block.bands.toSorted().join().toLowerCase() === [first, second].sort().join(),
  ];
  return candidates.find((matches) => bins.some(matches));
}

function keptBy(hint: string, set: BandPowers, bins: readonly Bin[]): boolean[] {
  const [, target, action] = /^(.+?)\s+(only|remove)$/.exec(hint.trim().toLowerCase()) ?? [];
  if (!action)
    throw new InputError(
      `Cannot read the selection “${hint}”. Write, for example, “TT only”, “90x150 remove” or “ell>2000 remove”.`,
    );
  const matches = matcher(target.replace(/\s+/g, ' '), bins);
  if (!matches) {
    throw new InputError(
      `The selection “${hint}” matches nothing in ${set.name}, which has ${[...new Set(set.blocks.map(({ name }) => name))].join(', ')}`,
    );
  }
  return bins.map((bin) => matches(bin) === (action === 'only'));
}

/** candl's hints. Each votes for the bins it would keep, and those with the most votes stay: “TT only”, “EE only” keeps both. */
export function applyHints(set: BandPowers, hints: readonly string[]): BandPowers {
  if (hints.length === 0) return set;
  const bins = binsOf(set);
  const ballots = hints.map((hint) => keptBy(hint, set, bins));
  const votes = bins.map((_, i) => ballots.filter((ballot) => ballot[i]).length);
  const most = extent(votes)[1];
  if (most === 0) throw new InputError(`The selection leaves no band power of ${set.name}`);
  return selectBins(
    set,
    votes.map((own) => own === most),
  );
}
