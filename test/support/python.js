import { execFileSync, spawnSync } from 'node:child_process';

export const PYTHON = process.env.PYTHON ?? 'python3';

/** Without NumPy the tests that need it are skipped, except where none may be. */
export const hasNumpy =
  Boolean(process.env.NORMALITE_NO_SKIPS) || spawnSync(PYTHON, ['-c', 'import numpy']).status === 0;

export const hasGetDist =
  Boolean(process.env.NORMALITE_NO_SKIPS) || spawnSync(PYTHON, ['-c', 'import getdist']).status === 0;

export const python = (source) => execFileSync(PYTHON, ['-'], { input: source, encoding: 'utf8' });
