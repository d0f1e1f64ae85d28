import { withModelNamed } from '../../content/models';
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
  return {
    ...saved,
    provenance: { ...saved.provenance, model: withModelNamed(saved.provenance.model, model, saved.name) },
  };
}
