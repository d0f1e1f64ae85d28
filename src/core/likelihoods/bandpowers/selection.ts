import { InputError } from '../../errors';
import { extent } from '../../numerics/matrix';
import { type BandPowers, type Bin, binsOf, selectBins } from './band-powers';

type Test = (bin: Bin) => boolean;

/** `ell>600`, `ell<2000`, `600<ell<2000`. */
const ELL_RANGE = /(?:(?<![\w.])(\d+\.?\d*)\s*<\s*)?(?<![a-z])(?:ell|l|ℓ)(?:\s*([<>])\s*(\d+\.?\d*)|(?![a-z]))/g;

/** A spectrum's name, its type, or its bands. A lone band means its auto spectra, and leaves the cross spectra alone. */
function spectrumTest(words: string, bins: readonly Bin[]): Test | undefined {
  const [first, second = first] = words.split('x');
  const readings: Test[] = [
    ({ block }) => block.name.toLowerCase() === words || block.type.toLowerCase() === words,
    ({ block }) => block.bands.toSorted().join().toLowerCase() === [first, second].sort().join(),
  ];
  return readings.find((test) => bins.some(test));
}

/** Every part of a target must hold: `EE ell>600` is the EE bins above 600. */
function parseCut(cut: string, set: BandPowers, bins: readonly Bin[]): { matches: Test; only: boolean } {
  const [, target, action] = /^(.+?)\s+(only|remove)$/.exec(cut.trim().toLowerCase()) ?? [];
  if (!action)
    throw new InputError(
      `Cannot read the selection “${cut}”. Write, for example, “TT only”, “90x150 remove” or “EE ell>2000 remove”.`,
    );
  const tests: Test[] = [];
  const rest = target.replace(ELL_RANGE, (whole, above?: string, side?: string, edge?: string) => {
    if (above) tests.push(({ ell }) => ell > Number(above));
    if (side) tests.push(({ ell }) => (side === '<' ? ell < Number(edge) : ell > Number(edge)));
    return (above ?? side) ? ' ' : whole;
  });
  const words = rest.trim().replace(/\s+/g, ' ');
  const spectrum = words ? spectrumTest(words, bins) : () => true;
  if (!spectrum) {
    const names = [...new Set(set.blocks.map(({ name }) => name))];
    throw new InputError(`The selection “${cut}” matches nothing in ${set.name}, which has ${names.join(', ')}`);
  }
  return { matches: (bin) => spectrum(bin) && tests.every((test) => test(bin)), only: action === 'only' };
}

/**
 * Cuts in the words of candl's hints. Each `only` votes for its bins and those with the most votes stay, so “TT only” with
 * “EE only” keeps both, and with “ell<2000 only” keeps what they share. Then whatever a `remove` names goes.
 */
export function applyCuts(set: BandPowers, cuts: readonly string[]): BandPowers {
  const bins = binsOf(set);
  const parsed = cuts.map((cut) => parseCut(cut, set, bins));
  const votes = bins.map((bin) => parsed.filter(({ matches, only }) => only && matches(bin)).length);
  const needed = Math.max(extent(votes)[1], Number(parsed.some(({ only }) => only)));
  const keep = bins.map((bin, i) => votes[i] === needed && !parsed.some(({ matches, only }) => !only && matches(bin)));
  if (!keep.includes(true)) throw new InputError(`The selection leaves no band power of ${set.name}`);
  return selectBins(set, keep);
}
