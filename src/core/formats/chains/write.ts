import { type Chain, segments } from '../../chains/chain';
import { range } from '../../numerics/matrix';
import { Provenance } from '../../provenance/provenance';
import type { SourceFile } from '../files';
import { provenanceLine } from '../provenance-line';

/** A file to write, as pieces of text, so that a large one is never held whole. */
export interface OutputFile {
  /** Appended to the root or folder that the user chose. */
  suffix: string;
  text: () => Iterable<string>;
}

export const textFile = (suffix: string, text: string): OutputFile => ({ suffix, text: () => [text] });

/** An output file, readable as if it had been dropped. Its size is unknown. */
export interface MadeFile extends SourceFile {
  chunks(): Iterable<Uint8Array>;
}

export function madeFile(root: string, { suffix, text }: OutputFile): MadeFile {
  return {
    path: root + suffix,
    size: 0,
    *chunks() {
      for (const piece of text()) yield new TextEncoder().encode(piece);
    },
  };
}

export const PROPERTIES = '.properties.ini';

const BLOCK_ROWS = 4096;
const oneLine = (text: string) => text.replace(/[\r\n#]+/g, ' ');
/** GetDist ends a name at a blank, and reads * and ? as marks. */
const safeName = (name: string) => name.replace(/[\s*?#]/g, '_');
const bound = (value: number) => (Number.isFinite(value) ? `${value}` : 'N');

function* rowsOf(chain: Chain, start: number, end: number): Iterable<string> {
  for (let first = start; first < end; first += BLOCK_ROWS) {
    const last = Math.min(end, first + BLOCK_ROWS);
    const columns = chain.parameters.map((_, k) => chain.column(k, first, last));
    const line = (i: number) =>
      `${chain.weights[first + i]} ${chain.minusLogPosterior?.[first + i] ?? 0} ${columns.map((values) => values[i]).join(' ')}\n`;
    yield range(0, last - first)
      .map(line)
      .join('');
  }
}

/** GetDist's format, with the burn-in marked as removed. Numbers are written so that they read back exactly. */
export function getDistFiles(chain: Chain, provenance: Provenance): OutputFile[] {
  const { parameters, sampler } = chain;
  const names = parameters.map(
    ({ name, derived, label: tex }) =>
      `${safeName(name)}${derived ? '*' : ''}\t${oneLine(tex).replaceAll('\\!', '')}\n`,
  );
  const ranges = parameters
    .filter(({ lower, upper }) => lower > -Infinity || upper < Infinity)
    .map(
      ({ name, lower, upper, periodic }) =>
        `${safeName(name)} ${bound(lower)} ${bound(upper)}${periodic ? ' periodic' : ''}\n`,
    );
  const kind = { mcmc: 'mcmc', ensemble: 'mcmc', nested: 'nested', independent: 'uncorrelated', grid: 'uncorrelated' }[
    sampler
  ];
  // GetDist passes over keys that it does not know. Priors are written as CosmoMC takes them.
  const properties = [
    'burn_removed = T',
    `sampler = ${kind}`,
    ...(sampler === 'grid' ? ['grid = T'] : []),
    ...parameters.flatMap(({ name, prior }) => (prior ? `prior[${safeName(name)}] = ${prior.mean} ${prior.sd}` : [])),
    `provenance = ${provenanceLine(provenance)}`,
  ];
  return [
    ...segments(chain.lengths).map(([start, end], c) => ({
      suffix: `_${c + 1}.txt`,
      text: () => rowsOf(chain, start, end),
    })),
    textFile('.paramnames', names.join('')),
    textFile('.ranges', ranges.join('')),
    textFile(PROPERTIES, `${properties.join('\n')}\n`),
  ];
}

const WRITTEN_PROPERTIES =
  /^burn_removed = T\nsampler = \w+\n((grid|provenance|prior\[.*\]|(info|warning)\[\d+\]) = .*\n)*$/;

/** Whether a file of a run is, to the letter, as `getDistFiles` writes them. `heads` has the beginning of each, by suffix. */
export function hasWrittenForm(suffix: string, heads: ReadonlyMap<string, string | undefined>): boolean {
  if (!WRITTEN_PROPERTIES.test(heads.get(PROPERTIES) ?? '')) return false;
  const linesOf = (ending: string) => heads.get(ending)?.split('\n').slice(0, -1);
  const all = (ending: string, isWritten: (line: string) => boolean) => Boolean(linesOf(ending)?.every(isWritten));
  if (suffix === '.paramnames') return all(suffix, (line) => /^\S+\t/.test(line));
  if (suffix === '.ranges') return all(suffix, (line) => /^\S+( \S+){2,3}$/.test(line));
  const number = Number(/^_([1-9]\d*)\.txt$/.exec(suffix)?.[1]);
  if (!number) return suffix === PROPERTIES;
  const width = (linesOf('.paramnames')?.length ?? 0) + 2;
  const isRow = (cells: string[]) => cells.length === width && cells.every((cell) => `${Number(cell)}` === cell);
  const follows = number <= heads.size && range(1, number).every((earlier) => heads.has(`_${earlier}.txt`));
  return follows && heads.get(suffix) !== '' && all(suffix, (line) => isRow(line.split(' ')));
}
