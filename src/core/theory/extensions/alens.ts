import { type Extension, free } from '../model';

export const alens: Extension = { id: 'alens', title: 'A_L', free: [free('Alens', 1, 0.05, 0.4, 1.6)] };
