import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import open from 'open';
import { tell } from './terminal';

/** Other users can read a command's arguments, so on Linux the browser is given a private file that leads to the address. */
export async function openPrivately(address: string): Promise<void> {
  let target = address;
  if (process.platform === 'linux') {
    if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY && !process.env.BROWSER)
      return tell('There is no display here. Open that address yourself, through an ssh tunnel if need be.');
    const folder = mkdtempSync(join(tmpdir(), 'normalite-'));
    writeFileSync(join(folder, 'open.html'), `<meta http-equiv="refresh" content="0; url=${address}">`, {
      mode: 0o600,
    });
    setTimeout(() => rmSync(folder, { recursive: true, force: true }), 60_000);
    target = pathToFileURL(join(folder, 'open.html')).href;
  }
  return open(target).then(
    () => {},
    () => tell('No browser could be started. Open that address yourself.'),
  );
}
