import { drawRun } from '../../core/analyses/combining';
import type { FitSettings } from '../../core/analyses/fitting';
import { leadingParameters } from '../../core/analyses/views';
import { chainOf, indexOf } from '../../core/chains/chain';
import { InputError, info as note } from '../../core/errors';
import { correlationTable } from '../../core/figures/result-tables';
import { TABLE_FORMATS } from '../../core/figures/tables';
import { getDistFiles } from '../../core/formats/chains/write';
import { fitJson, readFit } from '../../core/formats/fit-file';
import { fitPython } from '../../core/formats/python';
import { LIMITS } from '../../core/limits';
import { chainAt, fileAt } from '../destinations';
import { type ChainOptions, findRuns, loadRuns, sourcesAt, theOne } from '../inputs';
import { type Output, under } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { theories } from '../runtime';
import { checkpoint, print, showNotices, tell } from '../terminal';

export interface FitOptions extends ChainOptions, WriteOptions {
  params?: string[];
  map: FitSettings['map'];
  formula?: string[];
  pairwiseOnly?: boolean;
  python?: string;
  out: string;
}

export async function fit(path: string, options: FitOptions): Promise<void> {
  const found = await findRuns(path, true);
  const python = options.python === undefined ? [] : [fileAt(options.python, 'python')];
  const write = await reserve([fileAt(options.out, 'fit'), ...python], options, found.inputs);
  const [{ name, session, settings, info }] = await loadRuns([found], options);
  const parameters = options.params ?? leadingParameters(info.parameters).map((own) => own.name);
  for (const own of parameters) indexOf(info, own);
  const choice: FitSettings = {
    map: options.formula ? 'typed' : options.map,
    parameters,
    formulas: options.formula,
    pairwiseOnly: options.pairwiseOnly,
  };
  const saved = await session.savedFit(name, settings, choice, checkpoint);
  const { report } = await session.comparison(settings, choice, checkpoint);
  const { map } = saved.fit;
  const fitted = map.parameters.map((own) => own.name);
  if (options.params?.some((own) => !fitted.includes(own)))
    showNotices([note(`This map is of ${fitted.join(', ')}, so those are the parameters fitted.`)]);
  const outputs: Output[] = [[options.out, () => [fitJson(saved)]]];
  if (options.python) outputs.push([options.python, () => [fitPython(saved)]]);
  await write(outputs);
  const formulas =
    map.kind === 'auto' || map.kind === 'typed' ? map.forward.map(([own, text]) => `${own} = ${text}`) : [];
  const gain = Number.isFinite(report.gain.mean)
    ? [
        `Held-out gain over a plain Gaussian: ${report.gain.mean.toFixed(3)} ± ${report.gain.error.toFixed(3)} in ln density per sample.`,
      ]
    : [];
  print(
    [
      formulas.join('\n'),
      TABLE_FORMATS.text(correlationTable(saved.fit, [])),
      [saved.verdict.sentence, ...gain].join('\n'),
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
  tell(`Wrote ${outputs.map(([own]) => own).join(' and ')}`);
}

export async function draw(
  path: string,
  { rows, seed, derived, out, force }: WriteOptions & { rows: number; seed: number; derived?: boolean; out: string },
): Promise<void> {
  const write = await reserve([chainAt(out)], { force });
  const { set, sources } = await sourcesAt(path, ['fit'], 'normal fit');
  const saved = await readFit(set.require(theOne(path, sources).path));
  if (rows * (saved.fit.mean.length + 2) > LIMITS.chainValues)
    throw new InputError(`That is more than ${LIMITS.chainValues / 1e6} million values, the limit for a chain`);
  const { table, notices } = await drawRun(saved, rows, seed, checkpoint, derived ? theories : undefined);
  showNotices(notices);
  await write(under(out, getDistFiles(chainOf(table), notices)));
  tell(`Wrote ${out}_1.txt`);
}
