import { reportBestFit } from '../../core/analyses/best-fit';
import { type Combination, combine, tensionsAmong } from '../../core/analyses/combining';
import { CHAINS, type SamplerSettings, Sampling } from '../../core/analyses/sampling';
import { Analysis } from '../../core/chains/analysis';
import { chainOf } from '../../core/chains/chain';
import { convergenceOf, describeVerdict } from '../../core/chains/convergence';
import { MODELS } from '../../core/cosmology/models';
import { chi2Table } from '../../core/figures/result-tables';
import { constraintsTable, TABLE_FORMATS } from '../../core/figures/tables';
import { getDistFiles } from '../../core/formats/chains/write';
import { describeTension } from '../../core/normal/tension';
import { describeStatus } from '../../core/sampling/trace';
import { openData } from '../data';
import { chainAt } from '../destinations';
import { under } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { pool, theories } from '../runtime';
import { checkpoint, print, showNotices, tell } from '../terminal';

export interface SampleOptions extends Omit<SamplerSettings, 'effectiveSize'>, WriteOptions {
  variant?: string;
  select?: string[];
  model: Combination['model'];
  prior?: [string, { mean: number; sd: number } | null][];
  bound?: [string, [number | null, number | null]][];
  ess?: number;
  recipe: boolean;
  out: string;
}

export async function sample(paths: string[], options: SampleOptions): Promise<void> {
  const { model, prior = [], bound = [], out } = options;
  const write = await reserve([chainAt(out, CHAINS)], options);
  const ingredients = await openData(paths, options.variant, options.select);
  const priors = {
    gaussians: Object.fromEntries(prior),
    bounds: Object.fromEntries(bound.map(([name, [lower, upper]]) => [name, { lower, upper }])),
  };
  const problem = await combine(ingredients, { model, recipe: options.recipe, priors }, theories, checkpoint);
  const sampling = new Sampling(model === 'none' ? undefined : MODELS[model], problem, {
    ...options,
    effectiveSize: options.ess,
  });
  await sampling.run(pool, checkpoint);
  const { table, notices } = sampling.result(out);
  const best = reportBestFit(problem, await sampling.findBestFit(checkpoint), undefined);
  showNotices([...notices, ...best.notices]);
  const analysis = new Analysis(chainOf(table));
  await write(under(out, getDistFiles(analysis.given, notices)));
  const tensions = await tensionsAmong(
    ingredients.flatMap(({ data }) => (data.kind === 'fit' ? data : [])),
    checkpoint,
  );
  const verdict = await convergenceOf(analysis, checkpoint);
  const tables = [
    constraintsTable(await analysis.forAll(analysis.constraint, checkpoint)),
    ...(best.chi2.some(({ points }) => points) ? [chi2Table(best.chi2)] : []),
  ];
  print(
    [
      ...tables.map(TABLE_FORMATS.text),
      ...tensions.map(describeTension),
      ...(sampling.status ? [describeStatus(sampling.status, verdict)] : []),
      describeVerdict(verdict),
    ].join('\n\n'),
  );
  tell(`Wrote ${out}_1.txt to ${out}_${table.lengths.length}.txt`);
}
