import { withModelNamed } from '../../content/models';
import { PUBLISHED_MAPS } from '../../content/presets';
import { withRelease } from '../../content/surveys';
import { Analysis } from '../../core/chains/analysis';
import { prepare } from '../../core/chains/run';
import { InputError } from '../../core/errors';
import { readRun } from '../../core/formats/chains/read';
import type { ReadRun } from '../../core/formats/chains/source';
import type { Checkpoint } from '../../core/job';
import { Comparison, type FitSettings } from '../../core/normal/comparison';
import { drawRun } from '../../core/normal/drawing';
import type { Notice } from '../../core/notices/notice';
import type { Provenance } from '../../core/provenance/provenance';
import type { ChosenFit } from '../choices';
import type { Context } from '../context';
import type { RunInput } from '../inputs';
import { loadingOf } from '../inputs';
import { Latest } from '../latest';
import { isFit } from '../results';
import { openFit } from './open-fit';

/** Draws that stand for a fit in figures and tables. */
const FIT_DRAWS = 60_000;

/** A run under its settings. */
export interface Prepared {
  run: ReadRun;
  analysis: Analysis;
  notices: Notice[];
  provenance: Provenance;
  comparison(choice: ChosenFit, checkpoint: Checkpoint): Promise<Comparison>;
}

async function load(context: Context, input: RunInput, checkpoint: Checkpoint): Promise<ReadRun> {
  const { drop, source, read, seed } = input;
  if (source.kind === 'data') throw new InputError(`${source.name} is a data set. Sample it to get a chain.`);
  const made = context.made(drop);
  if (source.kind === 'chain' && !made) return readRun(context.files(drop), source, read, checkpoint);
  if (Object.values(read).some((option) => option !== undefined))
    throw new InputError(`${source.name} is not read from a chain’s files, so it takes no options for reading`);
  return made && !isFit(made)
    ? made
    : drawRun(await openFit(context, input), FIT_DRAWS, seed, checkpoint, context.theories);
}

/** Keeps each source's rows as they were last loaded, and their statistics under the last settings. */
export function runOpener(context: Context) {
  const sources = context.cache<{ rows: Latest<ReadRun>; prepared: Latest<Prepared> }>(Infinity);
  const cachesOf = ({ drop, source }: RunInput) =>
    sources.get({ drop, source }, () => ({ rows: new Latest(), prepared: new Latest() }));
  const rowsOf = async (input: RunInput, checkpoint: Checkpoint) =>
    (await cachesOf(input)).rows.get(loadingOf(input), () => load(context, input, checkpoint));

  const preparedOf = async (input: RunInput, checkpoint: Checkpoint) =>
    (await cachesOf(input)).prepared.get(input, async (): Promise<Prepared> => {
      const run = await rowsOf(input, checkpoint);
      const { chain, notices, provenance } = prepare(run, input.settings);
      const analysis = new Analysis(chain);
      const fits = new Latest<Comparison>();
      const settingsOf = ({ map, ...rest }: ChosenFit): FitSettings => ({
        ...rest,
        map: PUBLISHED_MAPS.find(({ id }) => id === map)?.shape ?? (map as FitSettings['map']),
      });
      return {
        run,
        analysis,
        notices,
        provenance: {
          ...provenance,
          model: withModelNamed(provenance.model, input.model, run.name),
          data: provenance.data?.map(withRelease),
        },
        comparison: (choice, during) => fits.get(choice, () => Comparison.fit(analysis, settingsOf(choice), during)),
      };
    });
  return { rowsOf, preparedOf };
}
