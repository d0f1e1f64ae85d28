import { FileSet } from '../../api/files';
import { fileError } from '../../api/notices';
import { type DataOptions, openData } from '../data';
import { diskFile } from '../disk';
import { ask, session } from '../session';
import { print, printJson, showNotices } from '../terminal';

export interface LogLikeOptions extends DataOptions {
  spectrum: string;
  set?: [string, number][];
  recipe?: boolean;
  json?: boolean;
}

export async function loglike(paths: string[], options: LogLikeOptions): Promise<void> {
  const file = diskFile(options.spectrum);
  if (!file) throw fileError(options.spectrum, 'there is no such file');
  const { logLike, chi2, penalty, parts } = await ask({
    kind: 'logLike',
    data: await openData(paths, options),
    spectrum: { drop: session.attach(new FileSet([file])), path: file.path },
    values: Object.fromEntries(options.set ?? []),
    recipe: options.recipe,
  });
  const notices = parts.flatMap((part) => part.notices);
  showNotices(notices);
  const summary = { log_like: logLike, chi2, prior_neg_log: penalty };
  if (!options.json)
    return print(
      Object.entries(summary)
        .map(([key, value]) => `${key} ${value}`)
        .join('\n'),
    );
  return printJson({
    ...summary,
    data_sets: parts.map((part) => ({ name: part.name, chi2: part.chi2, bins: part.model.length })),
    binned_model: parts.flatMap(({ model }) => [...model]),
    notices,
  });
}
