import { folderOf, parentOf } from '../files';
import type { ChainFormat, ChainSource } from './source';

/** What follows a run's root in the names of results and settings, which any tool may leave beside it. */
const RESULTS =
  /^\.(paramnames|ranges|properties\.ini|covmat|corr|converge(_stat)?|margestats|likestats|minimum(\.\w+)*|bestfit(\.txt)?|inputparams|py_mcsamples|log|chk)$/;
const NESTED =
  /^(\.(stats|resume|prior_info|maximum|arguments)|_?(dead|phys_live|prior)(-birth)?\.txt|(stats|ev|resume|post_separate)\.dat|summary\.txt|(phys_)?live\.points|IS\.\w+|(params|stats)\.json)$/;

/** By format: what follows the root, and paths from the run's own folder. */
const WORKING: Partial<Record<ChainFormat, { afterRoot?: RegExp; inFolder?: RegExp }>> = {
  cosmomc: { afterRoot: /^_\d+\.(chk|log|data)$/, inFolder: /^dist\/.*\.(\w+stats|covmat|corr|converge|PCA)$/ },
  cobaya: {
    afterRoot:
      /^(\.?((minimize\.)?(input|updated)\.[\w.]+|checkpoint|progress|logZ|(minimum|bestfit)(\.txt)?)|__(full|input)\.yaml|_?(polychord_raw|clusters)\/.*)$/,
  },
  montepython: {
    inFolder:
      /^(log\.param|jumping_factors?\.txt|[^/]+\.(paramnames|bestfit|covmat|log|[hv]_info|tex|mat|conf)|(plots|mode_\d+)\/.*)$/,
  },
  cosmosis: { afterRoot: /^(_\d+)?\.sampler_status/ },
  polychord: { afterRoot: NESTED, inFolder: /^clusters\// },
  'dead-birth': { afterRoot: NESTED, inFolder: /^clusters\// },
  multinest: { afterRoot: NESTED },
  'equal-weights': { afterRoot: NESTED },
  'nested-fit': { inFolder: /^nf_(input|output)[^/]*$/ },
  ultranest: { afterRoot: /^debug\.log$/ },
};

export type RunFiles = Pick<ChainSource, 'root' | 'format' | 'paths'>;

/** Whether the run's sampler, or a tool that analysed the run, would leave a file of this name. */
export function isWorkingFile({ root, format, paths }: RunFiles, path: string): boolean {
  const { afterRoot, inFolder } = WORKING[format] ?? {};
  const folder = folderOf(paths[0]);
  const rests = [root, root.replace(/[-_]$/, '')]
    .filter((start) => path.startsWith(start))
    .map(({ length }) => path.slice(length));
  const isIn = (home: string, names?: RegExp) => path.startsWith(home) && Boolean(names?.test(path.slice(home.length)));
  return (
    rests.some((rest) => RESULTS.test(rest) || afterRoot?.test(rest)) ||
    isIn(folder, inFolder) ||
    (/(^|\/)(PC|NS)\/$/.test(folder) && isIn(parentOf(folder), WORKING.montepython?.inFolder))
  );
}

/** Names of the files that say how a run is to be read. */
export const COMPANION =
  /(\.(paramnames|ranges|properties\.ini|stats|arguments)|(^|[./_])(updated|input|full)\.ya?ml|(^|\/)(log\.param|info\/results\.json)|stats\.dat|nf_output_res\.dat)$/i;
