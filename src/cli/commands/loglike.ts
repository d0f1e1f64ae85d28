import { bandPowersIn } from '../../core/analyses/combining';
import { MODELS } from '../../core/cosmology/models';
import { fileError, InputError } from '../../core/errors';
import { readSpectra } from '../../core/formats/bandpowers/spectrum';
import { prettyJson } from '../../core/formats/documents';
import { logLike } from '../../core/likelihoods/log-like';
import { sum } from '../../core/numerics/matrix';
import { openData } from '../data';
import { diskFile } from '../disk';
import { print, showNotices } from '../terminal';

export interface LogLikeOptions {
  variant?: string;
  select?: string[];
  spectrum: string;
  set?: [string, number][];
  recipe?: boolean;
  json?: boolean;
}

export async function loglike(
  paths: string[],
  { variant, select, spectrum, set = [], recipe = false, json }: LogLikeOptions,
): Promise<void> {
  const file = diskFile(spectrum);
  if (!file) throw fileError(spectrum, 'there is no such file');
  const spectra = await readSpectra(file);
  const counted = new Set<string>();
  const results = (await openData(paths, variant, select)).map((ingredient) => {
    const bands = bandPowersIn(ingredient, recipe);
    if (!bands)
      throw new InputError(
        `${ingredient.data.name} is not a function of the spectrum. Use it with the sample command.`,
      );
    // A prior that data sets share counts once.
    const priors = bands.priors.filter(({ names }) => counted.size < counted.add(names.join()).size);
    return { name: bands.name, ...logLike({ ...bands, priors }, spectra, Object.fromEntries(set)) };
  });
  const cosmological = Object.values(MODELS).flatMap(({ free, derived }) =>
    [...free, ...derived].map(({ name }) => name),
  );
  const known = results.flatMap(({ parameters }) => parameters);
  const stray = set.find(([name]) => !known.includes(name) && !cosmological.includes(name));
  if (stray)
    throw new InputError(`These data have no parameter “${stray[0]}”. They have ${known.join(', ') || 'none'}.`);
  showNotices(results.flatMap(({ notices }) => notices));
  const total = (key: 'logLike' | 'chi2' | 'penalty') => sum(results.map((result) => result[key]));
  const summary = { log_like: total('logLike'), chi2: total('chi2'), prior_neg_log: total('penalty') };
  const parts = results.map(({ name, chi2, model }) => ({ name, chi2, bins: model.length }));
  print(
    json
      ? prettyJson({ ...summary, data_sets: parts, binned_model: results.flatMap(({ model }) => [...model]) })
      : Object.entries(summary)
          .map(([key, value]) => `${key} ${value}`)
          .join('\n'),
  );
}
