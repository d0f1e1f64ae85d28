import { FIRST_MULTIPOLE, type SpectrumType } from '../../core/cosmology/emulator';
import type { ModelId } from '../../core/cosmology/models';
import { evaluate } from '../../core/formula/program';
import { range } from '../../core/numerics/matrix';
import { theories } from '../runtime';
import { print } from '../terminal';

export async function spectrum({
  model,
  set = [],
  bb,
}: {
  model: ModelId;
  set?: [string, number][];
  bb?: boolean;
}): Promise<void> {
  const theory = await theories(model);
  const point = theory.point(Object.fromEntries(set));
  const spectra = theory.spectra(point);
  const types = (['TT', 'TE', 'EE', ...(bb ? ['BB'] : [])] as SpectrumType[]).filter((type) => spectra[type]);
  const list = (names: readonly { name: string }[]) =>
    names.map(({ name }) => `${name}=${+evaluate(theory.quantity(name), point).toPrecision(7)}`).join(' ');
  const rows = range(0, theory.emulator.interpolator.length).map((k) =>
    [k + FIRST_MULTIPOLE, ...types.map((type) => spectra[type]?.[k].toExponential(7))].join(' '),
  );
  print(
    [
      `# Emulated D_ell in muK^2, model ${model}: ${list(theory.model.free)}`,
      `# Derived: ${list(theory.model.derived)}`,
      `# ell ${types.join(' ')}`,
      ...rows,
    ].join('\n'),
  );
}
