import { type ChainTable, chainOf } from '../chains/chain';
import { noBurnIn, type Run } from '../chains/run';
import type { Checkpoint } from '../job';
import { type Notice, notice } from '../notices/notice';
import { after } from '../provenance/provenance';
import type { Theories } from '../theory/theory';
import { withEmulated } from './emulated';
import { drawFrom, throughMap, withDensity } from './fit';
import { Mapping } from './mapping';
import { doubtsAbout, type SavedFit } from './saved-fit';
import { lackedBy } from './validity';

/** Adds what the fit's own model derives, if that model is known and the fit has all its parameters. */
async function withCosmology(
  table: ChainTable,
  { name, fit, provenance }: SavedFit,
  theories: Theories,
  notices: Notice[],
): Promise<ChainTable> {
  const { id, held = {} } = provenance.model;
  if (!fit.map.parameters.some(({ quantity }) => quantity)) return table;
  const theory = id === undefined ? undefined : await theories(id);
  const lacked = theory
    ? lackedBy(fit.map.parameters, theory.model)
        .map((parameter) => parameter.name)
        .filter((lack) => !(lack in held))
    : [];
  if (theory && lacked.length === 0) return withEmulated(table, theory, held);
  notices.push(notice('nothing-derived', { name, lacked }));
  return table;
}

/** Draws from a fit, as a run. With `theories`, the normal and derived parameters are added. */
export async function drawRun(
  saved: SavedFit,
  rows: number,
  seed: number,
  checkpoint: Checkpoint,
  theories?: Theories,
): Promise<Run> {
  const { name, fit, verdict } = saved;
  const mapping = new Mapping(fit.map);
  const notices = [notice('drawn-from-fit', { name, sentence: verdict.sentence }), ...doubtsAbout(saved)];
  let table = withDensity(await drawFrom(fit, mapping, rows, seed, checkpoint), fit, mapping);
  if (theories) {
    const mapped = throughMap(chainOf(table), mapping);
    const { parameters } = mapped;
    table = await withCosmology(
      { ...table, parameters, columns: parameters.map((_, k) => mapped.column(k)) },
      saved,
      theories,
      notices,
    );
  }
  return {
    name,
    format: 'Draws from a normal fit',
    table,
    burnIn: noBurnIn('draws are independent'),
    notices,
    provenance: after(saved.provenance, 'draw', { rows, seed }, notices),
  };
}
