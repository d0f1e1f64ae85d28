import { type Extension, free } from '../model';

export const neff: Extension = { id: 'neff', title: 'N_eff', free: [free('nnu', 3.044, 0.2, 1.5, 6)] };
