// Runs every test against the build that `npm install` has just made.
import { execSync } from 'node:child_process';
import { browserPath } from './browser.js';

if (!process.env.NORMALITE_DATA) {
  if (process.env.NORMALITE_NO_SKIPS) throw new Error('NORMALITE_DATA is not set, and no test may be skipped');
  console.warn('NORMALITE_DATA is not set, so the tests on real data are skipped. See docs/development.md.');
}
browserPath();
for (const command of ['npx vitest run', 'npx playwright test']) execSync(command, { stdio: 'inherit' });
