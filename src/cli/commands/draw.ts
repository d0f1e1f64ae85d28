import { chainAt } from '../destinations';
import { sourcesAt, theOne } from '../inputs';
import { outputsOf } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { ask, session } from '../session';
import { printJson, showNotices, tell } from '../terminal';

export interface DrawOptions extends WriteOptions {
  rows: number;
  seed?: number;
  derived?: boolean;
  model?: string;
  out: string;
  json?: boolean;
}

export async function draw(path: string, { rows, seed, derived, model, out, force, json }: DrawOptions): Promise<void> {
  const write = await reserve([chainAt(out)], { force });
  const { drop, sources } = await sourcesAt(path, ['fit'], 'normal fit');
  const drawn = await ask({ kind: 'draw', run: { drop, source: theOne(path, sources), seed, model }, rows, derived });
  const { table, provenance, notices } = drawn;
  showNotices(notices);
  const files = await write(outputsOf(await ask({ kind: 'chainFiles', run: session.keep(drawn), root: out })));
  if (json) printJson({ rows, names: table.parameters.map(({ name }) => name), files, provenance, notices });
  tell(`Wrote ${out}_1.txt`);
}
