import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = join(ROOT, 'dist/cli/main.js');

/** A folder with these contents by path, which lasts for one test. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'normalite-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const normalite = (cwd, args, main = MAIN) =>
  spawnSync(process.execPath, [main, ...args], { cwd, encoding: 'utf8', maxBuffer: 1e8 });

export const normaliteAsync = (cwd, args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

/** Starts the server for one test, and returns the address that it prints. */
export async function served(cwd, args, main = MAIN) {
  const server = spawn(process.execPath, [main, ...args, '--no-open'], { cwd });
  onTestFinished(() => void server.kill());
  return new URL(String(await once(server.stdout, 'data')).trim());
}
