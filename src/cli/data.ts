import type { Ingredient } from '../core/analyses/combining';
import { describeData } from '../core/analyses/data-session';
import { hasWholeRecipe, usualChoice } from '../core/analyses/views';
import { InputError, info } from '../core/errors';
import { readData } from '../core/formats/data';
import { readFit } from '../core/formats/fit-file';
import { sourcesAt } from './inputs';
import { checkpoint, showNotices } from './terminal';

/** The data sets at some paths. `variant` applies to those that have it. */
export async function openData(
  paths: readonly string[],
  variant: string | undefined,
  hints: string[] | undefined,
): Promise<Ingredient[]> {
  const found = [];
  for (const path of paths) found.push(await sourcesAt(path, ['data', 'fit'], 'band powers, BAO or normal fit'));
  const variants = found.flatMap(({ sources }) =>
    sources.flatMap((source) => (source.kind === 'data' ? source.variants : [])),
  );
  if (variant && variant !== 'default' && !variants.includes(variant)) {
    throw new InputError(
      `There is no variant “${variant}”${variants.length ? `; there are ${[...new Set(variants)].join(', ')}` : ' in these data'}`,
    );
  }
  const ingredients: Ingredient[] = [];
  for (const { set, sources } of found) {
    const read = await Promise.allSettled(
      sources.map((source) =>
        source.kind === 'fit'
          ? readFit(set.require(source.path))
          : readData(
              set,
              source,
              source.variants.find((name) => name === variant),
              checkpoint,
            ),
      ),
    );
    const own = read.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const infos = own.map(describeData);
    const failure = read.find((result) => result.status === 'rejected');
    // Where the paper's six are taken, what else the folder holds does not matter.
    if (failure && !hasWholeRecipe(infos)) throw failure.reason;
    const chosen = usualChoice(infos);
    const left = sources
      .filter((_, k) => read[k].status === 'rejected' || !chosen[own.indexOf(read[k].value)])
      .map(({ name }) => name);
    if (left.length)
      showNotices([
        info(
          `Left out, as not among the paper’s six or as sharing another’s sky: ${left.join(', ')}. Name a file to use it.`,
        ),
      ]);
    ingredients.push(...own.filter((_, k) => chosen[k]).map((data) => ({ data, hints })));
  }
  return ingredients;
}
