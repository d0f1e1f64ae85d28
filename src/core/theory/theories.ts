import { EmulatedTheory } from './emulated-theory';
import { Emulator } from './emulator';
import type { Model } from './model';
import type { Theories, Theory } from './theory';

/** Core never fetches: each shell says where an emulator's bytes come from. */
export function theoriesFrom(
  modelNamed: (id: string) => Model,
  load: (emulator: string) => Promise<Uint8Array>,
): Theories {
  const emulators = new Map<string, Emulator>();
  const theories = new Map<string, Theory>();
  return async (id) => {
    const model = modelNamed(id);
    const emulator = emulators.get(model.emulator) ?? new Emulator(await load(model.emulator));
    emulators.set(model.emulator, emulator);
    const theory = theories.get(model.id) ?? new EmulatedTheory(model, emulator);
    theories.set(model.id, theory);
    return theory;
  };
}
