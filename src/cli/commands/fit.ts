import { correlationTable, TABLE_FORMATS } from '../../api/figures';
import { InputError, notice } from '../../api/notices';
import type { FitReport, SavedFit } from '../../api/parameters';
import { indexOf } from '../../api/parameters';
import { fileAt } from '../destinations';
import { type ChainOptions, findRuns, loadRuns } from '../inputs';
import type { Output } from '../output';
import { reserve, type WriteOptions } from '../reservation';
import { ask } from '../session';
import { print, printJson, showNotices, tell } from '../terminal';

export interface FitOptions extends ChainOptions, WriteOptions {
  params?: string[];
  map?: string;
  formula?: string[];
  pairwiseOnly?: boolean;
  python?: string;
  out: string;
  json?: boolean;
}

function describeFit({ fit, verdict }: SavedFit, gain: FitReport['gain'] | undefined): string {
  const { kind, forward } = fit.map;
  const formulas = kind === 'auto' || kind === 'typed' ? forward.map(([name, text]) => `${name} = ${text}`) : [];
  const gained =
    gain && Number.isFinite(gain.mean)
      ? `\nHeld-out gain over a plain Gaussian: ${gain.mean.toFixed(3)} ± ${gain.error.toFixed(3)} in ln density per sample.`
      : '';
  return [formulas.join('\n'), TABLE_FORMATS.text(correlationTable(fit, [])), verdict.sentence + gained]
    .filter(Boolean)
    .join('\n\n');
}

export async function fit(path: string, options: FitOptions): Promise<void> {
  const { params, map, formula: formulas, pairwiseOnly, python, out } = options;
  const found = await findRuns(path, true);
  const write = await reserve(
    [fileAt(out, 'fit'), ...(python === undefined ? [] : [fileAt(python, 'python')])],
    options,
    found.inputs,
  );
  const [{ run, info }] = await loadRuns([found], options);
  for (const name of params ?? []) indexOf(info, name);
  const choice = { map, parameters: params, formulas, pairwiseOnly };
  if (run.source.kind === 'fit' && Object.values(choice).some(Boolean))
    throw new InputError(`${path} is a fit already. To fit it anew, draw a chain from it.`);
  const { saved, report } = await ask({ kind: 'fit', run, fit: choice });
  const names = saved.fit.map.parameters.map(({ name }) => name);
  if (params?.some((name) => !names.includes(name))) showNotices([notice('map-parameters', { names })]);
  const texts = await ask({ kind: 'fitFiles', run, fit: choice });
  const outputs: Output[] = [[out, () => [texts.json]]];
  if (python) outputs.push([python, () => [texts.python]]);
  const files = await write(outputs);
  if (options.json) {
    const { distance, noise, gain } = report ?? {};
    printJson({
      ...(JSON.parse(texts.json) as object),
      good: saved.verdict.good,
      distance,
      noise,
      gain,
      files,
      notices: info.notices,
    });
  } else print(describeFit(saved, report?.gain));
  tell(`Wrote ${files.join(' and ')}`);
}
