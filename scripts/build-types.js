// Writes the library's declarations. Node's own resolution needs an extension on each relative import.
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = 'dist/types';
rmSync(FOLDER, { recursive: true, force: true });
execSync('npx tsc -p tsconfig.types.json', { stdio: 'inherit' });
for (const name of readdirSync(FOLDER, { recursive: true }).filter((path) => path.endsWith('.d.ts'))) {
  const path = join(FOLDER, name);
  writeFileSync(path, readFileSync(path, 'utf8').replace(/((?:from |import\()['"]\.[^'"]*)/g, '$1.js'));
}
