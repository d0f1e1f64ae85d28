import { RECIPE } from '../../api/content';
import {
  chi2Table,
  constraintsTable,
  describeStatus,
  describeTension,
  describeVerdict,
  TABLE_FORMATS,
} from '../../api/figures';
import { distinct, InputError } from '../../api/notices';
import { CHAINS, SamplerSettings, sum } from '../../api/parameters';
import { type DataOptions, openData } from '../data';
import { chainAt } from '../destinations';
import { constraintsJson, verdictJson } from '../json';
import { outputsOf } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { ask, session } from '../session';
import { print, printJson, showNotices, tell } from '../terminal';

export interface SampleOptions
  extends DataOptions,
    WriteOptions,
    Partial<Pick<SamplerSettings, 'sampler' | 'seed' | 'steps'>> {
  model: string;
  prior?: [string, { mean: number; sd: number } | null][];
  bound?: [string, [number | null, number | null]][];
  share?: string[];
  ess?: number;
  recipe: boolean;
  out: string;
  json?: boolean;
}

export async function sample(paths: string[], options: SampleOptions): Promise<void> {
  const {
    model,
    recipe,
    prior = [],
    bound = [],
    share: shared,
    sampler,
    seed,
    ess: effectiveSize,
    steps,
    out,
  } = options;
  if (!recipe && model !== RECIPE.model) throw new InputError(`--no-recipe applies only to the model ${RECIPE.model}`);
  const write = await reserve([chainAt(out, CHAINS)], options);
  const data = await openData(paths, options);
  const priors = {
    gaussians: Object.fromEntries(prior),
    bounds: Object.fromEntries(bound.map(([name, [lower, upper]]) => [name, { lower, upper }])),
  };
  const posterior = { data, model, recipe, priors, shared, sampler, seed, effectiveSize, steps };
  const { chain, status } = await ask({ kind: 'sample', ...posterior, name: out });
  const best = await ask({ kind: 'bestFit', ...posterior });
  const notices = distinct([...chain.notices, ...best.notices]);
  showNotices(notices);
  const run = session.keep(chain);
  const files = await write(outputsOf(await ask({ kind: 'chainFiles', run, root: out })));
  const tensions = await ask({ kind: 'tensions', data });
  const [verdict, constraints] = [await ask({ kind: 'convergence', run }), await ask({ kind: 'constraints', run })];
  if (options.json) {
    printJson({
      ...constraintsJson(constraints),
      ...verdictJson(verdict),
      chi2_map: sum(best.chi2.map(({ chi2 }) => chi2)),
      chi2: best.chi2,
      best_fit: Object.fromEntries(best.parameters.map(({ name, value }) => [name, value])),
      tensions,
      files,
      provenance: chain.provenance,
      notices,
    });
  } else {
    const tables = [
      constraintsTable(constraints),
      ...(best.chi2.some(({ points }) => points) ? [chi2Table(best.chi2)] : []),
    ];
    const parts = [
      ...tables.map(TABLE_FORMATS.text),
      ...tensions.map(describeTension),
      `Gaussian priors: ${best.priors.map(({ text }) => text).join('; ') || 'none'}.`,
      status && describeStatus(status, verdict),
      describeVerdict(verdict),
    ];
    print(parts.filter(Boolean).join('\n\n'));
  }
  tell(`Wrote ${out}_1.txt to ${out}_${CHAINS}.txt`);
}
