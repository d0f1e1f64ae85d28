import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

// The shell starts a page much sooner than a whole browser does.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
];
const ELSEWHERE = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const onPath = (names) =>
  names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));

function findBrowser() {
  return [process.env.CHROMIUM, ...onPath(NAMES), ...ELSEWHERE, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
}

/** A Chromium to test with: the one that $CHROMIUM names, one that is installed, or a new one. */
export function browserPath() {
  if (findBrowser()) return findBrowser();
  const run = (command, ...args) =>
    execFileSync(command, args, { stdio: 'inherit', shell: process.platform === 'win32' });
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release')) {
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium-headless-shell', 'fonts-liberation');
  } else run('npx', 'playwright', 'install', 'chromium');
  return findBrowser();
}

export const launchOptions = () => ({ executablePath: browserPath(), args: ['--disable-gpu', '--disable-quic'] });
