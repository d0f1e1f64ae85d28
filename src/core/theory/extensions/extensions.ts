import type { Extension } from '../model';
import { alens } from './alens';
import { neff } from './neff';

/** In the order that a model's id names them. */
export const EXTENSIONS: Extension[] = [neff, alens];
