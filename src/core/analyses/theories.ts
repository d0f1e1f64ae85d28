import { Emulator, type EmulatorName } from '../cosmology/emulator';
import { MODELS, type ModelId } from '../cosmology/models';
import { Theory } from '../cosmology/theory';

export type Theories = (model: ModelId) => Promise<Theory>;

/** Core never fetches: the page and the command line each say where an emulator's bytes come from. */
export function theoriesFrom(load: (name: EmulatorName) => Promise<Uint8Array>): Theories {
  const emulators = new Map<EmulatorName, Emulator>();
  const theories = new Map<ModelId, Theory>();
  return async (id) => {
    const model = MODELS[id];
    const emulator = emulators.get(model.emulator) ?? new Emulator(await load(model.emulator));
    emulators.set(model.emulator, emulator);
    const theory = theories.get(id) ?? new Theory(model, emulator);
    theories.set(id, theory);
    return theory;
  };
}
