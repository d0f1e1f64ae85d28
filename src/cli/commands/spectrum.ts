import { InputError } from '../../api/notices';
import type { Values } from '../../api/parameters';
import { FIRST_MULTIPOLE, SPECTRUM_TYPES } from '../../api/parameters';
import { ask } from '../session';
import { print, printJson } from '../terminal';

export interface SpectrumOptions {
  model?: string;
  set?: [string, number][];
  bb?: boolean;
  json?: boolean;
}

const assignments = (values: Values) =>
  Object.entries(values)
    .map(([name, value]) => `${name}=${+value.toPrecision(7)}`)
    .join(' ');

export async function spectrum(options: SpectrumOptions): Promise<void> {
  const { model, parameters, derived, spectra } = await ask({
    kind: 'spectrum',
    model: options.model,
    values: Object.fromEntries(options.set ?? []),
  });
  if (options.bb && !spectra.BB) throw new InputError(`The model ${model} has no BB`);
  const columns = SPECTRUM_TYPES.flatMap((type) =>
    spectra[type] && (type !== 'BB' || options.bb) ? [[type, Array.from(spectra[type])] as const] : [],
  );
  const ells = columns[0][1].map((_, k) => k + FIRST_MULTIPOLE);
  if (options.json) return printJson({ model, parameters, derived, ell: ells, ...Object.fromEntries(columns) });
  return print(
    [
      `# Emulated D_ell in muK^2, model ${model}: ${assignments(parameters)}`,
      `# Derived: ${assignments(derived)}`,
      `# ell ${columns.map(([type]) => type).join(' ')}`,
      ...ells.map((ell, k) => [ell, ...columns.map(([, values]) => values[k].toExponential(7))].join(' ')),
    ].join('\n'),
  );
}
