// One file of a set ends with the checksums of all, by which a later command knows what normalite wrote.
import { createHash } from 'node:crypto';
import { diskFile } from './disk';
import type { Output } from './output';

const DIGITS = 16;
const LINE = /^# normalite wrote (.+) sha256:(\w+)\r?\n?/gm;

const nameIn = (carrier: string, suffix: string) => (suffix === carrier ? 'this file' : suffix);

function digestOf(pieces: Iterable<string | Uint8Array>): string {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(piece);
  return hash.digest('hex').slice(0, DIGITS);
}

/** The same outputs. Those named `prefix` and a suffix are sealed, and the one that carries the seal comes last. */
export function sealed(outputs: readonly Output[], prefix: string, carrier: string): Output[] {
  const lines: string[] = [];
  const recorded = ([path, pieces]: Output): Output => [
    path,
    function* () {
      const hash = createHash('sha256');
      for (const piece of pieces()) {
        hash.update(piece);
        yield piece;
      }
      lines.push(
        `# normalite wrote ${nameIn(carrier, path.slice(prefix.length))} sha256:${hash.digest('hex').slice(0, DIGITS)}\n`,
      );
      if (path === prefix + carrier) yield lines.join('');
    },
  ];
  const isCarrier = ([path]: Output) => Number(path === prefix + carrier);
  return outputs
    .toSorted((a, b) => isCarrier(a) - isCarrier(b))
    .map((output) => (output[0].startsWith(prefix) ? recorded(output) : output));
}

/** A test of whether the file with some suffix is still as it was written. Nothing if the carrier's `text` has no seal. */
export function sealIn(text: string, prefix: string, carrier: string): ((suffix: string) => boolean) | undefined {
  const digests = new Map(Array.from(text.matchAll(LINE), ([, suffix, digest]) => [suffix, digest]));
  if (digests.size === 0) return undefined;
  const contentOf = (suffix: string) =>
    suffix === carrier ? [text.replace(LINE, '')] : (diskFile(prefix + suffix)?.chunks(1 << 19) ?? []);
  return (suffix) => {
    const digest = digests.get(nameIn(carrier, suffix));
    return digest !== undefined && digest === digestOf(contentOf(suffix));
  };
}
