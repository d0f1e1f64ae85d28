import { withModelNamed } from '../../content/models';
import { keyOf } from '../../core/chains/quantities';
import { InputError } from '../../core/errors';
import { readFit } from '../../core/formats/fit-file';
import type { SavedFit } from '../../core/normal/saved-fit';
import type { Context } from '../context';
import type { Input } from '../inputs';
import { isFit } from '../results';

export async function openFit(
  context: Context,
  { drop, source, model }: Input & { model?: string },
): Promise<SavedFit> {
  const made = context.made(drop);
  if (source.kind !== 'fit' || (made && !isFit(made))) throw new InputError(`${source.name} is not a normal fit`);
  const saved = made ?? (await readFit(context.files(drop).require(source.path)));
  // A fit that records nothing still shows some of what varied.
  const varied = saved.fit.map.parameters.filter(({ quantity, derived }) => quantity && !derived).map(keyOf);
  const record = { ...saved.provenance.model, free: saved.provenance.model.free ?? varied };
  return { ...saved, provenance: { ...saved.provenance, model: withModelNamed(record, model, saved.name) } };
}

/** Among other data a fit goes by its file's name, since many chains are called "run". */
export const openFitAsData = async (context: Context, input: Input & { model?: string }): Promise<SavedFit> => ({
  ...(await openFit(context, input)),
  name: input.source.name,
});
